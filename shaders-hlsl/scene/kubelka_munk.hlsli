#pragma once
// The two-flux model of a layer that absorbs and scatters (Kubelka 1948).

#include "common/math.hlsli"

struct Layer {
    float3 reflectance;
    float3 transmittance;
};

// From K and S, each already multiplied by the thickness.
Layer scattering_layer(float3 absorption, float3 scattering) {
    float3 depth = max(sqrt(absorption * (absorption + 2.0 * scattering)), 2e-3);
    float3 fade = exp(-depth);
    // sinh(depth) / depth and cosh(depth), both scaled by `fade` so that neither overflows.
    float3 sinh_ratio = 0.5 * (1.0 - fade * fade) / depth, cosh_term = 0.5 * (1.0 + fade * fade);
    float3 denominator = (absorption + scattering) * sinh_ratio + cosh_term;
    Layer layer = {scattering * sinh_ratio / denominator, fade / denominator};
    return layer;
}
