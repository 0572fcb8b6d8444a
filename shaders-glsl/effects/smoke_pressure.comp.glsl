#version 460
// Solves for the pressure with one multigrid cycle (Brandt 1977): the divergence is summed down to 10 cells across, and
// each level on the way back starts from the coarser one and is relaxed, four cells at a time.
#include "common.h"
#include "effects/smoke_grid.glsl"

// A phase below 0 sums a level, counting up to the coarsest at -1. From 0 it is a sweep, from the coarsest level on.
struct SmokePressureConstants {
    int first_phase;
    int last_phase; // more than one phase needs a single workgroup
};
layout(push_constant, scalar) uniform Push { SmokePressureConstants constants; };

layout(r32f) coherent uniform image2D divergence;
layout(r32f) coherent uniform image2D pressure;

layout(local_size_x = 16, local_size_y = 16) in;

const int COARSEST = int(PRESSURE_COARSEST);
const int SWEEPS = int(PRESSURE_SWEEPS);
// A block's four equations come apart into its mean, its two slopes and its twist.
const mat4 PATTERNS = 0.5 * mat4(1, 1, 1, 1, 1, -1, 1, -1, 1, 1, -1, -1, 1, -1, -1, 1);
// Alone, a block would take 1/2, 1/4, 1/4 and 1/6 of each. These allow for its neighbours moving at the same time.
const vec4 RELAXATION = vec4(0.4, 0.3, 0.3, 0.15);

vec4 block_divergence(int level, ivec2 block) {
    ivec2 first = level_corner(level) + 2 * block;
    return vec4(imageLoad(divergence, first).x, imageLoad(divergence, first + ivec2(1, 0)).x,
                imageLoad(divergence, first + ivec2(0, 1)).x, imageLoad(divergence, first + 1).x);
}

// Three coarse cells in a row, interpolated to the four fine ones in their middle.
vec4 refined(vec3 coarse) { return 0.75 * coarse.xyyz + 0.25 * coarse.yxzy; }

// A sweep reads one copy of the pressure and writes the other, which lies below the first.
ivec2 copy_corner(int level, int sweep) { return level_corner(level) + ivec2(0, (sweep & 1) * CELLS); }

// The four rows of four cells around a block, from the coarser level.
mat4 first_guess(int level, ivec2 block) {
    vec4 coarse[3] = {vec4(0.0), vec4(0.0), vec4(0.0)};
    for (int row = 0; row < 3 && level < COARSEST; row++) {
        vec3 cells;
        for (int column = 0; column < 3; column++) {
            cells[column] = LEVEL_AT(pressure, level_corner(level + 1), CELLS >> (level + 1), block + ivec2(column, row) - 1);
        }
        coarse[row] = refined(cells);
    }
    return mat4(mix(coarse[0], coarse[1], 0.25), mix(coarse[1], coarse[0], 0.25), mix(coarse[1], coarse[2], 0.25), mix(coarse[2], coarse[1], 0.25));
}

// The same cells, from the last sweep. The four corners are never used.
mat4 last_guess(int level, int sweep, ivec2 block) {
    mat4 rows;
    for (int index = 0; index < 16; index++) {
        ivec2 place = ivec2(index & 3, index >> 2);
        rows[place.y][place.x] = LEVEL_AT(pressure, copy_corner(level, sweep - 1), CELLS >> level, 2 * block + place - 1);
    }
    return rows;
}

void relax(int level, int sweep, ivec2 block) {
    mat4 rows = sweep == 0 ? first_guess(level, block) : last_guess(level, sweep, block);
    vec4 guess = vec4(rows[1].yz, rows[2].yz);
    vec4 neighbours = vec4(rows[1].xy + rows[1].zw + rows[0].yz + rows[2].yz, rows[2].xy + rows[2].zw + rows[1].yz + rows[3].yz);
    vec4 solved = guess + PATTERNS * (PATTERNS * (neighbours - 4.0 * guess - block_divergence(level, block)) * RELAXATION);
    for (int corner = 0; corner < 4; corner++) {
        imageStore(pressure, copy_corner(level, sweep) + 2 * block + ivec2(corner & 1, corner >> 1), vec4(solved[corner]));
    }
}

void main() {
    ivec2 threads = ivec2(gl_NumWorkGroups.xy * gl_WorkGroupSize.xy);
    for (int phase = constants.first_phase; phase <= constants.last_phase; phase++) {
        // The level whose blocks of four are read or written.
        int level = COARSEST + (phase < 0 ? phase : -phase / SWEEPS), blocks = CELLS >> (level + 1);
        for (int y = int(gl_GlobalInvocationID.y); y < blocks; y += threads.y) {
            for (int x = int(gl_GlobalInvocationID.x); x < blocks; x += threads.x) {
                if (phase >= 0) relax(level, phase % SWEEPS, ivec2(x, y));
                else imageStore(divergence, level_corner(level + 1) + ivec2(x, y), vec4(dot(block_divergence(level, ivec2(x, y)), vec4(1.0))));
            }
        }
        if (phase < constants.last_phase) {
            memoryBarrierImage();
            barrier();
        }
    }
}
