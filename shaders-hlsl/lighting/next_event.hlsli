#pragma once
// Direct light with one shadow ray and no memory, for surfaces that rays meet and for fog.

#include "lighting/fog_shadow.hlsli"
#include "lighting/light_grid.hlsli"
#include "trace/trace.hlsli"

// What geometry leaves of a light sample.
float3 trace_shadow(Surface surface, LightSample light, float2 u) {
    Ray ray = surface.ray_toward(shadow_direction(light, u));
    // Aimed from where it starts, so that it ends just short of the source.
    [branch] if (light.distance < FAR) {
        float3 offset = surface.position + ray.direction * light.distance - ray.origin;
        light.distance = length(offset) * 0.9999;
        ray.direction = normalize_or(offset, ray.direction);
    }
    return trace_transmittance(ray, frame.has_shadows ? light.distance : 0.0);
}

// Resamples the key lights and some of the grid's. `Receiver` says how much it would make of each.
// `only` narrows the choice to that key light or, past the last of those, to the grid.
template <typename Receiver>
LightSample choose_light(Receiver receiver, float3 position, uint candidate_count, float4 u, inout Random random, uint only = NO_INDEX) {
    Chooser chooser = chooser_from(u.w);
    LightSample chosen = (LightSample)0;
    float importance = 1.0;
    for (uint key = 0; key < frame.key_light_count; key++) {
        LightSample light = from_punctual(frame.key_lights[key], position), estimate = light;
        estimate.illuminance = luminance(light.illuminance);
        float weight = only == NO_INDEX || only == key ? receiver.importance(estimate) : 0.0;
        if (chooser.offer(weight)) {
            chosen = light;
            importance = weight;
        }
    }
    [branch] if (frame.has_sampled_lights && only >= frame.key_light_count) {
        uint cell = grid_cell(position), winner = NO_INDEX;
        float offset = random.next();
        for (uint index = 0; index < candidate_count; index++) {
            GridEntry entry = grid_candidate(cell, index, candidate_count, offset);
            float weight = receiver.importance(estimate_light(light_proxies[entry.light], position, 0.0));
            if (chooser.offer(weight * entry.weight / float(candidate_count))) {
                winner = entry.light;
                importance = weight;
            }
        }
        [branch] if (winner != NO_INDEX) chosen = sample_light(lights[winner], position, u.xyz);
    }
    chosen.illuminance *= chooser.total / importance;
    return chosen;
}

struct SurfaceReceiver {
    Surface surface;

    float importance(LightSample estimate) { return light_importance(surface, estimate); }
};

// `scatters` is as for `unshadowed`. `is_seen` spends a ray on each key light, where no filter will hide the noise.
float3 direct_light(Surface surface, bool2 scatters, inout Random random, bool is_seen = false) {
    SurfaceReceiver receiver = {surface};
    float3 radiance = 0.0;
    for (uint group = 0; group < (is_seen ? frame.key_light_count + frame.has_sampled_lights : 1); group++) {
        float4 u = float4(random.next4().xy, random.next(), random.next());
        LightSample light = choose_light(receiver, surface.position, 4, u, random, is_seen ? group : NO_INDEX);
        float3 lit = light.distance > 0.0 ? unshadowed(surface, light, scatters).total(surface) : 0.0;
        // The skirts of a sharp highlight are not worth a ray.
        [branch] if (max3(lit) > 3e-4 * max3(light.illuminance)) radiance += lit * trace_shadow(surface, light, random.next4().xy) * fog_shadow(surface.position, light);
    }
    return radiance + ambient_radiance(surface.normal) * (bounce_albedo(surface) + specular_albedo(surface)) * surface.occlusion;
}
