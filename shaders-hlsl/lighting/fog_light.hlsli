#pragma once
// Light that fog scatters once toward the viewer.

#include "lighting/next_event.hlsli"

struct FogReceiver {
    float3 direction;

    float importance(LightSample estimate) { return estimate.illuminance.x * (0.02 + fog_phase(dot(direction, estimate.direction))); }
};

// An estimate from one point of the ray and one shadow ray. The ray's direction has unit length.
float3 scattered_light(Ray ray, float length, float4 u, inout Random random) {
    // A box by its optical depth, then a point of it by its own extinction.
    Chooser chooser = chooser_from(u.w);
    float2 span = 0.0;
    float density = 0.0;
    for (uint index = 0; index < frame.fog_box_count; index++) {
        float2 crossed = fog_span(fog_boxes[index], ray, length);
        if (chooser.offer(1.0 - exp(-fog_boxes[index].density * (crossed.y - crossed.x)))) {
            span = crossed;
            density = fog_boxes[index].density;
        }
    }
    [branch] if (density == 0.0) return 0.0;
    float within = -log(1.0 - u.z * (1.0 - exp(-density * (span.y - span.x)))) / density;
    float3 position = ray.at(span.x + within);
    float3 weight = frame.fog_albedo * chooser.total * exp(density * within - fog_optical_depth(ray, span.x + within));

    FogReceiver receiver = {ray.direction};
    LightSample light = choose_light(receiver, position, 4, float4(u.xy, random.next(), chooser.u), random);
    light.illuminance *= light.gains.x * fog_phase(dot(ray.direction, light.direction));
    // The sky's share of the one shadow ray follows its share of the light.
    float3 toward_sky = on_sphere(random.next4().xy);
    float3 sky = environment_radiance(toward_sky, 0.0) * 4.0 * PI * fog_phase(dot(ray.direction, toward_sky));
    float sky_chance = luminance(sky) / max(luminance(sky + light.illuminance), 1e-20);
    if (random.next() < sky_chance) {
        LightSample from_sky = {toward_sky, FAR, sky / sky_chance, 0.0, FAR, 1.0, 1.0};
        light = from_sky;
    } else {
        light.illuminance /= 1.0 - sky_chance;
    }
    float3 radiance = 0.5 * (frame.ambient_sky + frame.ambient_ground);
    [branch] if (max3(light.illuminance) > 0.0) {
        radiance += light.illuminance * fog_shadow(position, light) * trace_shadow(lambertian(position, light.direction, 0.0, 0.0), light, u.yx);
    }
    return weight * radiance;
}
