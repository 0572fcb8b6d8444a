#pragma once
// The smoke as a volume: each column of the flat fluid is thickest half way up, and thins to nothing at both ends.

#include "effects/inputs.hlsli"
#include "scene/fog.hlsli"

// A shadow is lighter than the smoke is opaque, since much of what is scattered carries on forward.
static const float SMOKE_SHADOW_STRENGTH = 0.55;
// The least optical depth that is drawn.
static const float THINNEST_SMOKE = 0.006;

float smoke_ceiling() { return effects.smoke_high.y - effects.smoke_low.y; }
float2 smoke_uv(float3 position) { return (position.xz - effects.smoke_low.xz) / (effects.smoke_high.x - effects.smoke_low.x); }

// The distances at which a ray enters and leaves the smoke's box.
float2 smoke_span(Ray ray, float length) {
    FogBox box = {effects.smoke_low, effects.smoke_high, 0.0};
    return fog_span(box, ray, length);
}

float column_height(float4 column) { return max(column.z - column.w, 0.1); }

// From 0 at a column's base to 1 at its top.
float level_in(float4 column, float3 position) { return ((position.y - effects.smoke_low.y) / smoke_ceiling() - column.w) / column_height(column); }

// Of a stretch of a ray, through one column. Its rise is integrated exactly, so that a few stretches do not band.
float optical_depth_in(float4 column, Ray ray, float middle, float length) {
    float level = level_in(column, ray.at(middle)), thickness = column_height(column) * smoke_ceiling();
    float rise = max(abs(ray.direction.y) * length / thickness, 0.02);
    return column.x * (smoothstep(0.0, 1.0, level + 0.5 * rise) - smoothstep(0.0, 1.0, level - 0.5 * rise)) * length / (rise * thickness);
}

// What the smoke leaves of light that comes along a ray. Only the nearest smoke counts: further shadows have blurred away.
float smoke_transmittance(Ray ray, float length, uint steps) {
    float2 span = smoke_span(ray, length);
    float step = min(span.y - span.x, 2.5 * smoke_ceiling()) / float(steps), depth = 0.0;
    for (uint index = 0; index < steps && step > 0.0; index++) {
        float middle = span.x + (float(index) + 0.5) * step;
        depth += optical_depth_in(filtered(smoke_columns, smoke_uv(ray.at(middle))), ray, middle, step);
    }
    return exp(-SMOKE_SHADOW_STRENGTH * depth);
}

// The smoke's soft shadow on a surface.
float smoke_shadow(Ray ray, float length) {
    [branch] if (!has_feature(FEATURE_SMOKE) || !effects.has_smoke) return 1.0;
    return smoke_transmittance(ray, length, 2);
}
