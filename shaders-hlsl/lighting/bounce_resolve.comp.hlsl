// Adds the updated cache's light to each bounce ray.

#include "lighting/cache.hlsli"
#include "lighting/neighbours.hlsli"

struct BounceResolveConstants {
    uint interval;
};
[[vk::push_constant]] ConstantBuffer<BounceResolveConstants> constants;

IMAGE(rg32ui, uint2) raw_bounces;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    uint2 texel = traced_texel(id, constants.interval);
    if (guide_at(texel).depth >= FAR) return;
    uint2 bounce = raw_bounces[texel];
    uint slot = bounce.y % (2 * CACHE_CELLS);
    if (slot < CACHE_CELLS) raw_bounces[texel] = uint2(pack_radiance(unpack_radiance(bounce.x) + outgoing_radiance(cache_next_cells[slot])), bounce.y);
}
