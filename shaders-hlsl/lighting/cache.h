#pragma once
// The world-space radiance cache: a hash table of cells, each sized to the rays that end in it.

static const uint CACHE_CELLS = 131072;
static const uint CACHE_MAX_UPDATES = 65536;
static const uint CACHE_MAX_REQUESTS = 262144;

struct CacheCell {
    float3 direct; // outgoing radiance, straight from the lights
    float3 bounced; // and from everything else; neither has its own emission
    float3 incoming; // the mean radiance that bounces onto it
    float kept; // the share of those three that lights going out have left
    float age; // samples in those means
    int checks; // updates since it was made, or -1 once a wall has been found in it
};

struct CacheLife {
    float3 anchor;
    uint has_wall;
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
