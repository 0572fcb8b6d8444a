#pragma once
// The traced samples, as a plug-in denoiser's two passes see them. Every texel has traced all its rays.

#include "lighting/signals.hlsli"

IMAGE(rg32ui, uint2) raw_direct;
IMAGE(rgba32ui, uint4) raw_bounces;
IMAGE(rg32ui, uint2) raw_reflections;

// If not, its reflection shares the bounce ray.
bool has_reflection_ray(uint2 texel, Surface surface) { return asfloat(raw_reflections[texel].y) >= 0.0 && traces_reflection(surface); }
