#pragma once
// What each texel keeps of its choice among the sampled lights.

#include "scene/tables.hlsli"

// The light with the reservoir's confidence, its unbiased contribution weight, and 64 bits of seen lights.
IMAGE(rgba32ui, uint4) reservoirs;
IMAGE(rgba32ui, uint4) previous_reservoirs;

static const uint CONFIDENCE_SHIFT = 24;

uint light_of(uint4 reservoir) { return reservoir.x & (1u << CONFIDENCE_SHIFT) - 1; }

// The last frame's reservoir as it holds on this one: with no weight if its slot now has another light.
uint4 carried_over(uint4 reservoir) { return lights[light_of(reservoir)].is_new ? uint4(reservoir.x, 0, reservoir.zw) : reservoir; }
