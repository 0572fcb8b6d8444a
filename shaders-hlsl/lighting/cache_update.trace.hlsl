// Lights each scheduled cell with one shadow ray and one bounce. The bounce ends in the cache itself, so every frame
// adds a further bounce for nothing.

#include "lighting/cache_lookup.hlsli"
#include "lighting/path.hlsli"

struct CacheUpdateConstants {
    uint round; // counts every run of this pass
};
[[vk::push_constant]] ConstantBuffer<CacheUpdateConstants> constants;

StructuredBuffer<uint> work;

static const float MOST_AGE = 32.0;
static const float FILLING_AGE = 6.0;

void run(uint2 id) {
    uint slot;
    if (!take_work(work, id, slot)) return;
    CacheRequest request = cache_updates[work_index(id)];
    Hit hit = {0.0, request.instance, request.primitive, request.barycentrics};
    // A request may be a frame old, and what it hit may be gone.
    [branch] if (hit.primitive >= instances[hit.instance].triangle_count) return;
    float3 direction = unpack_direction(request.direction, 16);
    Shading shading = shade_hit(hit, direction, 0.5 * request.cell_size);
    Surface far_side = measure_cloudy_solid(shading), surface = shading.surface;
    Random random = {hash(cache_keys[slot] + constants.round * 0x9E3779B9)};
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
    uint4 steps = hash(cache_keys[slot]) * uint4(1, 3, 5, 7) + constants.round * uint4(0xC13FA9A9, 0x91E10DA5, 0x6A09E667, 0x9E3779B9);
    Scatter next = scatter(surface, 1.0, float4(to_unit(steps.x), to_unit(steps.y), to_unit(steps.z), to_unit(steps.w)), lobe);
    float3 direct = 0.0;
    [branch] if (has_feature(FEATURE_TRANSLUCENCY) && random.next() >= shading.alpha) {
        next.direction = direction;
        next.weight = 1.0;
        next.density = 0.0;
    } else if (!surface.transmits() || max3(surface.diffuse) > 0.0) {
        direct = direct_light(surface, true, random);
    }

    CacheCell cell = cache_cells[slot];
    float3 lifted = anchor_for(shading.surface.position, shading.surface.geometric_normal, request.cell_size);
    if (cell.age == 0.0) cache_lives[slot].anchor = lifted;
    // A proven cell is still tested now and then, since a wall may move in, or rays begin to come from its other side.
    [branch] if (cell.checks > 0 && constants.round % 4 == 0 && !sees_anchor(lifted, slot)) {
        cache_lives[slot].has_wall = true;
        return;
    }
    cell.checks += cell.checks >= 0;
    Hit bounce = trace_closest(surface.ray_toward(next.direction), MASK_CASTING);
    float3 incoming;
    [branch] if (bounce.is_miss()) {
        incoming = environment_radiance(next.direction, next.density);
    } else {
        MaterialPoint at = material_point(bounce, 0.0);
        CacheCell found = read_nearby_cell(bounce, at.face, next.direction, 0.1 * bounce.distance, 0.0, generation_of(request) + 1, random);
        [branch] if (has_feature(FEATURE_TRANSLUCENCY) && (at.flags & MATERIAL_SOLID) && dot(at.face.area_normal, next.direction) > 0.0) {
            next.weight *= medium_transmittance(at.material, bounce.distance);
        }
        // A cell that does not exist yet is guessed to be like those found before.
        incoming = found.age > 0.0 ? outgoing_radiance(found) + found_emission(bounce, at, next.direction, next.density) : cell.incoming;
    }

    // Each early sample has one bounce more than the last, so it replaces that one instead of joining it in a mean.
    float blend = min(3.0 / max(cell.age - FILLING_AGE + 3.0, 1.0), 1.0);
    cell.direct = lerp(cell.direct, storable(direct.rgbb * scale).rgb, 1.0 / (cell.age + 1.0));
    cell.bounced = lerp(cell.bounced, storable(next.weight.rgbb * incoming.rgbb * scale).rgb, blend);
    cell.incoming = lerp(cell.incoming, storable(incoming.rgbb).rgb, blend);
    cell.age = min(cell.age + 1.0, MOST_AGE);
    cache_next_cells[slot] = cell;
}
