// Temporal anti-aliasing that also upscales (after Karis 2014). A still picture converges to a one-pixel box filter.

#include "lighting/gbuffer.hlsli"

struct UpscaleConstants {
    uint2 extent;
    float2 crop; // the share of the world's picture that is shown; the rest is overscan
    float least_weight; // of a new frame; 1 turns the history off
};
[[vk::push_constant]] ConstantBuffer<UpscaleConstants> constants;

IMAGE(rgba16f, float4) composed;
// The colour, and the weight of the samples in it.
IMAGE(rgba16f, float4) resolved;
IMAGE(rgba16f, float4) previous_resolved;

// Catmull-Rom, without the corners, whose weights are tiny.
float4 read_history(float2 position) {
    int2 first = int2(floor(position)) - 1;
    float2 f = frac(position);
    float2 weights[4] = {f * (f * (1.0 - 0.5 * f) - 0.5), 1.0 + f * f * (1.5 * f - 2.5), f * (0.5 + f * (2.0 - 1.5 * f)), f * f * (0.5 * f - 0.5)};
    float4 sum = 0.0;
    float total = 0.0;
    [unroll] for (uint tap = 0; tap < 16; tap++) {
        uint2 place = uint2(tap % 4, tap / 4);
        if (all(place % 3 == 0)) continue;
        float weight = weights[place.x].x * weights[place.y].y;
        sum += previous_resolved[clamp(first + int2(place), 0, int2(constants.extent) - 1)] * weight;
        total += weight;
    }
    return max(sum / total, 0.0);
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    if (any(pixel >= constants.extent)) return;
    float2 world_extent = float2(frame.view.extent), scale = world_extent * constants.crop / float2(constants.extent);
    // In the world's pixels, with this frame's samples at whole numbers.
    float2 position = (float2(pixel) + 0.5) * scale + 0.5 * world_extent * (1.0 - constants.crop) - 0.5 - frame.view.jitter;
    int2 nearest = int2(floor(position + 0.5)), last = int2(frame.view.extent) - 1;
    float2 offset = position - float2(nearest);

    float3 own = 0.0, smooth = 0.0, low = FAR, high = 0.0;
    [unroll] for (uint tap = 0; tap < 9; tap++) {
        int2 place = int2(tap % 3, tap / 3) - 1;
        float3 color = composed[clamp(nearest + place, 0, last)].rgb;
        float2 tent = saturate(1.0 - abs(float2(place) - offset));
        if (tap == 4) own = color;
        smooth += color * tent.x * tent.y;
        low = min(low, color);
        high = max(high, color);
    }

    // An edge moves with its nearer side.
    uint4 shape = gbuffer_shape[clamp(nearest, 0, last)];
    [unroll] for (uint side = 0; side < 2; side++) {
        int2 toward = select(offset < 0.0, -1, 1) * (side == 0 ? int2(1, 0) : int2(0, 1));
        uint4 other = gbuffer_shape[clamp(nearest + toward, 0, last)];
        if (asfloat(other.x) < asfloat(shape.x)) shape = other;
    }
    float2 motion = unpack_half2(shape.w) / MOTION_SCALE / constants.crop * float2(constants.extent);
    float2 past = float2(pixel) + motion;
    float4 history = read_history(past);
    if (any(past < -0.5) || any(past > float2(constants.extent) - 0.5)) history.a = 0.0;

    // A history outside the neighbourhood's range is stale, unless it holds a sliver that this frame's jitter missed.
    float3 slack = (high - low) * 0.15;
    float3 held = clamp(history.rgb, low - slack, high + slack);
    float staleness = luminance(abs(held - history.rgb)) / (luminance(high - low) + 0.02 * luminance(held) + 1e-6);
    // Resampling blurs a moving history, so less of it is kept.
    float most_weight = (1.0 / constants.least_weight - 1.0) / (1.0 + 2.0 * saturate(length(motion)));
    float kept = min(history.a, most_weight) / (1.0 + staleness);

    // The sample counts in full if it fell inside this pixel. A young history leans on the smooth estimate.
    float2 inside = saturate((0.5 * scale - abs(offset)) * 8.0 + 0.5);
    float weight = all(scale > 0.99) ? 1.0 : max(inside.x * inside.y, 0.02);
    float3 fresh = constants.least_weight < 1.0 ? lerp(smooth, own, saturate(0.5 * kept) * weight) : smooth;
    resolved[pixel] = storable(float4(lerp(held, fresh, weight / (weight + kept)), weight + kept));
}
