#pragma once
// The three noisy signals that are traced at the lighting resolution, each with its surface's colour divided out.

#include "lighting/neighbours.hlsli"

static const uint DIRECT = 0; // diffuse, from the sampled lights
static const uint BOUNCED = 1; // diffuse
static const uint SPECULAR = 2;
static const uint SIGNAL_COUNT = 3;

struct Signals {
    float3 light[SIGNAL_COUNT];
    float3 deviations; // of each one, as a distance in RGB
};

// A deviation is kept as ten bits of its float.
uint4 pack_signals(Signals signals) {
    uint3 deviations = (clamp(asuint(signals.deviations), 103u << 23, (135u << 23) - 1) >> 18) - (103 << 5);
    return uint4(pack_radiance(signals.light[0]), pack_radiance(signals.light[1]), pack_radiance(signals.light[2]),
                 deviations.x | deviations.y << 10 | deviations.z << 20);
}

Signals unpack_signals(uint4 packed) {
    Signals signals = {unpack_radiance(packed.x), unpack_radiance(packed.y), unpack_radiance(packed.z),
                       asfloat(((uint3(packed.w, packed.w >> 10, packed.w >> 20) & 1023) + (103 << 5)) << 18)};
    return signals;
}

// What a bounce ray's light counts for in the diffuse and the specular signal, in the top 15 bits.
uint pack_bounce_weights(float2 weights) { return pack_unorm(weights.x * (63.0 / 127.0), 7) << 17 | pack_unorm(sqrt(weights.y / 16.0), 8) << 24; }
float2 unpack_bounce_weights(uint packed) { return float2(unpack_unorm(packed, 17, 7) * (127.0 / 63.0), 16.0 * square(unpack_unorm(packed, 24, 8))); }

// What the specular signal is multiplied by.
float3 specular_scale(Surface surface) {
    return specular_albedo(surface) + (surface.transmits() ? surface.transmission : 0.0) + (surface.has_sheen() ? 0.1 * surface.sheen : 0.0) + 1e-4;
}

// A rougher surface's reflection shares the bounce ray. Metals show it more.
bool traces_reflection(Surface surface) {
    float limit = frame.reflection_roughness_limit * (1.0 + saturate(2.0 * max3(surface.f0)));
    return surface.sharpest_roughness() <= limit || (surface.transmits() && !is_clear(surface));
}
