#version 460
// For examples/plugins.rs: averages the light of the nearby texels that face the same way.
#extension GL_EXT_samplerless_texture_functions : require

layout(push_constant) uniform Push {
    vec2 extent;
    float reach;
    float gain;
};

uniform texture2D noisy;
uniform texture2D normals;
layout(rgba16f) writeonly uniform image2D blurred;

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, extent))) return;
    vec3 normal = texelFetch(normals, texel, 0).xyz;
    vec4 sum = vec4(0.0, 0.0, 0.0, 1e-6);
    for (int y = -int(reach); y <= reach; y++) {
        for (int x = -int(reach); x <= reach; x++) {
            ivec2 place = clamp(texel + ivec2(x, y), ivec2(0), ivec2(extent) - 1);
            sum += vec4(texelFetch(noisy, place, 0).rgb, 1.0) * step(0.9, dot(normal, texelFetch(normals, place, 0).xyz));
        }
    }
    imageStore(blurred, texel, sum / sum.a * gain);
}
