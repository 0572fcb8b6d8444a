// Lights each scheduled cell with one shadow ray and one bounce. The bounce ends in the cache itself, so every frame
// adds a further bounce for nothing.

#include "lighting/cache_lookup.hlsli"
#include "lighting/path.hlsli"

struct CacheUpdateConstants {
    uint round; // counts every run of this pass
};
[[vk::push_constant]] ConstantBuffer<CacheUpdateConstants> constants;

static const float MOST_AGE = 32.0;
static const float LEAST_BLEND = 0.5;

CacheCell updated(uint slot, CacheRequest request) {
    Hit hit = {0.0, request.instance, request.primitive, request.barycentrics};
    // A request may be a frame old, and what it hit may be gone.
    [branch] if (hit.primitive >= instances[hit.instance].triangle_count) return read_cell(slot);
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

    CacheCell cell = read_cell(slot);
    float3 lifted = anchor_for(shading.surface.position, shading.surface.geometric_normal, request.cell_size);
    if (cell.age == 0.0) cache_lives[slot].anchor = lifted;
    // A proven cell is still tested now and then, since a wall may move in, or rays begin to come from its other side.
    [branch] if (cell.checks > 0 && constants.round % 4 == 0 && !sees_anchor(lifted, slot)) {
        cache_lives[slot].has_wall = true;
        return cell;
    }
    // While the cache is first filled no rays come from the camera, and the chains of requests would merge and die out.
    bool is_filling = frame.history_length == 0;
    [branch] if (is_filling && generation_of(request) > 0) {
        request.priority = priority_for(2, random);
        ask_for_update(slot, request);
    }
    cell.checks += cell.checks >= 0 && !is_filling;
    Hit bounce = trace_closest(surface.ray_toward(next.direction), MASK_CASTING);
    float3 incoming;
    [branch] if (bounce.is_miss()) {
        incoming = environment_radiance(next.direction, next.density);
    } else {
        MaterialPoint at = material_point(bounce, 0.0);
        CacheCell found = read_nearby_cell(bounce, at.face, next.direction, 0.1 * bounce.distance, 0.0, is_filling ? 1 : generation_of(request) + 1, random);
        [branch] if (has_feature(FEATURE_TRANSLUCENCY) && (at.flags & MATERIAL_SOLID) && dot(at.face.area_normal, next.direction) > 0.0) {
            next.weight *= medium_transmittance(at.material, bounce.distance);
        }
        // A cell that does not exist yet is guessed to be like those found before.
        incoming = found.age > 0.0 ? outgoing_radiance(found) + found_emission(bounce, at, next.direction, next.density) : cell.incoming;
    }

    // Each sample has one bounce more than the last, and a long mean would hold that light back. The picture's own
    // history averages the noise away; `incoming`, which mirrors show with none, is calmer.
    float blend = is_filling ? 1.0 : max(2.0 / (cell.age + 2.0), LEAST_BLEND);
    cell.direct = lerp(cell.direct, storable(direct.rgbb * scale).rgb, 1.0 / (cell.age + 1.0));
    cell.bounced = lerp(cell.bounced, storable(next.weight.rgbb * incoming.rgbb * scale).rgb, blend);
    cell.incoming = lerp(cell.incoming, storable(incoming.rgbb).rgb, min(3.0 / max(cell.age - 3.0, 1.0), 1.0));
    cell.age = min(cell.age + 1.0, MOST_AGE);
    return cell;
}

void run(uint2 id) {
    uint slot;
    if (take_work(id, slot)) cache_results[work_index(id)] = updated(slot, cache_updates[work_index(id)]);
}
