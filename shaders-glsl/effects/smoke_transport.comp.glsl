#version 460
// Moves smoke along one axis by upwind fluxes with limited slopes (van Leer 1977). What leaves one cell enters the next,
// and no cell gives more than it has, so mass is kept and never negative at any speed.
#include "common.h"
#include "effects/smoke_grid.glsl"

struct SmokeTransportConstants {
    ivec2 axis;
    vec3 kept; // the share of each amount that outlasts the step, applied along Y
    vec2 drift; // of the billows
};
layout(push_constant, scalar) uniform Push { SmokeTransportConstants constants; };

layout(rgba16f) readonly uniform image2D smoke_velocity;
layout(rgba32f) readonly uniform image2D smoke_amounts;
layout(rgba32f) writeonly uniform image2D transported;
layout(rgba16f) writeonly uniform image2D smoke_columns;

layout(local_size_x = 8, local_size_y = 8) in;

// Smoke fades over this many cells at the edges, so that no straight cut shows.
const float GUARD_CELLS = 16.0;
const float LAPPING = 0.97;

vec3 amounts_at(ivec2 cell) { return is_within(cell, CELLS) ? imageLoad(smoke_amounts, cell).xyz : vec3(0.0); }
float speed_at(ivec2 cell) { return dot(imageLoad(smoke_velocity, clamped(cell)).xy, vec2(constants.axis)); }

// The monotonized central difference: the cell's line stays between its neighbours' means.
vec3 slope(vec3 before, vec3 own, vec3 after) {
    vec3 rise = own - before, next_rise = after - own;
    return 0.5 * (sign(rise) + sign(next_rise)) * min(2.0 * min(abs(rise), abs(next_rise)), 0.5 * abs(after - before));
}

// What crosses the middle one of three faces, between the middle two of four cells.
vec3 flux(vec3 speeds, vec3 a, vec3 b, vec3 c, vec3 d) {
    bool is_forward = speeds.y > 0.0;
    float outflow = abs(speeds.y) + max(is_forward ? -speeds.x : speeds.z, 0.0), share = abs(speeds.y) / max(outflow, 1.0);
    vec3 donor = is_forward ? b : c;
    return sign(speeds.y) * share * (donor + 0.5 * (1.0 - share) * slope(is_forward ? a : d, donor, is_forward ? c : b));
}

// How a cell is shown. Thin smoke is a sheet; thick smoke swells from it, and hot smoke more.
// A flat flow has no billows on top, so creased noise stands in for them. It follows the smoke's depth, and so its motion.
vec4 column(ivec2 cell, float depth, float heat) {
    float billow = 0.5;
    if (depth > 1e-3) {
        vec2 place = (cell + constants.drift) * 0.085 + 0.7 * depth / (1.0 + depth);
        billow = 0.66 * abs(2.0 * noise(place, 0) - 1.0) + 0.34 * abs(2.0 * noise(mat2(1.9, 1.3, -1.3, 1.9) * place, 1) - 1.0);
        billow = sqrt(saturate(1.4 * billow));
    }
    float swelling = depth * (0.45 + 0.3 * heat);
    swelling /= 1.0 + swelling;
    return vec4(depth * (0.35 + billow), saturate(heat * (1.15 - 0.35 * billow)), 0.43 + 0.57 * swelling * (0.3 + 0.7 * billow), 0.22 * (1.0 - swelling));
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy), axis = constants.axis;
    vec3 row[5] = {amounts_at(cell - 2 * axis), amounts_at(cell - axis), amounts_at(cell), amounts_at(cell + axis), amounts_at(cell + 2 * axis)};
    vec3 amounts = row[0] + row[1] + row[2] + row[3] + row[4];
    if (amounts != vec3(0.0)) {
        vec4 speeds = vec4(speed_at(cell - axis), speed_at(cell), speed_at(cell + axis), speed_at(cell + 2 * axis));
        amounts = row[2] + flux(speeds.xyz, row[0], row[1], row[2], row[3]) - flux(speeds.yzw, row[1], row[2], row[3], row[4]);
        // Nothing leaves a wall's cells, so they are free to show what is beside them, and leave no hole in a cloud.
        if (imageLoad(smoke_velocity, cell).w > 0.0) amounts = LAPPING * 0.25 * (row[0] + row[1] + row[3] + row[4]);
        // Only rounding is cut here. It also ends the faint fringe that would spread a cell on every step.
        amounts *= step(1e-8, amounts);
    }
    if (axis.y == 1) {
        vec2 inset = min(cell, CELLS - 1 - cell);
        float inside = saturate(min(inset.x, inset.y) / GUARD_CELLS);
        amounts *= constants.kept * (0.9 + 0.1 * inside);
        imageStore(smoke_columns, cell, column(cell, min((amounts.x + amounts.y) * inside, 1000.0), amounts.z / (amounts.x + amounts.y + 1e-4)));
    }
    imageStore(transported, cell, vec4(amounts, 0.0));
}
