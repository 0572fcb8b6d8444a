// Follows one GGX reflection, or a rough transmission, on through mirrors and glass to the first surface that is
// neither.

#include "lighting/secondary.hlsli"
#include "lighting/signals.hlsli"

// The light, and the distance to the first hit; negative where no ray was traced.
IMAGE(rg32ui, uint2) raw_reflections;

static const uint MOST_HITS = 5;

void run(uint2 thread) {
    uint2 texel;
    if (!take_place(thread, texel)) return;
    Pixel data = load_pixel(texel_pixel(texel));
    Surface surface = data.surface;
    float3 scale = specular_scale(surface);
    // What lies behind clear glass has been seen already.
    if (is_clear(surface)) surface.transmission = 0.0;
    uint lobe;
    Scatter next = scatter(surface, 0.0, ray_noise(texel, SPECULAR), lobe);
    Ray ray = surface.ray_toward(next.direction);
    float3 throughput = next.weight / scale, radiance = 0.0;
    // No shadow ray looks for a light behind the surface.
    float density = lobe == LOBE_TRANSMISSION ? FAR : next.density, first_distance = 0.0;
    float width = pixel_footprint(data.depth), widening = frame.view.pixel_size + 0.5 * surface.alpha();
    Random random = random_for(texel, frame.index, 4);
    Media media = open_air();

    for (uint hits = 0; hits < MOST_HITS && max3(throughput) > 0.0; hits++) {
        Hit hit = trace_closest(ray, MASK_VISIBLE);
        if (hits == 0) first_distance = hit.distance;
        [branch] if (hit.is_miss()) {
            radiance += throughput * environment_radiance(ray.direction, density);
            break;
        }
        width += widening * hit.distance;
        Shading shading = shade_hit(hit, ray.direction, width);
        throughput *= media.transmittance(shading, hit.distance);
        [branch] if (has_feature(FEATURE_TRANSLUCENCY) && random.next() >= shading.alpha) {
            ray = shading.surface.ray_toward(ray.direction);
            continue;
        }
        media.immerse(shading);
        measure_cloudy_solid(shading);
        surface = shading.surface;
        float share = emitter_share(hit.instance, hit.distance, dot(surface.geometric_normal, ray.direction), density);
        radiance += throughput * (shading.emission * share + shading.glow);
        bool carries_on = hits + 1 < MOST_HITS && (surface.transmits() || (surface.roughness < 0.3 && max3(surface.diffuse) < 0.01));
        if (!frame.has_cache && !surface.transmits()) break;
        // A highlight inside a blurred reflection would be a firefly.
        surface.roughness = max(surface.roughness, min(sqrt(2.0 * widening), 0.5));
        [branch] if (!carries_on || max3(surface.diffuse) > 0.0 || !surface.transmits()) radiance += throughput * light_secondary(surface, hit, carries_on, false, random);
        if (!carries_on) break;

        next = scatter(shading.surface, 0.0, random.next4(), lobe);
        media.leave(shading, next.direction);
        ray = surface.ray_toward(next.direction);
        throughput *= next.weight;
        if (lobe == LOBE_SPECULAR) density = surface.transmits() ? density : next.density;
    }
    raw_reflections[texel] = uint2(pack_radiance(radiance), asuint(first_distance));
}
