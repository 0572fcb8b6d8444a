#pragma once
// The world-space radiance cache: a hash table of cells, each sized to the rays that end in it.

static const uint CACHE_CELLS = 131072;
static const uint CACHE_MAX_UPDATES = 65536;
static const uint CACHE_MAX_REQUESTS = 262144;
static const uint CACHE_LINKS = 8;

// Means over a cell's updates, and the cells in which its latest bounces ended.
struct CacheCell {
    float3 direct; // outgoing radiance straight from the lights, without its own emission
    float3 albedo;
    float3 distant; // incoming radiance from the sky and from emitters
    float hit_share; // of its bounces, how many meet a surface
    float age; // samples in those means; 0 until it is first lit
    uint links[CACHE_LINKS]; // newest first: a slot, under the tag of the cell that had it
    uint gathered; // the mean radiance at their ends
    uint calm_incoming; // a longer mean of all incoming radiance, for surfaces that no filter will smooth
    uint outgoing; // all of that, summed
};

// What other cells may know of one. It is rewritten between updates, so runs repeat.
struct CacheNotice {
    uint outgoing;
    uint state; // 0, or a lit cell's tag and flags
};

struct CacheLife {
    float3 anchor;
    int checks; // rays that have found no wall in it, or WALL_FOUND
    uint last_frame; // unless a ray asks for it again
    float unsettled; // how much its light has lately changed
};

// A ray that ended in a cell, offering its hit as the point at which to update that cell.
struct CacheRequest {
    uint priority;
    uint instance;
    uint primitive;
    float2 barycentrics;
    uint direction;
    float cell_size;
};
