#version 460
// Solves for the pressure with one multigrid cycle (Brandt 1977): the divergence is summed down to 10 cells across, and
// each level on the way back starts from the coarser one and is relaxed once, four cells at a time.
#include "common.h"
#include "effects/smoke_grid.glsl"

// A phase below 0 sums a level, counting up to the coarsest at -1. From 0 it solves one, counting back to the finest.
struct SmokePressureConstants {
    int first_phase;
    int last_phase; // more than one phase needs a single workgroup
};
layout(push_constant, scalar) uniform Push { SmokePressureConstants constants; };

layout(r32f) coherent uniform image2D divergence;
layout(r32f) coherent uniform image2D pressure;

layout(local_size_x = 16, local_size_y = 16) in;

const int COARSEST = int(PRESSURE_COARSEST);
// Relaxing a block's mean in full would overshoot, since its neighbours do the same.
const float MEAN_RELAXATION = 0.6;

vec4 block_divergence(int level, ivec2 block) {
    ivec2 first = level_corner(level) + 2 * block;
    return vec4(imageLoad(divergence, first).x, imageLoad(divergence, first + ivec2(1, 0)).x,
                imageLoad(divergence, first + ivec2(0, 1)).x, imageLoad(divergence, first + 1).x);
}

// Three coarse cells in a row, interpolated to the four fine ones in their middle.
vec4 refined(vec3 coarse) { return 0.75 * coarse.xyyz + 0.25 * coarse.yxzy; }

void solve_block(int level, ivec2 block) {
    vec4 coarse[3] = {vec4(0.0), vec4(0.0), vec4(0.0)};
    for (int row = 0; row < 3 && level < COARSEST; row++) {
        ivec2 middle = block + ivec2(0, row - 1);
        coarse[row] = refined(vec3(PRESSURE_AT(pressure, level + 1, middle - ivec2(1, 0)), PRESSURE_AT(pressure, level + 1, middle),
                                   PRESSURE_AT(pressure, level + 1, middle + ivec2(1, 0))));
    }
    vec4 above = mix(coarse[0], coarse[1], 0.25), top = mix(coarse[1], coarse[0], 0.25);
    vec4 below = mix(coarse[2], coarse[1], 0.25), bottom = mix(coarse[1], coarse[2], 0.25);
    vec4 guess = vec4(top.yz, bottom.yz);
    vec4 neighbours = vec4(top.xy + top.zw + above.yz + bottom.yz, bottom.xy + bottom.zw + top.yz + below.yz);
    vec4 residual = neighbours - 4.0 * guess - block_divergence(level, block);

    // The block's own four equations are solved exactly, in the patterns that they leave apart.
    const mat4 PATTERNS = 0.5 * mat4(1, 1, 1, 1, 1, -1, 1, -1, 1, 1, -1, -1, 1, -1, -1, 1);
    vec4 solved = guess + PATTERNS * (PATTERNS * residual * vec4(MEAN_RELAXATION / 2.0, 0.2, 0.2, 1.0 / 7.0));
    for (int corner = 0; corner < 4; corner++) {
        imageStore(pressure, level_corner(level) + 2 * block + ivec2(corner & 1, corner >> 1), vec4(solved[corner]));
    }
}

void main() {
    ivec2 threads = ivec2(gl_NumWorkGroups.xy * gl_WorkGroupSize.xy);
    for (int phase = constants.first_phase; phase <= constants.last_phase; phase++) {
        // The level whose blocks of four are read or written.
        int level = COARSEST - abs(phase), blocks = CELLS >> (level + 1);
        for (int y = int(gl_GlobalInvocationID.y); y < blocks; y += threads.y) {
            for (int x = int(gl_GlobalInvocationID.x); x < blocks; x += threads.x) {
                if (phase >= 0) solve_block(level, ivec2(x, y));
                else imageStore(divergence, level_corner(level + 1) + ivec2(x, y), vec4(dot(block_divergence(level, ivec2(x, y)), vec4(1.0))));
            }
        }
        if (phase < constants.last_phase) {
            memoryBarrierImage();
            barrier();
        }
    }
}
