// ReSTIR GI (Ouyang et al. 2021): each block of texels resamples the cells that its bounces found, with its own past
// and a neighbour's, and so keeps one of the bright spots that light it.
//
// A kept sample is never shaded as it is, which would tie frames together and leak light. Each frame validates it
// against the cache, and then it guides new rays, which test what it can see (after Zeng et al. 2025).

#include "lighting/bright_spots.hlsli"
#include "lighting/cache.hlsli"
#include "lighting/light_grid.hlsli"
#include "lighting/signals.hlsli"

IMAGE(rgba32ui, uint4) raw_bounces;
IMAGE(rgba32ui, uint4) bright_spots;
// A link to the cell, its unbiased contribution weight, the mean luminance of all bounces, and the confidence.
IMAGE(rgba32ui, uint4) bounce_reservoirs;
IMAGE(rgba32ui, uint4) previous_bounce_reservoirs;

// In rays, of the block's own past and of a neighbour's.
static const float2 MOST_CONFIDENCES = float2(48.0, 8.0);
static const float NEIGHBOUR_RADIUS = 12.0;
// As a share of the hemisphere. Blue noise finds a wider spot about as well, and rays that no past has aimed stay the
// same on every GPU.
static const float WIDEST_SPOT = 0.02;
static const float MOST_AIMED_SHARE = 0.8;

// The part of a sample's luminance that stands out from the mean.
float excess(float light, float mean) { return light * square(light) / (square(light) + square(3.0 * mean) + 1e-20); }

struct BounceReservoir {
    Chooser chooser;
    uint slot;
    float importance;
    float usual; // the mean luminance that candidates are judged against
    float light; // summed over them all
    float confidence;

    void offer(uint candidate, float candidate_light, float weight) {
        float wanted = excess(candidate_light, usual);
        if (chooser.offer(wanted * weight)) {
            slot = candidate;
            importance = wanted;
        }
    }
};

IMAGE_GROUP
void main(uint2 block : SV_DispatchThreadID) {
    if (any(block >= spot_blocks(frame.lighting_extent))) return;
    uint2 middle = min(block * SPOT_BLOCK + SPOT_BLOCK / 2, frame.lighting_extent - 1);
    Pixel data;
    bool has_surface = load_texel(middle, data);
    Random random = random_for(block, frame.index, 6);
    BounceReservoir reservoir = {chooser_from(random.next()), 0, 1.0, 0.0, 0.0, 0.0};

    // This block's past, then a neighbour's. A poor match only wastes rays, so the test is loose.
    Reprojection past = reproject(texel_pixel(middle), data);
    int2 sources[2] = {past.nearest(), past.nearest() + int2(in_disk(random.next4().xy) * NEIGHBOUR_RADIUS)};
    uint4 earlier[2];
    float2 confidences;
    [unroll] for (uint source = 0; source < 2; source++) {
        earlier[source] = 0;
        bool is_alike = source == 0 ? all(uint2(sources[0]) < frame.previous_lighting_extent) : past.likeness(sources[1]) > 0.1;
        [branch] if (has_surface && is_alike) earlier[source] = previous_bounce_reservoirs[sources[source] / SPOT_BLOCK];
        confidences[source] = min(asfloat(earlier[source].w), MOST_CONFIDENCES[source]);
        reservoir.light += asfloat(earlier[source].z) * confidences[source];
        reservoir.confidence += confidences[source];
    }
    reservoir.usual = reservoir.light / max(reservoir.confidence, 1.0);
    [unroll] for (uint reused = 0; reused < 2; reused++) {
        // The validation: a sample counts for the light that its cell has now, and for none once that is gone.
        float3 radiance;
        if (follow_link(earlier[reused].x, radiance)) reservoir.offer(earlier[reused].x % CACHE_CELLS, luminance(radiance), asfloat(earlier[reused].y) * confidences[reused]);
    }

    uint interval = frame.ray_intervals[BOUNCED];
    for (uint index = 0; index < SPOT_BLOCK * SPOT_BLOCK / interval; index++) {
        uint2 texel = block * SPOT_BLOCK + texel_in_turn(index, interval, SPOT_BLOCK);
        [branch] if (guide_at(texel).depth >= FAR) continue;
        Bounce bounce = unpack_bounce(raw_bounces[texel]);
        if (bounce.is_dropped()) continue;
        reservoir.light += luminance(bounce.radiance) * bounce.weights.x;
        reservoir.confidence += 1.0;
        [branch] if (bounce.slot != NO_INDEX) reservoir.offer(bounce.slot, luminance(unpack_radiance(cache_cells[bounce.slot].outgoing)), bounce.weights.x);
    }

    // The weight is also the share of the hemisphere that such spots cover.
    float confidence = max(reservoir.confidence, 1.0), weight = min(reservoir.chooser.total / (confidence * reservoir.importance), 4.0);
    bounce_reservoirs[block] = uint4(link_to(reservoir.slot), asuint(float3(weight, reservoir.light / confidence, reservoir.confidence)));
    float light_share = reservoir.chooser.total / (reservoir.light + 1e-20);
    float aimed_share = MOST_AIMED_SHARE * saturate(2.0 * (light_share - 0.35)) * saturate(2.0 - 2.0 * weight / WIDEST_SPOT);
    bright_spots[block] = uint4(asuint(cache_lives[reservoir.slot].anchor), pack_half2(float2(aimed_share, min(sqrt(0.5 * weight), 0.5))));
}
