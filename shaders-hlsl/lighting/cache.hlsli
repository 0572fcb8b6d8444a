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
RWStructuredBuffer<CacheCell> cache_cells;
RWStructuredBuffer<CacheLife> cache_lives;
// Each list holds slots, and the array beside it their requests.
RWStructuredBuffer<uint> cache_request_list;
RWStructuredBuffer<CacheRequest> cache_requests;
RWStructuredBuffer<uint> cache_update_list;
RWStructuredBuffer<CacheRequest> cache_updates;
// What each update made of its cell. Updates read other cells, so none may change until all are done.
RWStructuredBuffer<CacheCell> cache_results;

static const uint CACHE_BUCKET = 8;
static const uint MOST_IDLE_FRAMES = 24;
// Bounces from the camera's surfaces after which a ray only reads. Otherwise cells would keep each other alive for ever.
static const uint LAST_GENERATION = 7;
static const uint GENERATION_SHIFT = 29;

uint generation_of(CacheRequest request) { return LAST_GENERATION - (request.priority >> GENERATION_SHIFT); }

// The highest wins whatever order the threads run in, so runs repeat. Rays nearer the camera come first.
uint priority_for(uint generation, inout Random random) { return (LAST_GENERATION - generation) << GENERATION_SHIFT | random.bits() >> 3 | 1; }

void ask_for_update(uint slot, CacheRequest request) {
    [branch] if (request.priority <= cache_claims[slot]) return;
    uint index = add_work(cache_request_list, slot);
    [branch] if (index == WORK_DROPPED) return;
    cache_requests[index] = request;
    InterlockedMax(cache_claims[slot], request.priority);
}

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

CacheCell read_cell(uint slot) {
    CacheCell cell = cache_cells[slot];
    CacheCell dimmed = {cell.direct * cell.kept, cell.bounced * cell.kept, cell.incoming * cell.kept, 1.0, cell.age, cell.checks};
    return dimmed;
}

float3 outgoing_radiance(CacheCell cell) { return cell.direct + cell.bounced; }
