#pragma once
// The key lights, the few strongest, are shaded exactly at every pixel. Their shadows are traced from coarse to fine:
// a sample traces a light only where the coarser samples around it disagree.

#include "lighting/key_shadow_packing.hlsli"
#include "lighting/neighbours.hlsli"
#include "lighting/next_event.hlsli"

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

// Replaces the shadows of the `wanted` lights with traced ones.
KeyShadows trace_key_shadows(Surface surface, KeyShadows shadows, uint wanted, float2 u) {
    for (; wanted != 0; wanted &= wanted - 1) {
        uint key = firstbitlow(wanted);
        uint traced = pack_shadow(trace_shadow(surface, from_punctual(frame.key_lights[key], surface.position), u));
        shadows = select(key == uint4(0, 1, 2, 3), traced, shadows);
    }
    return shadows;
}
