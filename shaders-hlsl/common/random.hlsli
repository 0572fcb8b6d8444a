#pragma once
// Seeded random numbers: white noise, and blue noise for the choices that a filter will average.

#include "common/math.hlsli"

uint hash(uint x) {
    x = (x ^ x >> 16) * 0x21F0AAAD;
    x = (x ^ x >> 15) * 0x735A2D97;
    return x ^ x >> 15;
}

float to_unit(uint bits) { return float(int(bits >> 8)) * (1.0 / 16777216.0); }

struct Random {
    uint state;

    uint bits() { return hash(state += 0x9E3779B9); }
    float next() { return to_unit(bits()); }

    float4 next4() {
        uint first = bits(), second = bits();
        return (float4(int4(uint4(first, first >> 16, second, second >> 16) & 0xFFFF)) + 0.5) / 65536.0;
    }
};

// `stream` tells one pass's numbers from another's.
Random random_for(uint2 pixel, uint frame_index, uint stream) {
    Random random = {hash(pixel.x + (pixel.y << 16) + hash(frame_index * 16 + stream))};
    return random;
}

uint hilbert_index(uint2 pixel) {
    uint index = 0;
    [unroll] for (uint side = 32; side > 0; side /= 2) {
        bool2 high = (pixel & side) != 0;
        index += side * side * ((high.x ? 3 : 0) ^ (high.y ? 1 : 0));
        pixel = high.y ? pixel : high.x ? ~pixel.yx : pixel.yx;
    }
    return index;
}

// A Kronecker lattice over a Hilbert curve and time, so both a pixel's neighbours and its past spread evenly.
// The steps of `xy` in time were found by a search for the least discrepancy over small blocks of both.
// `xy` is one two-dimensional sample; `z` and `w` are each one-dimensional.
float4 blue_noise(uint2 pixel, uint frame_index, uint stream) {
    uint index = hilbert_index(pixel) + ((pixel.x >> 6) + (pixel.y >> 6) * 131) * 4096;
    uint4 bits = index * uint4(0xC13FA9A9, 0x91E10DA5, 0x9E3779B9, 0x6A09E667)
        + (frame_index + stream * 7919) * uint4(0x892B6E1D, 0x5176504B, 0xC13FA9A9, 0x9E3779B9);
    return float4(to_unit(bits.x), to_unit(bits.y), to_unit(bits.z), to_unit(bits.w));
}

float2 on_circle(float turn) { return float2(cos(2.0 * PI * turn), sin(2.0 * PI * turn)); }
float2 in_disk(float2 u) { return sqrt(u.y) * on_circle(u.x); }

float3 on_sphere(float2 u) {
    float z = 1.0 - 2.0 * u.y;
    return float3(sqrt(saturate(1.0 - z * z)) * on_circle(u.x), z);
}

// With no tangents, whose jumps would break up blue noise across neighbouring normals.
float3 cosine_direction(float3 normal, float2 u) { return normalize(normal + 0.9999 * on_sphere(u)); }

// Picks one of a stream of candidates in proportion to their weights, with a single random number.
struct Chooser {
    float u;
    float total;

    bool offer(float weight) {
        total += weight;
        float chance = weight / max(total, 1e-30);
        bool is_taken = u < chance;
        u = is_taken ? u / chance : min((u - chance) / max(1.0 - chance, 1e-7), 0.9999999);
        return is_taken;
    }
};

Chooser chooser_from(float u) {
    Chooser chooser = {u, 0.0};
    return chooser;
}
