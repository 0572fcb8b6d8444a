#pragma once
// The raster pass writes only which triangle each pixel sees.

#include "scene/geometry.hlsli"

struct Fragment {
    float4 position : SV_Position;
    // Indices are ordered so that each triangle's first is its own number. `PrimitiveID` would need a feature that
    // MoltenVK lacks.
    nointerpolation uint2 instance_and_primitive : ID;
};
