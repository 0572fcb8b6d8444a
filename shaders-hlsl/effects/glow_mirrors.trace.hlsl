// Where the ground is wet and a glow may show in it, finds how well it mirrors and how far its reflected ray runs.
// One ray for four of those pixels, and none elsewhere.

#include "effects/glow_sights.hlsli"
#include "trace/trace.hlsli"

// The normal's X and Z, one over the ray's length, and the reflectance.
IMAGE(rgba16f, float4) mirrors;

float4 mirror(Pixel data) {
    Surface surface = data.surface;
    [branch] if (!surface.has_coat() || data.is_replaced()) return 0.0;
    // Anything rougher, steeper or further from the plane is left to the lights' highlights.
    float reflectance = coat_reflectance(surface) * fading(0.12, 0.36, surface.coat_roughness)
        * fading(0.4, 1.0, length(surface.coat_normal.xz) / constants.most_tilt)
        * fading(0.005, 0.01, abs(surface.position.y - constants.level) / effects.ground_size);
    [branch] if (reflectance < 1e-3) return 0.0;
    Hit hit = trace_closest(surface.ray_toward(reflect(-surface.toward_viewer, surface.coat_normal)), MASK_CASTING);
    return float4(surface.coat_normal.xz, min(1.0 / hit.distance, 1e4), reflectance);
}

void run(uint2 block) {
    if (any(2 * block >= constants.extent)) return;
    float4 found = 0.0;
    [branch] if (first_glow(2 * block) < constants.mirrored_count) found = mirror(world_pixel(float2(2 * block + 1)));
    mirrors[block] = found;
}
