// Traces the diffuse bounce, toward a bright spot if the reservoirs know of one. It shades nothing: it notes the cache
// cell that it ends in, and reads that cell once the cache has been updated.

#include "lighting/bright_spots.hlsli"
#include "lighting/cache_lookup.hlsli"
#include "lighting/path.hlsli"
#include "lighting/signals.hlsli"

IMAGE(rgba32ui, uint4) raw_bounces;

// About the filter's reach.
static const float CLOSE_TEXELS = 20.0;

void run(uint2 thread) {
    uint2 texel;
    if (!take_place(thread, texel)) return;
    Pixel data = load_pixel(texel_pixel(texel));
    Surface surface = data.surface;
    // A surface too rough for a reflection ray takes its specular light from this one, which leans toward that lobe.
    float specular_chance = traces_reflection(surface) ? 0.0 : saturate(0.8 - surface.roughness) * surface.f90 * 0.7;
    float4 u = ray_noise(texel, BOUNCED);
    float3 direction = cosine_direction(surface.normal, u.xy);
    SpotLobes spots = spots_around(texel, data);
    [branch] if (u.w < spots.chance) direction = spots.sample(u.w, u.xy);
    else if (u.z < specular_chance) direction = sample_reflection(surface, float3(u.xy, u.z / specular_chance)).direction;
    Reflectance reflected = reflectance(surface, direction, 0.0);
    float density = saturate(dot(direction, surface.normal)) / PI;
    float2 weights = float2(density, luminance(reflected.specular) / luminance(specular_scale(surface)));
    weights /= max(lerp(density, reflected.specular_density, specular_chance) * (1.0 - spots.chance) + spots.density(direction), 1e-9);
    Bounce bounce = {0.0.xxx, NO_INDEX, weights, open_share(surface), direction / max(PI * density, 0.25) - surface.normal * min(4.0 * PI * density, 1.0), 0.0};
    // A mapped normal can send a ray into its own surface.
    [branch] if (dot(direction, surface.geometric_normal) <= 0.0) {
        raw_bounces[texel] = pack_bounce(bounce);
        return;
    }

    Hit hit = trace_closest(surface.ray_toward(direction), MASK_CASTING);
    bounce.closeness = saturate(1.0 - hit.distance / (CLOSE_TEXELS * float(frame.lighting_stride) * pixel_footprint(data.depth)));
    [branch] if (hit.is_miss()) {
        bounce.radiance = environment_radiance(direction, density);
    } else {
        MaterialPoint at = material_point(hit, 0.0);
        bounce.radiance = found_emission(hit, at, direction, density);
        Random random = random_for(texel, frame.index, 3);
        // A short ray gets a small cell, which keeps corners dark at any scale of scene.
        float size = max(0.06 * hit.distance, 0.02 * data.depth);
        [branch] if (frame.has_cache) {
            bounce.slot = request_cell(hit, at.face, direction, size, 0.0, 0, random);
            if (bounce.slot == NO_INDEX) bounce.drop();
        }
    }
    raw_bounces[texel] = pack_bounce(bounce);
}
