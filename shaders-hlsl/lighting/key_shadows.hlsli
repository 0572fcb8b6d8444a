#pragma once
// The key lights, the few strongest, are shaded exactly at every pixel. Their shadows are traced from coarse to fine:
// a sample traces a light only where the coarser samples around it disagree.

#include "lighting/key_shadow_packing.hlsli"
#include "lighting/neighbours.hlsli"
#include "lighting/next_event.hlsli"

// Replaces the shadows of the `wanted` lights with traced ones.
KeyShadows trace_key_shadows(Surface surface, KeyShadows shadows, uint wanted, float2 u) {
    shadows = select((wanted & uint4(1, 2, 4, 8)) != 0, 0, shadows);
    [branch] if (wanted == 0) return shadows;
    // Lights that cannot reach it are dropped first, so that neighbouring threads all trace on the same turn.
    uint reaching = 0;
    for (uint index = 0; index < frame.key_light_count; index++) {
        LightSample light = from_punctual(frame.key_lights[index], surface.position);
        if (max3(light.illuminance) > 0.0 && dot(light.direction, surface.geometric_normal) > 0.0) reaching |= 1u << index;
    }
    for (wanted &= reaching; wanted != 0; wanted &= wanted - 1) {
        uint key = firstbitlow(wanted);
        uint traced = pack_shadow(trace_shadow(surface, from_punctual(frame.key_lights[key], surface.position), u));
        shadows = select(key == uint4(0, 1, 2, 3), traced, shadows);
    }
    return shadows;
}
