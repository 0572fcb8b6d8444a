#pragma once
// What a thermal camera shows.

#include "scene/tables.hlsli"

// The ironbow ramp, in which 1 is white and one nit: black, violet, magenta, red, orange, yellow, white.
float3 thermal_radiance(float heat) {
    float3 encoded = float3(smoothstep(-0.08, 0.62, heat) * saturate(12.0 * heat), smoothstep(0.33, 1.02, heat),
                            0.62 * smoothstep(-0.02, 0.2, heat) * fading(0.25, 0.62, heat) + smoothstep(0.78, 1.05, heat));
    return encoded * encoded * frame.pre_exposure;
}
