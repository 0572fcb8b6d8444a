#pragma once
// Light that fog scatters once toward the viewer.

#include "lighting/next_event.hlsli"

struct FogReceiver {
    float3 direction;
    bool takes_distant; // or else only local lights

    float importance(LightSample estimate) {
        return (estimate.distance >= FAR) == takes_distant ? estimate.illuminance.x * (0.02 + fog_phase(dot(direction, estimate.direction))) : 0.0;
    }
};

// A point of a ray in the fog, and what scattering there is worth to the viewer.
struct FogPoint {
    float3 position;
    float3 weight;
};

// Picks a box by its opacity, then a point of it by its own extinction.
FogPoint fog_point(Ray ray, float length, float u) {
    Chooser chooser = chooser_from(u);
    float2 span = 0.0;
    float density = 1.0;
    for (uint index = 0; index < frame.fog_box_count; index++) {
        float2 crossed = fog_span(fog_boxes[index], ray, length);
        if (chooser.offer(1.0 - exp(-fog_boxes[index].density * (crossed.y - crossed.x)))) {
            span = crossed;
            density = fog_boxes[index].density;
        }
    }
    float within = -log(1.0 - chooser.u * (1.0 - exp(-density * (span.y - span.x)))) / density;
    FogPoint result = {ray.at(span.x + within), frame.fog_albedo * chooser.total * exp(density * within - fog_optical_depth(ray, span.x + within))};
    return result;
}

// Lights `point_count` points along the ray with no shadows, then traces one shadow ray for a point picked by its
// light. So a narrow beam is found on every frame. The ray's direction has unit length.
float3 scattered_from(bool is_distant, Ray ray, float length, uint point_count, float4 u, inout Random random) {
    FogReceiver receiver = {ray.direction, is_distant};
    Chooser chooser = chooser_from(u.w);
    LightSample chosen = (LightSample)0;
    float3 chosen_position = 0.0, ambient = 0.0;
    float3 toward_sky = on_sphere(u.xy);
    LightSample sky = {toward_sky, FAR, environment_radiance(toward_sky, 0.0) * (is_distant ? 4.0 * PI : 0.0), 0.0, FAR, 1.0, 1.0};
    for (uint index = 0; index < point_count; index++) {
        FogPoint at = fog_point(ray, length, (float(index) + u.z) / float(point_count));
        at.weight /= float(point_count);
        ambient += at.weight * (is_distant ? 0.5 : 0.0) * (frame.ambient_sky + frame.ambient_ground);
        LightSample candidates[2] = {choose_light(receiver, at.position, 4, float4(u.xy, random.next(), random.next()), random), sky};
        [unroll] for (uint kind = 0; kind < 2; kind++) {
            LightSample light = candidates[kind];
            light.illuminance *= at.weight * light.gains.x * fog_phase(dot(ray.direction, light.direction));
            if (chooser.offer(max3(light.illuminance))) {
                chosen = light;
                chosen_position = at.position;
            }
        }
    }
    [branch] if (chooser.total == 0.0) return ambient;
    float3 shadow = fog_shadow(chosen_position, chosen) * trace_shadow(lambertian(chosen_position, chosen.direction, 0.0, 0.0), chosen, u.yx);
    return ambient + chosen.illuminance * shadow * (chooser.total / max3(chosen.illuminance));
}

// Distant and local lights have a ray each, or a sun that is shut out would take every ray from a lamp.
// Distant light is the same all along the ray, so one point serves it.
float3 scattered_light(Ray ray, float length, uint point_count, float4 u, inout Random random) {
    float3 radiance = 0.0;
    [loop] for (uint kind = 0; kind < 2; kind++) radiance += scattered_from(kind == 0, ray, length, kind == 0 ? 1 : point_count, u, random);
    return radiance;
}
