#pragma once
// Drawing lights by power and nearness.

#include "lighting/light_grid.h"
#include "scene/lights.hlsli"

StructuredBuffer<LightProxy> light_proxies;
RWStructuredBuffer<GridEntry> grid_entries;
RWStructuredBuffer<GridChange> grid_changes;

// About how much light reaches a ball around `position`, and from where. It is never 0 where the true light is not.
LightSample estimate_light(LightProxy proxy, float3 position, float reach) {
    float3 offset = proxy.position - position;
    float distance_squared = length_squared(offset) + 1e-12, inverse_distance = rsqrt(distance_squared);
    float extent = proxy.radius + reach, spread = min(extent * inverse_distance, 2.0);
    float3 direction = offset * inverse_distance;
    float cone = saturate(proxy.cone.y + (spread - dot(proxy.axis, direction)) * proxy.cone.x);
    float window = saturate(1.0 - square(square(max(distance_squared * inverse_distance - extent, 0.0)) * proxy.inverse_range_squared));
    LightSample estimate = {direction, distance_squared * inverse_distance, (proxy.strength * cone * window / (distance_squared + 0.5 * square(extent))).xxx, spread, FAR, 1.0, 1.0};
    if (proxy.flags & (PROXY_DIRECTIONAL | PROXY_EVERYWHERE)) {
        estimate.direction = proxy.axis;
        estimate.distance = FAR;
        estimate.illuminance = proxy.strength;
        estimate.spread = proxy.radius;
    }
    return estimate;
}

uint grid_cell(float3 position) {
    uint3 cell = uint3(clamp((position - frame.grid_origin) / frame.grid_cell_size, 0.0, float3(frame.grid_cells) - 0.5));
    return cell.x + frame.grid_cells.x * (cell.y + frame.grid_cells.y * cell.z);
}

// The candidate numbered `index` of `count`, spread evenly over the cell's draw.
GridEntry grid_candidate(uint cell, uint index, uint count, float u) {
    return grid_entries[cell * GRID_CELL_LIGHTS + min(uint((float(index) + u) / float(count) * GRID_CELL_LIGHTS), GRID_CELL_LIGHTS - 1)];
}

// What a surface would make of an estimated light, as one number for resampling.
float light_importance(Surface surface, LightSample estimate) {
    float cosine = saturate(dot(surface.normal, estimate.direction) + estimate.spread);
    float3 half_vector = normalize_or(surface.toward_viewer + estimate.direction, surface.normal);
    float alpha_squared = min(square(square(max(surface.sharpest_roughness(), 0.15))) + 0.25 * square(estimate.spread), 1.0);
    float highlight = alpha_squared / square(1.0 + square(saturate(dot(surface.normal, half_vector))) * (alpha_squared - 1.0));
    float fresnel = lerp(max3(surface.f0), surface.f90, fifth_power(1.0 - saturate(dot(half_vector, estimate.direction))));
    return estimate.illuminance.x * cosine * (max3(surface.diffuse) + 0.02 + 0.25 * fresnel * highlight / max(surface.cos_view(), 0.3));
}

// How many frames a history may hold before it lags by `share`, when the light changes by `change` on each.
float frames_to_keep(float change, float share) { return share * saturate(1.0 - change) / max(change, 1e-5); }
