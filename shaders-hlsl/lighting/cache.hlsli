#pragma once
// Finding cells of the radiance cache, after Binder et al. 2018 (spatial hashing).
//
// A cell exists only while rays end in it, and is lit at one of their own hits, so a room that no ray enters has no
// cells at all.

#include "common/random.hlsli"
#include "common/work_list.hlsli"
#include "lighting/cache.h"
#include "scene/geometry.hlsli"

RWStructuredBuffer<uint> cache_keys; // 0 where vacant
RWStructuredBuffer<uint> cache_claims; // the best priority of this frame's requests
RWStructuredBuffer<CacheCell> cache_cells; // as of the last frame
RWStructuredBuffer<CacheCell> cache_next_cells; // with this frame's updates
RWStructuredBuffer<CacheLife> cache_lives;
// Each list holds slots, and the array beside it their requests.
RWStructuredBuffer<uint> cache_request_list;
RWStructuredBuffer<CacheRequest> cache_requests;
RWStructuredBuffer<uint> cache_update_list;
RWStructuredBuffer<CacheRequest> cache_updates;
RWStructuredBuffer<CacheCounts> cache_counts;

static const uint CACHE_BUCKET = 8;
// Bounces from the camera's surfaces after which a ray only reads. Otherwise cells would keep each other alive for ever.
static const uint LAST_GENERATION = 7;
static const uint GENERATION_SHIFT = 29;

uint generation_of(CacheRequest request) { return LAST_GENERATION - (request.priority >> GENERATION_SHIFT); }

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

float3 outgoing_radiance(CacheCell cell) { return cell.direct + cell.bounced; }
