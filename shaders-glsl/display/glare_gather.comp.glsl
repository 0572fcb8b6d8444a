#version 460
// Averages the light past white over each block of the world. Only that glares, so a dim picture keeps its contrast.
#include "display/exposed.glsl"

struct GlareGatherConstants {
    uvec2 extent;
    uvec2 world_extent;
    uint block;
    float gain;
    uint uses_metered_exposure;
    float strength;
};
layout(push_constant, scalar) uniform Push { GlareGatherConstants constants; };

layout(rgba16f) writeonly uniform image2D gathered;

layout(local_size_x = 8, local_size_y = 8) in;

// In whites. A glint of the sun would otherwise flood the picture whenever a pixel caught it.
const float BRIGHTEST = 32.0;

void main() {
    uvec2 cell = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(cell, constants.extent))) return;
    float gain = constants.uses_metered_exposure != 0 ? metered(constants.gain) : constants.gain;
    vec3 sum = vec3(0.0);
    // Every other pixel, as on a chessboard: no line along either axis is missed.
    for (uint y = 0; y < constants.block; y++) {
        for (uint x = y & 1; x < constants.block; x += 2) {
            vec3 color = gain * texelFetch(world, ivec2(min(cell * constants.block + uvec2(x, y), constants.world_extent - 1)), 0).rgb;
            float peak = clamp(max3(color), 1.0, 1e30);
            sum += min(color, 1e30) * ((min(peak, BRIGHTEST) - 1.0) / peak);
        }
    }
    imageStore(gathered, ivec2(cell), vec4(sum * 2.0 * constants.strength / (constants.block * constants.block), 0.0));
}
