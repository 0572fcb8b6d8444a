#version 460
// One direction of a Gaussian blur.
#include "common.h"

struct GlareBlurConstants {
    uvec2 extent;
    ivec2 direction;
    float deviation; // in texels
};
layout(push_constant, scalar) uniform Push { GlareBlurConstants constants; };

uniform texture2D sharp;
layout(rgba16f) writeonly uniform image2D blurred;

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(cell, constants.extent))) return;
    vec4 sum = vec4(0.0);
    int reach = int(ceil(3.0 * constants.deviation));
    for (int tap = -reach; tap <= reach; tap++) {
        vec3 light = texelFetch(sharp, clamp(cell + tap * constants.direction, ivec2(0), ivec2(constants.extent) - 1), 0).rgb;
        sum += vec4(light, 1.0) * exp(-0.5 * tap * tap / (constants.deviation * constants.deviation));
    }
    imageStore(blurred, cell, sum / sum.a);
}
