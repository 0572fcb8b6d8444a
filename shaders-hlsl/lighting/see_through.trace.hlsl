// Replaces a mirror, clear glass or a blended surface in the G-buffer with the surface that it shows, motion included,
// so that the filters keep it sharp. The layers on the way, and the strongest reflection off glass, are lit here.

#include "lighting/primary.hlsli"
#include "lighting/secondary.hlsli"

static const uint MOST_HITS = 16;
static const float FAINTEST = 0.008;

struct Branch {
    Ray ray;
    float3 throughput;
    Media media;
    float depth;
};

void run(uint2 thread) {
    uint2 pixel;
    if (!take_place(thread, pixel)) return;
    Random random = random_for(pixel, frame.index, 5);
    Ray camera = pixel_ray(pixel);
    float depth_per_metre = 1.0 / length(camera.direction), dispersion_side = 0.0;
    uint2 id = visibility[pixel];
    Hit hit = primary_hit(load_triangle(id.x - 1, id.y), id.y, camera);
    float first_depth = hit.distance;
    Branch branch = {ray_from(camera.origin, camera.direction * depth_per_metre), 1.0.xxx, open_air(), first_depth}, reflection = (Branch)0;
    hit.distance = 0.0;

    Pixel shown = background_pixel(pixel, 0.0);
    bool is_searching = true, is_reflection = false, is_straight = true, is_curved = false;
    // Takes a motion in the world to where the mirrors so far make it appear.
    float3x3 unfold = float3x3(1, 0, 0, 0, 1, 0, 0, 0, 1);
    float3 radiance = 0.0, apparent = camera.at(first_depth);

    for (uint hits = 0; hits < MOST_HITS; hits++) {
        [branch] if (hits > 0) hit = trace_closest(branch.ray, MASK_VISIBLE, is_straight);
        [branch] if (hit.is_miss()) {
            radiance += branch.throughput * (is_straight ? background(branch.ray.direction) : environment_radiance(branch.ray.direction, FAR));
            if (is_searching && is_curved) shown.set_motion(pixel, float3(previous_projection(apparent).xy, FAR));
            branch.throughput = 0.0;
        } else {
            branch.depth += hit.distance * depth_per_metre;
            Triangle face = load_triangle(hit.instance, hit.primitive);
            Shading shading = shade_triangle(face, hit.barycentrics, -branch.ray.direction, texture_footprint(branch.depth) * (is_curved ? 4.0 : 1.0));
            branch.throughput *= branch.media.transmittance(shading, hit.distance);
            branch.media.immerse(shading);
            Surface far_side = measure_cloudy_solid(shading);
            [branch] if (is_clear(shading.surface)) disperse(shading, branch.throughput, dispersion_side, ((pixel.x + pixel.y + frame.index) & 1));
            Surface surface = shading.surface;
            float3 weight = branch.throughput * shading.alpha;
            radiance += weight * (shading.emission + shading.glow);

            // Where the path goes on to.
            Scatter next = {branch.ray.direction, (1.0 - shading.alpha).xxx, 0.0};
            float3 mirrored = reflect(branch.ray.direction, surface.normal);
            mirrored -= 2.0 * min(dot(mirrored, surface.geometric_normal), 0.0) * surface.geometric_normal;
            bool follows_lobe = shading.alpha > 0.0 && (is_clear(surface) || (is_mirror(surface) && shading.alpha == 1.0));
            [branch] if (follows_lobe && is_clear(surface)) {
                Scatter passed = transmit(surface, surface.normal, 0.5);
                if (shading.alpha > 0.5) next.direction = passed.direction;
                next.weight += passed.weight * shading.alpha;
            } else if (follows_lobe) {
                next.direction = mirrored;
                next.weight = schlick(surface.f0, surface.f90, surface.cos_view());
            }

            // The G-buffer gets the first surface whose own light outweighs what it passes on.
            float3 moved = mul(unfold, previous_position(face, hit.barycentrics) - surface.position);
            // A curved mirror or lens shows things just under its surface, not at their distance.
            if (!is_curved) apparent = camera.at(branch.depth) + moved;
            bool is_shown = is_searching && (follows_lobe ? max3(surface.diffuse) > 0.5 * max3(next.weight) || far_side.diffuse.g > 0.0 : shading.alpha > 0.5);
            [branch] if (is_shown) {
                shown.surface = surface;
                shown.depth = branch.depth;
                shown.throughput = weight;
                shown.flags = PIXEL_REPLACED;
                if (hits == 0 && shading.alpha == 1.0) shown.flags = shading.is_flat ? PIXEL_FLAT : 0;
                float3 previous = previous_projection(apparent);
                shown.set_motion(pixel, float3(previous.xy, is_curved ? branch.depth : previous.z));
                is_searching = false;
            } else if (follows_lobe && is_clear(surface) && !is_reflection) {
                Branch candidate = {surface.ray_toward(mirrored), weight * specular_albedo(surface), branch.media, branch.depth};
                if (max3(candidate.throughput) > max3(reflection.throughput)) reflection = candidate;
            }
            // One call site lights both this surface, unless the G-buffer has it, and a cloudy solid's far side.
            for (uint side = is_shown || shading.alpha == 0.0 ? 1 : 0; side < (max3(far_side.diffuse) > 0.0 ? 2 : 1); side++) {
                [branch] if (side == 1) surface = far_side;
                surface.roughness = max(surface.roughness, 0.04);
                // Highlights on the inner faces of glass are too faint to be worth a ray.
                bool sees_highlights = !follows_lobe || shading.is_front || !shading.surface.is_solid || side == 1;
                // Nor is a faint layer worth a ray to every key light.
                bool is_seen = !is_reflection && max3(surface.diffuse) > 0.0 && max3(weight) > 0.2;
                [branch] if (sees_highlights) radiance += weight * light_secondary(surface, hit, follows_lobe && side == 0, is_seen, random);
            }

            bool is_turned = dot(next.direction, branch.ray.direction) < 0.99999;
            [branch] if (dot(next.direction, shading.surface.geometric_normal) > 0.0) {
                float3 normal = shading.surface.normal;
                unfold -= 2.0 * mul(float3x1(mul(unfold, normal)), float1x3(normal));
            }
            is_curved = is_curved || (is_turned && !shading.is_flat);
            is_straight = is_straight && !is_turned;
            [branch] if (follows_lobe) branch.media.leave(shading, next.direction);
            branch.ray = shading.surface.ray_toward(next.direction);
            branch.throughput *= next.weight;
        }

        if (max3(branch.throughput) < FAINTEST || (!is_reflection && hits == MOST_HITS - 5)) {
            if (is_reflection || max3(reflection.throughput) < FAINTEST) break;
            branch = reflection;
            is_reflection = true;
            is_searching = is_straight = false;
        }
    }
    shown.emission = radiance;
    shown.first_depth = first_depth;
    if (shown.is_background()) shown.flags = PIXEL_REPLACED;
    store_pixel(pixel, shown);
}
