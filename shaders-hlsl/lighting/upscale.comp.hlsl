// Temporal anti-aliasing that also upscales (after Karis 2014). A still picture converges to a one-pixel box filter.

#include "lighting/gbuffer.hlsli"

struct UpscaleConstants {
    uint2 extent;
    float2 crop; // the share of the world's picture that is shown; the rest is overscan
    float least_weight; // of a new frame; 1 turns the history off
};
[[vk::push_constant]] ConstantBuffer<UpscaleConstants> constants;

// Each holds the light, and its brightness with the surface's colour divided out.
IMAGE(rgba16f, float4) composed;
IMAGE(rgba16f, float4) resolved;
IMAGE(rgba16f, float4) previous_resolved;
// The weight of the samples in the history.
IMAGE(r32f, float) weights;
IMAGE(r32f, float) previous_weights;

float4 history_at(int2 pixel) { return previous_resolved[clamp(pixel, 0, int2(constants.extent) - 1)]; }

// Catmull-Rom in eight reads: its small negative lobes are taken only along the nearest row and column.
float4 read_history(float2 position) {
    int2 nearest = int2(floor(position + 0.5)), toward = select(position >= float2(nearest), 1, -1);
    float2 f = abs(position - float2(nearest)), g = 1.0 - f, behind = 0.5 * f * g * g, beyond = 0.5 * f * f * g;
    float2 eased = f * f * (3.0 - 2.0 * f);
    int2 across = int2(toward.x, 0), down = int2(0, toward.y);
    float4 own = history_at(nearest), beside = history_at(nearest + across), below = history_at(nearest + down);
    float4 sum = lerp(lerp(own, beside, eased.x), lerp(below, history_at(nearest + toward), eased.x), eased.y);
    sum += (beside - history_at(nearest - across)) * behind.x + (own - history_at(nearest + 2 * across)) * beyond.x;
    sum += (below - history_at(nearest - down)) * behind.y + (own - history_at(nearest + 2 * down)) * beyond.y;
    return max(sum, 0.0);
}

IMAGE_GROUP
void main(uint2 pixel : SV_DispatchThreadID) {
    if (any(pixel >= constants.extent)) return;
    float2 world_extent = float2(frame.view.extent), scale = world_extent * constants.crop / float2(constants.extent);
    // In the world's pixels, with this frame's samples at whole numbers.
    float2 position = (float2(pixel) + 0.5) * scale + 0.5 * world_extent * (1.0 - constants.crop) - 0.5 - frame.view.jitter;
    int2 nearest = int2(floor(position + 0.5)), last = int2(frame.view.extent) - 1;
    float2 offset = position - float2(nearest);

    float4 own = 0.0, smooth = 0.0;
    // Light is never negative, so its bits are in its own order.
    uint4 low_bits = asuint(FAR), high_bits = 0;
    [unroll] for (uint tap = 0; tap < 9; tap++) {
        int2 place = int2(tap % 3, tap / 3) - 1;
        float4 color = composed[clamp(nearest + place, 0, last)];
        float2 tent = saturate(1.0 - abs(float2(place) - offset));
        if (tap == 4) own = color;
        smooth += color * tent.x * tent.y;
        low_bits = min(low_bits, asuint(color));
        high_bits = max(high_bits, asuint(color));
    }
    float4 low = asfloat(low_bits), high = asfloat(high_bits);

    // An edge moves with its nearer side.
    uint2 depth_and_motion = gbuffer_shape[clamp(nearest, 0, last)].xw;
    uint farthest = depth_and_motion.x;
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        uint2 other = gbuffer_shape[clamp(nearest + 2 * int2(corner & 1, corner >> 1) - 1, 0, last)].xw;
        farthest = max(farthest, other.x);
        if (other.x < depth_and_motion.x) depth_and_motion = other;
    }
    float2 motion = unpack_half2(depth_and_motion.y) / MOTION_SCALE / constants.crop * float2(constants.extent);
    float2 past = float2(pixel) + motion;
    bool is_inside = all(past > -0.5) && all(past < float2(constants.extent) - 0.5);
    float4 history = read_history(past);
    float kept = is_inside ? previous_weights[is_inside ? uint2(past + 0.5) : 0] : 0.0;

    // A history outside the neighbourhood's range is stale. A still one may hold a sliver that this jitter missed.
    float speed = saturate(length(motion));
    float4 slack = (high - low) * 0.15 * (1.0 - speed);
    // In motion, shadows and reflections slide over their surfaces, so the history is held nearer to this frame.
    // An outline needs most of it, or it would alias.
    float pull = asfloat(farthest) < 1.03 * asfloat(depth_and_motion.x) ? 0.9 * speed : 0.3 * speed;
    low = lerp(low, smooth, pull);
    high = lerp(high, smooth, pull);
    // Texture widens the range of colours but not that of the light, so a change of light is caught first.
    float possible = clamp(history.a, low.a - slack.a, high.a + slack.a);
    float unchanged = (min(possible, history.a) + 1e-6) / (max(possible, history.a) + 1e-6);
    float4 held = clamp(lerp(smooth, history, square(square(unchanged))), low - slack, high + slack);
    float staleness = abs(held.a - history.a) / (high.a - low.a + 0.05 * held.a + 1e-6)
        + luminance(abs(held.rgb - history.rgb)) / (luminance(high.rgb - low.rgb) + 0.05 * luminance(held.rgb) + 1e-6);
    // Resampling blurs a moving history, so less of it is kept.
    kept = min(kept, (1.0 / constants.least_weight - 1.0) / (1.0 + 8.0 * speed)) / (1.0 + staleness);

    // The sample counts by how near it fell to this pixel's centre. A young history leans on the smooth estimate.
    float weight = all(scale > 0.99) ? 1.0 : max(exp2(-4.0 * dot(offset / scale, offset / scale)), 0.02);
    float4 fresh = lerp(smooth, own, saturate(0.33 * kept) * weight);
    resolved[pixel] = storable(lerp(held, fresh, weight / (weight + kept)));
    weights[pixel] = weight + kept;
}
