#pragma once
// Aiming a bounce ray at the bright spots that the reservoirs around its texel hold.

#include "lighting/bright_spots.h"
#include "lighting/neighbours.hlsli"

// A point, then the share of rays that such spots deserve, and about their angular radius.
IMAGE(rgba32ui, uint4) previous_bright_spots;

static const uint SPOT_COUNT = 8;

uint2 spot_blocks(uint2 lighting_extent) { return (lighting_extent + SPOT_BLOCK - 1) / SPOT_BLOCK; }

// Directions around each spot, by the spherical Cauchy distribution.
struct SpotLobes {
    float3 poles[SPOT_COUNT]; // toward the spot, and nearer a length of 1 for a narrower one
    float chances[SPOT_COUNT];
    float chance; // of them all

    // `mark` is below `chance`.
    float3 sample(float mark, float2 u) {
        float3 pole = 0.0;
        [unroll] for (uint spot = 0; spot < SPOT_COUNT; spot++) {
            if (mark >= 0.0) pole = poles[spot];
            mark -= chances[spot];
        }
        float3 moved = on_sphere(u) + pole;
        return normalize(moved * (1.0 - length_squared(pole)) / length_squared(moved) + pole);
    }

    // Already multiplied by the chances.
    float density(float3 direction) {
        [branch] if (chance == 0.0) return 0.0;
        float sum = 0.0;
        [unroll] for (uint spot = 0; spot < SPOT_COUNT; spot++) {
            sum += chances[spot] * square((1.0 - length_squared(poles[spot])) / length_squared(direction - poles[spot]));
        }
        return sum / (4.0 * PI);
    }
};

// Where there is no small bright spot, the chance is 0.
SpotLobes spots_around(uint2 texel, Pixel data) {
    SpotLobes lobes = (SpotLobes)0;
    [branch] if (!frame.has_cache) return lobes;
    int2 center = int2(previous_texel_position(texel_pixel(texel), data.motion) + 0.5) / int(SPOT_BLOCK);
    int2 last = int2(spot_blocks(frame.previous_lighting_extent)) - 1;
    [unroll] for (uint spot = 0; spot < SPOT_COUNT; spot++) {
        uint tap = spot + (spot >= 4);
        uint4 packed = previous_bright_spots[clamp(center + int2(tap % 3, tap / 3) - 1, 0, last)];
        float2 share_and_width = unpack_half2(packed.w);
        float3 toward = normalize_or(asfloat(packed.xyz) - data.surface.position, 0.0);
        lobes.poles[spot] = toward * min(1.0 - share_and_width.y, 0.995);
        lobes.chances[spot] = share_and_width.x * saturate(8.0 * dot(toward, data.surface.normal)) / float(SPOT_COUNT);
        lobes.chance += lobes.chances[spot];
    }
    return lobes;
}
