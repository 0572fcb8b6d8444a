#version 460
// One Jacobi sweep of the smoke's pressure.
// Tests and benchmarks hold the multigrid against twelve of these.
#include "common.h"
#include "effects/smoke_grid.glsl"

layout(r32f) readonly uniform image2D divergence;
layout(r32f) readonly uniform image2D previous_pressure;
layout(r32f) writeonly uniform image2D pressure;

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    float sum = 0.0;
    for (int side = -1; side <= 1; side += 2) {
        sum += PRESSURE_AT(previous_pressure, cell + ivec2(side, 0)) + PRESSURE_AT(previous_pressure, cell + ivec2(0, side));
    }
    imageStore(pressure, cell, vec4(0.25 * (sum - imageLoad(divergence, cell).x)));
}
