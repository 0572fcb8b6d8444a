// Adds the updated cache's light to each bounce ray.

#include "lighting/cache.hlsli"
#include "lighting/signals.hlsli"

IMAGE(rgba32ui, uint4) raw_bounces;

[numthreads(8, 8, 1)]
void main(uint2 thread : SV_DispatchThreadID) {
    uint2 texel;
    if (!take_place(thread, texel)) return;
    Bounce bounce = unpack_bounce(raw_bounces[texel]);
    if (bounce.slot == NO_INDEX) return;
    CacheCell cell = cache_cells[bounce.slot];
    bounce.radiance += unpack_radiance(cell.outgoing);
    if (cell.age == 0.0) bounce.drop();
    raw_bounces[texel] = pack_bounce(bounce);
}
