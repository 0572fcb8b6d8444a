#version 460
// Meters the picture, and eases the exposure toward what that asks for.
#include "common.h"

struct ExposureConstants {
    uvec2 extent;
    float adaptation; // the share of the way to go on this frame
};
layout(push_constant, scalar) uniform Push { ExposureConstants constants; };

uniform texture2D world;
layout(r32f) uniform image2D exposure;

const uint THREADS = 64;
const float MIDDLE_GREY = 0.2;

layout(local_size_x = THREADS) in;
shared vec2 sums[THREADS];

// The geometric mean of a 64 by 64 grid, with the centre weighted. Much darker pixels than `floor_level` do not count,
// so a black background does not blow out what stands before it.
float meter(float floor_level) {
    vec2 sum = vec2(0.0);
    for (uint row = 0; row < THREADS; row++) {
        vec2 place = (vec2(gl_LocalInvocationIndex, row) + 0.5) / THREADS;
        float light = luminance(texelFetch(world, ivec2(place * constants.extent), 0).rgb) + 1e-20;
        sum += vec2(log2(light), 1.0) * (1.1 - 2.0 * dot(place - 0.5, place - 0.5)) * light / (light + floor_level) * float(light > 1e-9);
    }
    sums[gl_LocalInvocationIndex] = sum;
    barrier();
    sum = vec2(0.0);
    for (uint thread = 0; thread < THREADS; thread++) sum += sums[thread];
    barrier();
    return sum.y > 0.0 ? exp2(sum.x / sum.y) : MIDDLE_GREY;
}

void main() {
    float wanted = MIDDLE_GREY / meter(0.3 * meter(0.0));
    if (gl_LocalInvocationIndex == 0) {
        float earlier = constants.adaptation < 1.0 ? imageLoad(exposure, ivec2(0)).x : wanted;
        imageStore(exposure, ivec2(0), vec4(earlier * pow(wanted / earlier, constants.adaptation)));
    }
}
