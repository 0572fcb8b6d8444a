#pragma once
// The three noisy signals that are traced at the lighting resolution, each with its surface's colour divided out.

#include "lighting/neighbours.hlsli"

static const uint DIRECT = 0; // diffuse, from the sampled lights
static const uint BOUNCED = 1; // diffuse
static const uint SPECULAR = 2;
static const uint SIGNAL_COUNT = 3;

bool3 signals_in_turn(uint2 texel) {
    return bool3(is_in_turn(texel, frame.ray_intervals.x), is_in_turn(texel, frame.ray_intervals.y), is_in_turn(texel, frame.ray_intervals.z));
}

// The texels that share a turn are neighbours in the noise. A ray out of turn takes another frame's numbers.
float4 ray_noise(uint2 texel, uint signal) {
    uint interval = frame.ray_intervals[signal], place = 1 + (texel.x & 1) + 2 * (texel.y & 1);
    return blue_noise(texel >> uint2(interval > 1, interval > 2), frame.index + (is_in_turn(texel, interval) ? 0 : 101 * place), 2 + signal);
}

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

// How the bounced light varies, beside how much of it there is. `xyz` is the gradient of its luminance as the normal
// tilts, which brings back the relief that filtering across normals has lost. `w` is how near other surfaces are, which
// keeps the filter from washing out contact shadows.
typedef float4 BounceShape;

// The gradient is stored as a share of the light.
uint pack_bounce_shape(BounceShape shape, float3 light) {
    uint3 steps = uint3(clamp(shape.xyz / (luminance(light) + 1e-9) * 48.0 + 128.5, 0.0, 255.0));
    return steps.x | steps.y << 8 | steps.z << 16 | pack_unorm(shape.w, 8) << 24;
}

BounceShape unpack_bounce_shape(uint packed, float3 light) {
    float3 steps = float3(int3(uint3(packed, packed >> 8, packed >> 16) & 255)) - 128.0;
    return float4(steps * (luminance(light) / 48.0), unpack_unorm(packed, 24, 8));
}

// One bounce ray.
struct Bounce {
    float3 radiance;
    uint slot; // of the cache cell whose light is still to be added
    float2 weights; // in the diffuse and the specular signal
    float open_share; // of its surface
    float3 slope; // its direction, projected on the plane one unit above the surface
    float closeness;

    // A ray for whose cell the cache had no room says nothing, and must not count as darkness.
    void drop() { weights = -1.0; }
    bool is_dropped() { return weights.x < 0.0; }
};

uint4 pack_bounce(Bounce bounce) {
    return uint4(pack_radiance(bounce.radiance), bounce.slot << 8 | pack_unorm(bounce.open_share, 8), pack_half2(min(bounce.weights, 16.0)), pack_bounce_shape(float4(bounce.slope, bounce.closeness), 1.5));
}

Bounce unpack_bounce(uint4 packed) {
    BounceShape shape = unpack_bounce_shape(packed.w, 1.5);
    Bounce bounce = {unpack_radiance(packed.x), uint(int(packed.y) >> 8), unpack_half2(packed.z), unpack_unorm(packed.y, 0, 8), shape.xyz, shape.w};
    return bounce;
}

// How much of the sky above a mapped or smooth normal its own triangle leaves open. The bounced signal is multiplied by
// this, so that the filter cannot blur the darkness of a groove.
float open_share(Surface surface) { return 0.5 + 0.5 * saturate(dot(surface.normal, surface.geometric_normal)); }

// What the specular signal is multiplied by.
float3 specular_scale(Surface surface) {
    return specular_albedo(surface) + (surface.transmits() ? surface.transmission : 0.0) + (surface.has_sheen() ? 0.1 * surface.sheen : 0.0) + 1e-4;
}

// A rougher surface's reflection shares the bounce ray. Metals show it more.
bool traces_reflection(Surface surface) {
    float limit = frame.reflection_roughness_limit * (1.0 + saturate(2.0 * max3(surface.f0)));
    return surface.sharpest_roughness() <= limit || (surface.transmits() && !is_clear(surface));
}
