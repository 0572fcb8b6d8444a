// Anti-aliases the depth of the first surface as the picture's colour is, in the tiles that hold a glow.
// An edge then lies between its two sides' depths by how much of the pixel each covers, whatever this frame's jitter.

#include "effects/glow_sights.hlsli"
#include "lighting/neighbours.hlsli"

// One over the depth, so that the sky is next to nothing. It is 0 in a tile with no glow.
IMAGE(r32f, float) nearness;
IMAGE(r32f, float) previous_nearness;

static const float LEAST_WEIGHT = 0.12;

float read_history(float2 position) {
    float sum = 0.0;
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        int2 pixel = clamp(int2(floor(position)) + corner_offset(corner), 0, int2(constants.extent) - 1);
        sum += previous_nearness[pixel] * bilinear_weight(frac(position), corner);
    }
    return sum;
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    if (any(pixel >= constants.extent)) return;
    [branch] if (first_glow(pixel) == NO_INDEX) {
        nearness[pixel] = 0.0;
        return;
    }
    Pixel own = world_pixel(float2(pixel) + 0.5);
    float nearest = own.first_depth, furthest = own.first_depth;
    float2 motion = own.motion;
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        Pixel other = world_pixel(float2(pixel) + 0.5, 2 * corner_offset(corner) - 1);
        // An edge moves with its nearer side.
        if (other.first_depth < nearest) motion = other.motion;
        nearest = min(nearest, other.first_depth);
        furthest = max(furthest, other.first_depth);
    }
    motion *= float2(frame.view.extent) / constants.world_scale;
    float history = read_history(float2(pixel) + motion);
    // Resampling blurs a moving history, so less of it is kept.
    float weight = history > 0.0 ? LEAST_WEIGHT * (1.0 + 2.0 * saturate(length(motion))) : 1.0;
    nearness[pixel] = clamp(history, 1.0 / furthest, 1.0 / nearest) * (1.0 - weight) + weight / own.first_depth;
}
