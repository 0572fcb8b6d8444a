#version 460
// Measures how much air each cell would gain or lose, which the pressure must undo.
// A thread takes a block of four cells, and also writes their sum: the first step down the multigrid.
#include "common.h"
#include "effects/smoke_grid.glsl"

layout(rgba16f) readonly uniform image2D advected;
layout(r32f) writeonly uniform image2D divergence;

layout(local_size_x = 8, local_size_y = 8) in;

vec2 velocity(ivec2 cell) { return imageLoad(advected, clamped(cell)).xy; }

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    float sum = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        ivec2 cell = 2 * block + ivec2(corner & 1, corner >> 1);
        vec2 change = vec2(velocity(cell + ivec2(1, 0)).x, velocity(cell + ivec2(0, 1)).y) - velocity(cell);
        imageStore(divergence, cell, vec4(change.x + change.y));
        sum += change.x + change.y;
    }
    imageStore(divergence, level_corner(1) + block, vec4(sum));
}
