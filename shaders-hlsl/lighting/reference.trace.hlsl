// The path tracer: one more sample of each pixel, with the same scene, materials and lights as the real-time frame.

#include "lighting/fog_light.hlsli"
#include "lighting/path.hlsli"

struct ReferenceConstants {
    uint first_row;
    uint row_count;
    uint sample_index;
};
[[vk::push_constant]] ConstantBuffer<ReferenceConstants> constants;

IMAGE(rgba32f, float4) mean;

static const uint MOST_HITS = 128;

// The part of a path since light was last sampled along it.
struct Leg {
    float density; // FAR for the camera's
    float length;
    bool sees_all; // the camera, or a mirror that it looks into, which also shows what casts no shadow
};

float3 trace_path(Ray ray, float4 first_numbers, inout Random random) {
    float3 radiance = 0.0, throughput = 1.0;
    Leg leg = {FAR, 0.0, true};
    Media media = open_air();
    float dispersion_side = 0.0;
    bool is_from_camera = true, only_finds_light = false;

    for (uint hits = 0; hits < MOST_HITS; hits++) {
        Hit hit = trace_closest(ray, leg.sees_all ? MASK_VISIBLE : MASK_CASTING, is_from_camera);
        [branch] if (is_from_camera) {
            float clear = fog_transmittance(ray, hit.distance);
            [branch] if (clear < 1.0) radiance += throughput * scattered_light(ray, hit.distance, 2, random.next4(), random);
            radiance += throughput * clear * through_haze(0.0, hit.distance);
            throughput *= clear * exp(-min(frame.haze_density * hit.distance, 80.0));
        }
        [branch] if (hit.is_miss()) return radiance + throughput * (is_from_camera ? background(ray.direction) : environment_radiance(ray.direction, leg.density));

        Shading shading = shade_hit(hit, ray.direction, 0.0);
        throughput *= media.transmittance(shading, hit.distance);
        leg.length += hit.distance;
        [branch] if (random.next() >= shading.alpha) {
            ray = shading.surface.ray_toward(ray.direction);
            continue;
        }
        float share = emitter_share(hit.instance, leg.length, dot(shading.surface.geometric_normal, ray.direction), leg.density);
        radiance += throughput * (shading.emission * share + (leg.sees_all ? shading.glow : 0.0));
        if (only_finds_light) break;

        media.immerse(shading);
        disperse(shading, throughput, dispersion_side, random.next());
        Surface far_side = measure_cloudy_solid(shading);
        [branch] if (max3(far_side.diffuse) > 0.0) {
            throughput *= 2.0;
            if (random.next() < 0.5) shading.surface = far_side;
        }
        Surface surface = shading.surface;
        radiance += throughput * direct_light(surface, true, random);

        uint lobe;
        Scatter next = scatter(surface, 1.0, hits == 0 ? first_numbers : random.next4(), lobe);
        media.leave(shading, next.direction);
        ray = surface.ray_toward(next.direction);
        throughput *= next.weight;
        // Shadow rays pass through glass, so a path that does too is still on the same leg.
        if (lobe != LOBE_TRANSMISSION) {
            Leg onward = {next.density, 0.0, leg.sees_all && lobe == LOBE_SPECULAR};
            leg = onward;
        }
        is_from_camera = is_from_camera && lobe == LOBE_TRANSMISSION && !surface.is_solid;
        only_finds_light = !frame.has_cache && (lobe == LOBE_DIFFUSE || (lobe == LOBE_SPECULAR && surface.roughness > MIRROR_ROUGHNESS));

        float survival = hits < 3 ? ceil(saturate(max3(throughput))) : min(max3(throughput), 0.95);
        if (random.next() >= survival) break;
        throughput /= survival;
    }
    return radiance;
}

void run(uint2 id) {
    uint2 pixel = id + uint2(0, constants.first_row);
    if (any(pixel >= frame.view.extent) || id.y >= constants.row_count) return;
    Random random = random_for(pixel, constants.sample_index, 7);
    float2 offset = frac(blue_noise(pixel, 0, 7).xy + float2(to_unit(constants.sample_index * 0xC13FA9A9), to_unit(constants.sample_index * 0x91E10DA5)));
    Ray ray = camera_ray(frame.view, float2(pixel) + offset);
    float3 radiance = trace_path(ray_from(ray.at(frame.view.near), normalize(ray.direction)), blue_noise(pixel, constants.sample_index, 8), random);
    radiance = select(asuint(radiance) >= 0x7F800000, 0.0, radiance);
    float3 earlier = constants.sample_index > 0 ? mean[pixel].rgb : 0.0;
    mean[pixel] = float4(lerp(earlier, radiance, 1.0 / float(constants.sample_index + 1)), 1.0);
}
