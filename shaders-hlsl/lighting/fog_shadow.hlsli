#pragma once
// What fog and smoke leave of a light sample.

#include "effects/smoke.hlsli"
#include "scene/fog.hlsli"
#include "scene/lights.hlsli"

float fog_shadow(float3 position, LightSample light) {
    Ray ray = ray_from(position, light.direction);
    return fog_transmittance(ray, light.distance) * smoke_shadow(ray, light.distance);
}
