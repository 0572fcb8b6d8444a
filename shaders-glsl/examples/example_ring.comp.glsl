#version 460
// For examples/plugins.rs: a green ring.

layout(push_constant) uniform Push {
    vec2 centre;
    float radius;
};

layout(rgba16f) writeonly uniform image2D layer;

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    float coverage = clamp(2.0 - abs(distance(pixel + 0.5, centre) - radius), 0.0, 1.0);
    if (all(lessThan(pixel, imageSize(layer)))) imageStore(layer, pixel, vec4(0.0, 1.0, 0.0, 1.0) * coverage);
}
