// Smooths the shadows of key lights that have a size. The history is held within what the neighbourhood shows now,
// so a moving shadow leaves no ghost.

#include "lighting/key_shadow_packing.hlsli"
#include "lighting/neighbours.hlsli"

IMAGE(rgba32ui, uint4) traced_shadows;
IMAGE(rgba32ui, uint4) previous_shadows;
IMAGE(rgba32ui, uint4) shadows;

IMAGE_GROUP
void main(uint2 texel : SV_DispatchThreadID) {
    Pixel data;
    if (!load_texel(texel, data)) return;
    Reprojection past = reproject(texel_pixel(texel), data);
    KeyShadows own = traced_shadows[texel];

    ShadowVote vote = no_votes();
    [unroll] for (uint tap = 0; tap < 9; tap++) {
        int2 offset = 2 * int2(tap % 3, tap / 3) - 2;
        vote.add(traced_shadows[clamp(int2(texel) + offset, 0, int2(frame.lighting_extent) - 1)]);
    }
    bool has_past = past.likeness(past.nearest()) > 0.0;
    KeyShadows previous = has_past ? previous_shadows[has_past ? past.nearest() : 0] : own;
    vote.add(previous);

    for (uint wanted = vote.disputed() & soft_key_lights(); wanted != 0; wanted &= wanted - 1) {
        uint key = firstbitlow(wanted);
        float3 sum = 0.0, low = 1.0, high = 0.0;
        float total = 0.0;
        for (uint tap = 0; tap < 25; tap++) {
            int2 offset = int2(tap % 5, tap / 5) - 2, neighbour = int2(texel) + offset;
            float weight = past.plane.nearness(float2(offset * int(frame.lighting_stride)), guide_at(neighbour).depth);
            [branch] if (weight == 0.0) continue;
            float3 shadow = unpack_shadow(traced_shadows[neighbour][key]);
            weight *= exp2(-1.5 * float(dot(offset, offset)));
            sum += shadow * weight;
            total += weight;
            low = min(low, shadow);
            high = max(high, shadow);
        }
        float3 mean = sum / total, history = clamp(unpack_shadow(previous[key]), max(low, mean - 0.3), min(high, mean + 0.3));
        own = select(key == uint4(0, 1, 2, 3), pack_shadow(lerp(history, mean, has_past ? 0.2 : 1.0)), own);
    }
    shadows[texel] = own;
}
