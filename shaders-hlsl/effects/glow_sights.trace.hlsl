// Tells the glows what each pixel can see: how far it is to the first surface, and where that is wet and a glow may show
// in it, how well it mirrors and how far its reflected ray runs. One ray a pixel, and none elsewhere.

#include "lighting/gbuffer.hlsli"
#include "trace/trace.hlsli"

struct GlowSightsConstants {
    float2 tile_scale; // from this image's pixels to the glows' tiles
    float2 tile_offset;
    uint2 tile_grid;
    uint mirrored_count; // the glows' mirror images come first in their table
    float level; // the height of the plane that mirrors them
    float most_tilt;
};
[[vk::push_constant]] ConstantBuffer<GlowSightsConstants> constants;

StructuredBuffer<uint> tiles;
IMAGE(r32f, float) first_depths;
// The normal's X and Z, one over the ray's length, and the reflectance.
IMAGE(rgba16f, float4) mirrors;

bool may_mirror_a_glow(uint2 pixel) {
    uint2 place = min(uint2(max(float2(pixel) * constants.tile_scale + constants.tile_offset, 0.0)), constants.tile_grid - 1);
    uint tile = place.y * constants.tile_grid.x + place.x;
    [branch] if (tiles[tile] == tiles[tile + 1]) return false;
    return tiles[tiles[tile]] < constants.mirrored_count;
}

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

void run(uint2 pixel) {
    if (any(pixel >= frame.view.extent)) return;
    first_depths[pixel] = load_pixel(pixel).first_depth;
    [branch] if (has_feature(FEATURE_GROUND) && constants.mirrored_count > 0) {
        float4 found = 0.0;
        [branch] if (may_mirror_a_glow(pixel)) found = mirror(load_pixel(pixel));
        mirrors[pixel] = found;
    }
}
