#pragma once
// The key lights, the few strongest, are shaded exactly at every pixel. Their shadows are traced from coarse to fine:
// a sample traces a light only where the coarser samples around it disagree.

#include "lighting/key_shadow_packing.hlsli"
#include "lighting/neighbours.hlsli"
#include "lighting/next_event.hlsli"

// Replaces the shadows of the `wanted` lights with traced ones.
KeyShadows trace_key_shadows(Surface surface, KeyShadows shadows, uint wanted, float2 u) {
    for (; wanted != 0; wanted &= wanted - 1) {
        uint key = firstbitlow(wanted);
        uint traced = pack_shadow(trace_shadow(surface, from_punctual(frame.key_lights[key], surface.position), u));
        shadows = select(key == uint4(0, 1, 2, 3), traced, shadows);
    }
    return shadows;
}
