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
RWStructuredBuffer<CacheNotice> cache_notices;
// Each list holds slots, and the array beside it their requests.
RWStructuredBuffer<uint> cache_request_list;
RWStructuredBuffer<CacheRequest> cache_requests;
RWStructuredBuffer<uint> cache_update_list;
RWStructuredBuffer<CacheRequest> cache_updates;

static const uint CACHE_BUCKET = 8;
static const uint MOST_IDLE_FRAMES = 24;
// Bounces from the camera's surfaces after which a ray only reads. Otherwise cells would keep each other alive for ever.
static const uint LAST_GENERATION = 7;
static const uint GENERATION_SHIFT = 29;
static const int PROVEN_CHECKS = 12;
static const int WALL_FOUND = -0x40000000;
static const uint NOTICE_PROVEN = 1; // to have no wall in it

// The bits of a key that a slot's number leaves free. Never 0.
uint tag_of(uint key) { return (key & ~(CACHE_CELLS - 1)) | CACHE_CELLS; }
uint link_to(uint slot) { return tag_of(cache_keys[slot]) | slot; }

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

// False unless the linked cell is lit and still there.
bool follow_link(uint link, out float3 radiance) {
    CacheNotice notice = cache_notices[link % CACHE_CELLS];
    radiance = unpack_radiance(notice.outgoing);
    return (notice.state ^ link) < CACHE_CELLS;
}

// The mean radiance of the linked cells, or the last such mean if they are all gone.
uint gather(CacheCell cell) {
    float4 sum = 0.0;
    [unroll] for (uint index = 0; index < CACHE_LINKS; index++) {
        [branch] if (cell.links[index] == 0) break;
        float3 radiance;
        if (follow_link(cell.links[index], radiance)) sum += float4(radiance, 1.0);
    }
    return sum.w > 0.0 ? pack_radiance(sum.rgb / sum.w) : cell.gathered;
}

float3 incoming_radiance(CacheCell cell) { return cell.distant + cell.hit_share * unpack_radiance(cell.gathered); }

// The links are few, so an older cell's are averaged over its updates too.
float3 calm_incoming_radiance(CacheCell cell) { return cell.age > float(CACHE_LINKS) ? unpack_radiance(cell.calm_incoming) : incoming_radiance(cell); }

// A young cell's albedo may be over 1, with which a loop of links would run away.
uint sum_outgoing(CacheCell cell) { return pack_radiance(cell.direct + saturate(cell.albedo) * incoming_radiance(cell)); }
