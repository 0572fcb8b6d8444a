#pragma once
// Finding the cache cell at a hit, without reading light from behind a wall.
//
// A cell belongs to what can see its anchor, the first point that it was lit at. A hit that cannot goes on to another
// cell in the same place. Most cells prove to have no wall in them, and are then spared the ray that tests this.

#include "lighting/cache.hlsli"
#include "scene/lights.hlsli"
#include "trace/trace.hlsli"

static const uint CELLS_IN_ONE_PLACE = 3;

// Lifted off the surface, so that its own bumps and curvature do not count as a wall.
float3 anchor_for(float3 position, float3 normal, float cell_size) { return position + normal * 0.03 * cell_size; }

bool sees_anchor(float3 from, uint slot) {
    float3 way = cache_lives[slot].anchor - from;
    return max3(trace_transmittance(ray_from(from, way), any(way != 0.0) ? 1.0 : 0.0)) > 0.0;
}

// Rays that may see the first key light's highlight get cells of their own, or it would shine in every direction.
bool may_glint(float3 position, float3 mirrored) {
    return frame.key_light_count > 0 && dot(mirrored, from_punctual(frame.key_lights[0], position).direction) > 0.9;
}

// Returns the slot of the cell at a hit, or NO_INDEX if there is no room, and asks for the cell to be updated.
// The cell is about `size` across. `blur` moves the lookup by up to that many cells along the surface.
uint request_cell(Hit hit, Triangle face, float3 direction, float size, float blur, uint generation, inout Random random) {
    float3 position = face.at(hit.barycentrics), normal = face.normal(), shift = (random.next4().xyz - 0.5) * blur;
    normal *= dot(normal, direction) > 0.0 ? -1.0 : 1.0;
    float level = floor(log2(max(size * frame.cache_cell_scale, 64.0 * face.clearance())) + 0.5), cell_size = exp2(level);
    // The odd offset keeps floors and walls at round coordinates off the cells' boundaries.
    int3 place = int3(floor(position / cell_size + shift - normal * dot(normal, shift) + 0.37));
    uint3 side = uint3(normal * 0.95 + 1.5);
    uint kind = (uint(level + 128.0) * 27 + side.x + 3 * side.y + 9 * side.z) * 2 + (generation == 0 && may_glint(position, reflect(direction, normal)));
    uint bucket = hash(place.x + hash(place.y + hash(place.z + hash(kind))));
    uint key = hash(place.x * 0x8DA6B343 + place.y * 0xD8163841 + place.z * 0xCB1AB31F + kind * 0x165667B1) | 1;

    uint slot = NO_INDEX;
    for (uint attempt = 0; attempt < CELLS_IN_ONE_PLACE; attempt++) {
        slot = find_or_add_cell(bucket + attempt, key + 2 * attempt);
        [branch] if (slot == NO_INDEX) continue;
        uint state = cache_notices[slot].state;
        if (state == 0 || (state & NOTICE_PROVEN) || attempt + 1 == CELLS_IN_ONE_PLACE) break;
        [branch] if (sees_anchor(anchor_for(position, normal, cell_size), slot)) {
            // The rays that fill the cache come in chains, and say little of a cell's other side.
            if (frame.history_length > 0) InterlockedAdd(cache_lives[slot].checks, 1);
            break;
        }
        cache_lives[slot].last_frame = frame.index + MOST_IDLE_FRAMES;
        cache_lives[slot].checks = WALL_FOUND;
    }

    [branch] if (slot == NO_INDEX) return slot;

    CacheRequest request = {priority_for(generation, random), hit.instance, hit.primitive, hit.barycentrics, pack_direction(direction, 16), cell_size};
    [branch] if (generation < LAST_GENERATION) ask_for_update(slot, request);
    return slot;
}

// The slot of a cell around a hit that is seen only through a further bounce, and so can do with a coarse one.
// While that cell is not lit, a larger one stands in. If none is, it is the smallest.
uint request_nearby_cell(Hit hit, Triangle face, float3 direction, float least_size, float blur, uint generation, inout Random random) {
    float size = 0.03 * distance(face.at(hit.barycentrics), frame.view.position);
    // Some rays start at the larger cells, which keeps those lit.
    uint first = random.next() < 0.1, smallest = NO_INDEX;
    for (uint level = first; level < 3; level++) {
        uint slot = request_cell(hit, face, direction, max(least_size, size * float(1u << 2 * level)), blur, generation, random);
        [branch] if (slot == NO_INDEX) continue;
        if (cache_notices[slot].state != 0) return slot;
        if (smallest == NO_INDEX) smallest = slot;
    }
    return smallest;
}
