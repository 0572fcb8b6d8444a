#pragma once
// The bindings that the effects fill for the lighting.

#include "effects/inputs.h"
#include "scene/tables.hlsli"

ConstantBuffer<EffectInputs> effects;
// `stamp.comp.glsl` says what these three hold.
Texture2D<float4> ground_color;
Texture2D<float4> ground_cover;
Texture2D<float4> ground_film;
Texture2D<float4> ground_heat;
// Each column's optical depth, its heat, and its top and its base as shares of the smoke's height.
Texture2D<float4> smoke_columns;

float4 filtered(Texture2D<float4> image, float2 uv) { return image.SampleLevel(samplers[0], uv, 0); }
