#pragma once
// How the key lights' shadows are stored and compared.

#include "scene/lights.hlsli"

// Each key light's transmittance, ten bits a colour.
typedef uint4 KeyShadows;
// In place of a shadow that is still to be traced.
static const uint SHADOW_WANTED = 1u << 31;

uint pack_shadow(float3 transmittance) { return pack_unorm2(transmittance.rg, 10) | pack_unorm(transmittance.b, 10) << 20; }
float3 unpack_shadow(uint packed) { return float3(unpack_unorm2(packed, 10), unpack_unorm(packed, 20, 10)); }

uint key_bits(bool4 lights) { return dot(uint4(lights), uint4(1, 2, 4, 8)); }

// What the samples around a point say of its shadows.
struct ShadowVote {
    KeyShadows least;
    KeyShadows most;

    void add(KeyShadows shadows) {
        least = min(least, shadows);
        most = max(most, shadows);
    }

    // A bit for each light. With no vote at all, every light is disputed.
    uint disputed() { return key_bits(least != most); }

    // Whether they differ by enough to be worth a ray, which the gradients in the shadow of glass do not.
    bool4 is_split() { return ((least ^ most) & (7u << 7 | 7u << 17 | 7u << 27)) != 0; }

    bool is_empty() { return least.x > most.x; }

    // The mean of each colour, rounded down. The mask keeps one colour's lowest bit out of the next.
    KeyShadows halfway() { return (least & most) + (((least ^ most) & ~(1u | 1u << 10 | 1u << 20)) >> 1); }
};

ShadowVote no_votes() {
    ShadowVote vote = {NO_INDEX.xxxx, 0.xxxx};
    return vote;
}

// How much each key light would give a surface.
float4 key_light_strengths(Surface surface) {
    float4 strengths = 0.0;
    [unroll] for (uint key = 0; key < MAX_KEY_LIGHTS; key++) {
        [branch] if (key >= frame.key_light_count) break;
        LightSample light = from_punctual(frame.key_lights[key], surface.position);
        strengths[key] = max3(light.illuminance) * saturate(dot(light.direction, surface.geometric_normal));
    }
    return strengths;
}

// A bit for each key light that has a size, and so a penumbra to filter.
uint soft_key_lights() {
    uint soft = 0;
    for (uint key = 0; key < frame.key_light_count; key++) soft |= uint(frame.key_lights[key].radius > 0.0) << key;
    return soft;
}
