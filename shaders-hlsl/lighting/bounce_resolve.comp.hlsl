// Adds the updated cache's light to each bounce ray.

#include "lighting/cache.hlsli"
#include "lighting/signals.hlsli"

struct BounceResolveConstants {
    uint interval;
};
[[vk::push_constant]] ConstantBuffer<BounceResolveConstants> constants;

IMAGE(rgba32ui, uint4) raw_bounces;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    uint2 texel = traced_texel(id, constants.interval);
    if (guide_at(texel).depth >= FAR) return;
    Bounce bounce = unpack_bounce(raw_bounces[texel]);
    if (bounce.slot == NO_INDEX) return;
    bounce.radiance += outgoing_radiance(cache_next_cells[bounce.slot]);
    raw_bounces[texel] = pack_bounce(bounce);
}
