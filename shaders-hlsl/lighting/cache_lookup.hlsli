#pragma once
// Finding the cache cell at a hit, without reading light from behind a wall.
//
// A cell belongs to what can see its anchor, the first point that it was lit at. A hit that cannot goes on to another
// cell in the same place. Most cells prove to have no wall in them, and are then spared the ray that tests this.

#include "lighting/cache.hlsli"
#include "trace/trace.hlsli"

static const uint CELLS_IN_ONE_PLACE = 3;
static const int PROVEN_CHECKS = 3;

// Lifted off the surface, so that its own bumps and curvature do not count as a wall.
float3 anchor_for(float3 position, float3 normal, float cell_size) { return position + normal * 0.03 * cell_size; }

bool sees_anchor(float3 from, uint slot) { return max3(trace_transmittance(ray_from(from, cache_lives[slot].anchor - from), 1.0)) > 0.0; }

// Returns the slot of the cell at a hit, or NO_INDEX if there is no room, and asks for the cell to be updated.
// The cell is about `size` across. `blur` moves the lookup by up to that many cells along the surface.
uint request_cell(Hit hit, Triangle face, float3 direction, float size, float blur, uint generation, inout Random random) {
    float3 position = face.at(hit.barycentrics), normal = face.normal(), shift = (random.next4().xyz - 0.5) * blur;
    normal *= dot(normal, direction) > 0.0 ? -1.0 : 1.0;
    float level = floor(log2(max(size * frame.cache_cell_scale, 64.0 * face.clearance())) + 0.5), cell_size = exp2(level);
    // The odd offset keeps floors and walls at round coordinates off the cells' boundaries.
    int3 place = int3(floor(position / cell_size + shift - normal * dot(normal, shift) + 0.37));
    uint3 side = uint3(normal * 0.95 + 1.5);
    uint kind = uint(level + 128.0) * 27 + side.x + 3 * side.y + 9 * side.z;
    uint bucket = hash(place.x + hash(place.y + hash(place.z + hash(kind))));
    uint key = hash(place.x * 0x8DA6B343 + place.y * 0xD8163841 + place.z * 0xCB1AB31F + kind * 0x165667B1) | 1;

    uint slot;
    for (uint attempt = 0;; attempt++) {
        slot = find_or_add_cell(bucket + attempt, key + 2 * attempt);
        [branch] if (slot == NO_INDEX) return slot;
        CacheCell cell = cache_cells[slot];
        if (cell.age == 0.0 || (cell.checks >= PROVEN_CHECKS) || attempt + 1 == CELLS_IN_ONE_PLACE) break;
        if (sees_anchor(anchor_for(position, normal, cell_size), slot)) break;
        cache_lives[slot].last_used = frame.index;
        cache_lives[slot].has_wall = true;
    }

    // The highest priority wins whatever order the threads run in, so runs repeat. Rays nearer the camera come first.
    uint priority = (LAST_GENERATION - generation) << GENERATION_SHIFT | random.bits() >> 3 | 1;
    [branch] if (priority > cache_claims[slot] && generation < LAST_GENERATION) {
        uint index = add_work(cache_request_list, slot);
        CacheRequest request = {priority, hit.instance, hit.primitive, hit.barycentrics, pack_direction(direction, 16), cell_size};
        [branch] if (index != WORK_DROPPED) {
            cache_requests[index] = request;
            InterlockedMax(cache_claims[slot], priority);
        }
    }
    return slot;
}

// The last frame's value around a hit that is seen only through a further bounce, and so can do with a coarse cell.
// While that cell does not exist, a far larger one stands in. The age is 0 if neither does.
CacheCell read_nearby_cell(Hit hit, Triangle face, float3 direction, float least_size, float blur, uint generation, inout Random random) {
    CacheCell cell = (CacheCell)0;
    float size = max(least_size, 0.11 * distance(face.at(hit.barycentrics), frame.view.position));
    for (uint attempt = 0; attempt < 2 && cell.age == 0.0; attempt++, size *= 4.0) {
        uint slot = request_cell(hit, face, direction, size, blur, generation, random);
        [branch] if (slot != NO_INDEX) cell = cache_cells[slot];
    }
    return cell;
}
