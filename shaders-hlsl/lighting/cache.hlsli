#pragma once
// Finding cells of the radiance cache, after Binder et al. 2018 (spatial hashing).
//
// A cell exists only while rays end in it, and is lit at one of their own hits. So it has no volume that could reach
// through a wall, and a room that no ray enters has no cells at all.

#include "common/random.hlsli"
#include "lighting/cache.h"
#include "scene/geometry.hlsli"

RWStructuredBuffer<uint> cache_keys; // 0 where vacant
RWStructuredBuffer<uint> cache_claims; // the best priority of this frame's requests
RWStructuredBuffer<CacheCell> cache_cells; // as of the last frame
RWStructuredBuffer<CacheCell> cache_next_cells; // with this frame's updates
RWStructuredBuffer<CacheLife> cache_lives;
RWStructuredBuffer<CacheRequest> cache_requests;
RWStructuredBuffer<CacheRequest> cache_updates;
RWStructuredBuffer<CacheCounts> cache_counts;

static const uint CACHE_BUCKET = 8;

// Vacant slots do not end the search, since a cell may have been evicted from before the wanted one.
uint find_or_add_cell(uint bucket, uint key) {
    uint first = bucket % (CACHE_CELLS / CACHE_BUCKET) * CACHE_BUCKET, slot;
    for (slot = first; slot < first + CACHE_BUCKET; slot++) {
        if (cache_keys[slot] == key) return slot;
    }
    for (slot = first; slot < first + CACHE_BUCKET; slot++) {
        uint found;
        InterlockedCompareExchange(cache_keys[slot], 0, key, found);
        if (found == 0 || found == key) return slot;
    }
    return NO_INDEX;
}

// Returns the slot of the cell at a hit, or NO_INDEX if there is no room, and asks for the cell to be updated.
// The cell is about `size` across. `blur` moves the lookup by up to that many cells along the surface.
uint request_cell(Hit hit, Triangle face, float3 direction, float size, float blur, inout Random random) {
    float3 normal = face.normal();
    normal *= dot(normal, direction) > 0.0 ? -1.0 : 1.0;
    float4 u = random.next4();
    float level = floor(log2(max(size, 8.0 * face.clearance())) + 0.5), cell_size = exp2(level);
    float3 shift = (u.xyz - 0.5) * blur;
    // The odd offset keeps floors and walls at round coordinates off the cells' boundaries.
    int3 place = int3(floor(face.at(hit.barycentrics) / cell_size + shift - normal * dot(normal, shift) + 0.37));
    uint3 side = uint3(normal * 0.95 + 1.5);
    uint kind = uint(int(level) + 128) * 27 + side.x + 3 * side.y + 9 * side.z;
    uint bucket = hash(place.x + hash(place.y + hash(place.z + hash(kind))));
    uint key = hash(place.x * 0x8DA6B343 + place.y * 0xD8163841 + place.z * 0xCB1AB31F + kind * 0x165667B1) | 1;
    uint slot = find_or_add_cell(bucket, key);
    [branch] if (slot == NO_INDEX) return slot;

    // The highest priority wins whatever order the threads run in, so runs repeat.
    uint priority = random.bits() | 1, best = cache_claims[slot], index;
    [branch] if (priority > best) {
        InterlockedAdd(cache_counts[0].requests, 1, index);
        CacheRequest request = {slot, priority, hit.instance, hit.primitive, hit.barycentrics, pack_direction(direction, 16), cell_size};
        [branch] if (index < CACHE_MAX_REQUESTS) {
            cache_requests[index] = request;
            InterlockedMax(cache_claims[slot], priority);
        }
    }
    return slot;
}

float3 outgoing_radiance(CacheCell cell) { return cell.direct + cell.bounced; }

// The last frame's value. Its age is 0 if there is none.
CacheCell read_cell(uint slot) {
    [branch] if (slot == NO_INDEX) return (CacheCell)0;
    return cache_cells[slot];
}

// The size of a cell that is seen only through a further diffuse bounce, or only for the light that bounces onto it.
float coarse_cell_size(float3 position) { return 0.07 * distance(position, frame.view.position); }
