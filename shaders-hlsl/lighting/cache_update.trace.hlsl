// Lights each scheduled cell with one shadow ray and one bounce. The bounce ends in the cache itself, and is kept
// as a link, so the cell follows the light there without tracing it again.

#include "lighting/cache_lookup.hlsli"
#include "lighting/path.hlsli"

struct CacheUpdateConstants {
    uint round; // counts every run of this pass
};
[[vk::push_constant]] ConstantBuffer<CacheUpdateConstants> constants;

static const float MOST_AGE = 32.0;

void update(uint slot, CacheRequest request) {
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

    uint lobe;
    // A cell's own updates spread evenly over time.
    Random own = {cache_keys[slot]};
    uint4 steps = uint4(own.bits(), own.bits(), own.bits(), own.bits()) + constants.round * uint4(0xC13FA9A9, 0x91E10DA5, 0x6A09E667, 0x9E3779B9);
    Scatter next = scatter(surface, 1.0, float4(to_unit(steps.x), to_unit(steps.y), to_unit(steps.z), to_unit(steps.w)), lobe);
    float3 direct = 0.0;
    [branch] if (has_feature(FEATURE_TRANSLUCENCY) && random.next() >= shading.alpha) {
        next.direction = direction;
        next.weight = 1.0;
        next.density = 0.0;
    } else if (!surface.transmits() || max3(surface.diffuse) > 0.0) {
        // Many rays share a cell, so it has no use for a sharp highlight.
        surface.roughness = max(surface.roughness, surface.transmits() ? 0.0 : 0.5);
        surface.coat_roughness = max(surface.coat_roughness, 0.5);
        direct = direct_light(surface, true, random);
    }

    CacheCell cell = (CacheCell)0;
    [branch] if (cache_cells[slot].age > 0.0) cell = cache_cells[slot];
    float3 lifted = anchor_for(shading.surface.position, shading.surface.geometric_normal, request.cell_size);
    if (cell.age == 0.0) cache_lives[slot].anchor = lifted;
    // A proven cell is still tested now and then, since a wall may move in, or rays begin to come from its other side.
    [branch] if ((cache_notices[slot].state & NOTICE_PROVEN) && constants.round % 4 == 0 && !sees_anchor(lifted, slot)) {
        cache_lives[slot].checks = WALL_FOUND;
        return;
    }
    // While the cache is first filled no rays come from the camera, and the chains of requests would merge and die out.
    bool is_filling = frame.history_length == 0;
    [branch] if (is_filling && generation_of(request) > 0) {
        request.priority = priority_for(generation_of(request), random);
        ask_for_update(slot, request);
    }
    Hit bounce = trace_closest(surface.ray_toward(next.direction), MASK_CASTING);
    float3 distant;
    [branch] if (bounce.is_miss()) {
        distant = environment_radiance(next.direction, next.density);
    } else {
        MaterialPoint at = material_point(bounce, 0.0);
        distant = found_emission(bounce, at, next.direction, next.density);
        [branch] if (has_feature(FEATURE_TRANSLUCENCY) && (at.flags & MATERIAL_SOLID) && dot(at.face.area_normal, next.direction) > 0.0) {
            next.weight *= medium_transmittance(at.material, bounce.distance);
        }
        uint found = request_nearby_cell(bounce, at.face, next.direction, 0.1 * bounce.distance, 0.0, generation_of(request) + 1, random);
        [branch] if (found != NO_INDEX) {
            [unroll] for (uint index = CACHE_LINKS - 1; index > 0; index--) cell.links[index] = cell.links[index - 1];
            cell.links[0] = link_to(found);
        }
    }

    float blend = 1.0 / (cell.age + 1.0);
    cell.direct = lerp(cell.direct, storable(direct.rgbb * scale).rgb, blend);
    cell.albedo = lerp(cell.albedo, storable(next.weight.rgbb * scale).rgb, blend);
    cell.distant = lerp(cell.distant, storable(distant.rgbb).rgb, blend);
    cell.hit_share = lerp(cell.hit_share, !bounce.is_miss(), blend);
    cell.age = min(cell.age + 1.0, MOST_AGE);
    cell.gathered = gather(cell);
    float calm_blend = 1.0 / max(cell.age - float(CACHE_LINKS) + 1.0, 1.0);
    cell.calm_incoming = pack_radiance(lerp(unpack_radiance(cell.calm_incoming), incoming_radiance(cell), calm_blend));
    cell.outgoing = sum_outgoing(cell);
    cache_cells[slot] = cell;
}

void run(uint2 id) {
    uint slot;
    if (take_work(id, slot)) update(slot, cache_updates[work_index(id)]);
}
