#pragma once
// Lighting a surface that has no place in the G-buffer.

#include "lighting/cache_lookup.hlsli"
#include "lighting/path.hlsli"

// One shadow ray, and the cache for the rest. `reflects_rays` says that the caller follows the specular lobe itself.
float3 light_secondary(Surface surface, Hit hit, bool reflects_rays, bool is_seen, inout Random random) {
    float3 albedo = bounce_albedo(surface) * surface.occlusion + (reflects_rays ? 0.0 : specular_albedo(surface));
    float3 radiance = direct_light(surface, bool2(frame.has_cache, reflects_rays), random, is_seen);
    [branch] if (frame.has_cache && max3(albedo) > 0.0) {
        Triangle face = load_triangle(hit.instance, hit.primitive);
        uint slot = request_nearby_cell(hit, face, -surface.toward_viewer, 0.0, 1.0, 1, random);
        [branch] if (slot != NO_INDEX && cache_cells[slot].age > 0.0) radiance += albedo * calm_incoming_radiance(cache_cells[slot]);
    }
    return radiance;
}
