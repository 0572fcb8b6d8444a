#pragma once
// The air: unlit haze, and boxes of lit fog.

#include "scene/tables.hlsli"

// The distances at which a ray enters and leaves a box, within its own length. They are equal if it misses.
float2 fog_span(FogBox box, Ray ray, float length) {
    float3 inverse = 1.0 / select(abs(ray.direction) < 1e-12, 1e-12, ray.direction);
    float3 to_low = (box.low - ray.origin) * inverse, to_high = (box.high - ray.origin) * inverse;
    float enters = max(max3(min(to_low, to_high)), 0.0);
    return float2(enters, max(enters, min(min3(max(to_low, to_high)), length)));
}

float fog_optical_depth(Ray ray, float length) {
    float depth = 0.0;
    for (uint index = 0; has_feature(FEATURE_FOG) && index < frame.fog_box_count; index++) {
        float2 span = fog_span(fog_boxes[index], ray, length);
        depth += fog_boxes[index].density * (span.y - span.x);
    }
    return depth;
}

float fog_transmittance(Ray ray, float length) { return exp(-fog_optical_depth(ray, length)); }

float3 through_haze(float3 radiance, float distance) {
    return lerp(frame.haze_color, radiance, exp(-min(frame.haze_density * distance, 80.0)));
}

// Henyey and Greenstein's phase function.
float fog_phase(float cosine) {
    float g = frame.fog_anisotropy, denominator = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * PI * denominator * sqrt(denominator));
}

// A depth in a form that fits a half float, and whose differences are relative.
float fog_depth_key(float depth) { return clamp(log2(depth) + 20.0, 1.0, 50.0); }
