// Lights each scheduled cell with one shadow ray and one bounce. The bounce ends in the cache itself, so every frame
// adds a further bounce for nothing.

#include "lighting/cache.hlsli"
#include "lighting/path.hlsli"

static const float MOST_AGE = 32.0;
static const float FILLING_AGE = 7.0;

void run(uint2 id) {
    uint index = id.y * CACHE_ROW + id.x;
    if (index >= cache_counts[0].updates) return;
    CacheRequest request = cache_updates[index];
    Hit hit = {0.0, request.instance, request.primitive, request.barycentrics};
    // A request may be a frame old, and what it hit may be gone.
    [branch] if (hit.primitive >= instances[hit.instance].triangle_count) return;
    float3 direction = unpack_direction(request.direction, 16);
    Shading shading = shade_hit(hit, direction, 0.5 * request.cell_size);
    Surface far_side = measure_cloudy_solid(shading), surface = shading.surface;
    Random random = {hash(cache_keys[request.slot] + frame.index * 0x9E3779B9)};
    float scale = 1.0;
    [branch] if (max3(far_side.diffuse) > 0.0) {
        scale = 2.0;
        if (random.next() < 0.5) surface = far_side;
    }
    // Many rays share a cell, so it has no use for a sharp highlight.
    surface.roughness = max(surface.roughness, surface.transmits() ? 0.0 : 0.5);
    surface.coat_roughness = max(surface.coat_roughness, 0.5);

    uint lobe;
    // A cell's own updates spread evenly over time.
    uint4 steps = hash(cache_keys[request.slot]) * uint4(1, 3, 5, 7) + frame.index * uint4(0xC13FA9A9, 0x91E10DA5, 0x6A09E667, 0x9E3779B9);
    Scatter next = scatter(surface, 1.0, float4(to_unit(steps.x), to_unit(steps.y), to_unit(steps.z), to_unit(steps.w)), lobe);
    float3 direct = 0.0;
    [branch] if (has_feature(FEATURE_TRANSLUCENCY) && random.next() >= shading.alpha) {
        next.direction = direction;
        next.weight = 1.0;
        next.density = 0.0;
    } else if (!surface.transmits() || max3(surface.diffuse) > 0.0) {
        direct = direct_light(surface, true, random);
    }

    CacheCell cell = cache_cells[request.slot];
    Hit bounce = trace_closest(surface.ray_toward(next.direction), MASK_CASTING);
    float3 incoming;
    [branch] if (bounce.is_miss()) {
        incoming = environment_radiance(next.direction, next.density);
    } else {
        MaterialPoint at = material_point(bounce, 0.0);
        float size = max(0.25 * bounce.distance, coarse_cell_size(at.face.at(bounce.barycentrics)));
        CacheCell found = read_cell(request_cell(bounce, at.face, next.direction, size, 0.0, random));
        // A cell that does not exist yet is guessed to be like those found before.
        incoming = found.age > 0.0 ? outgoing_radiance(found) + found_emission(bounce, at, next.direction, next.density) : cell.incoming;
    }

    // Each early sample has one bounce more than the last, so it replaces that one instead of joining it in a mean.
    float blend = min(2.0 / max(cell.age - FILLING_AGE + 2.0, 1.0), 1.0);
    cell.direct = lerp(cell.direct, storable(direct.rgbb * scale).rgb, 1.0 / (cell.age + 1.0));
    cell.bounced = lerp(cell.bounced, storable(next.weight.rgbb * incoming.rgbb * scale).rgb, blend);
    cell.incoming = lerp(cell.incoming, storable(incoming.rgbb).rgb, blend);
    cell.age = min(cell.age + 1.0, MOST_AGE);
    cache_next_cells[request.slot] = cell;
    cache_lives[request.slot].position = surface.position;
}
