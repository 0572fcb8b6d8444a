#pragma once
// Compact forms of colours and directions.

#include "common/math.hlsli"

// Makes light fit to store as half floats. NaN and negative values become 0, found by their bits since a compiler may
// assume NaN away. Rounding is done here because a store may truncate, which darkens a long history.
float4 storable(float4 light) {
    uint4 bits = select(asuint(light) > 0x7F800000, 0, min(asuint(light), asuint(65000.0)));
    return asfloat((bits + 0x1000) & ~0x1FFFu);
}

uint pack_unorm(float value, uint bits) { return uint(saturate(value) * float((1u << bits) - 1) + 0.5); }

float unpack_unorm(uint packed, uint shift, uint bits) {
    uint most = (1u << bits) - 1;
    return float(int((packed >> shift) & most)) * (1.0 / float(most));
}

uint pack_unorm2(float2 value, uint bits) { return pack_unorm(value.x, bits) | pack_unorm(value.y, bits) << bits; }
float2 unpack_unorm2(uint packed, uint bits) { return float2(unpack_unorm(packed, 0, bits), unpack_unorm(packed, bits, bits)); }

uint pack_half2(float2 value) { return f32tof16(value.x) | f32tof16(value.y) << 16; }
float2 unpack_half2(uint packed) { return f16tof32(uint2(packed, packed >> 16)); }

// A reflectance. Its square root is stored, which spends the bits where the eye needs them.
uint pack_color(float3 color, uint3 bits) {
    float3 root = sqrt(saturate(color));
    return pack_unorm(root.r, bits.r) | pack_unorm(root.g, bits.g) << bits.r | pack_unorm(root.b, bits.b) << (bits.r + bits.g);
}

float3 unpack_color(uint packed, uint3 bits) {
    float3 root = float3(unpack_unorm(packed, 0, bits.r), unpack_unorm(packed, bits.r, bits.g),
                         unpack_unorm(packed, bits.r + bits.g, bits.b));
    return root * root;
}

// Radiance as three 9-bit mantissas with one exponent.
uint pack_radiance(float3 radiance) {
    radiance = storable(radiance.rgbb).rgb;
    uint exponent = max(asuint(max3(radiance) * 1.002) >> 23, 111u) - 111;
    uint3 mantissas = uint3(radiance * asfloat((151 - exponent) << 23) + 0.5);
    return mantissas.r | mantissas.g << 9 | mantissas.b << 18 | exponent << 27;
}

float3 unpack_radiance(uint packed) {
    return float3(int3(uint3(packed, packed >> 9, packed >> 18) & 511)) * asfloat(((packed >> 27) + 103) << 23);
}

// A byte for each coordinate: coarse, but unpacked with no square root. The axes are exact.
uint pack_bytes(float3 direction) {
    uint3 steps = uint3(direction * 127.0 + 127.5);
    return steps.x | steps.y << 8 | steps.z << 16;
}

float3 unpack_bytes(uint packed) { return float3(int3(uint3(packed, packed >> 8, packed >> 16) & 255)) * (1.0 / 127.0) - 1.0; }

// Octahedral, in `bits` for each of two coordinates. The axes are exact. `resident/vertex.rs` packs the same way.
uint pack_direction(float3 direction, uint bits) {
    float3 v = direction / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    float2 folded = v.z >= 0.0 ? v.xy : (1.0 - abs(v.yx)) * select(v.xy >= 0.0, 1.0, -1.0);
    uint2 steps = uint2((folded + 1.0) * float((1u << (bits - 1)) - 1) + 0.5);
    return steps.x | steps.y << bits;
}

float3 unpack_direction(uint packed, uint bits) {
    float2 folded = float2(int2(uint2(packed, packed >> bits) & ((1u << bits) - 1))) * (1.0 / float((1u << (bits - 1)) - 1)) - 1.0;
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    return normalize(float3(folded + select(folded >= 0.0, min(z, 0.0), -min(z, 0.0)), z));
}
