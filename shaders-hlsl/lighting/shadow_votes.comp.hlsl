// Fills in the key lights' shadows between the coarse samples, and lists the texels where those disagree.

#include "common/work_list.hlsli"
#include "lighting/key_shadow_packing.hlsli"
#include "lighting/neighbours.hlsli"

IMAGE(rgba32ui, uint4) shadows;
IMAGE(rgba32ui, uint4) previous_shadows;
RWStructuredBuffer<uint> disputed_texels;

// As a share of the key lights that surely reach a texel. A fainter light's edge is left as blurred as the coarse samples.
static const float FAINTEST_DISPUTE = 0.25;

ShadowVote coarse_vote(uint2 texel, Plane plane) {
    int2 between = int2((texel ^ turning_offset()) & 1);
    ShadowVote vote = no_votes();
    uint voters = 0;
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        int2 offset = (2 * corner_offset(corner) - 1) * between, neighbour = int2(texel) + offset;
        bool is_alike = plane.nearness(float2(offset * int(frame.lighting_stride)), guide_at(neighbour).depth) > 0.0;
        [branch] if (is_alike) vote.add(shadows[neighbour]);
        voters += is_alike;
    }
    if (voters < 2) return no_votes();
    return vote;
}

IMAGE_GROUP
void main(uint2 texel : SV_DispatchThreadID) {
    Pixel data;
    if (!load_texel(texel, data) || is_in_turn(texel, 4)) return;
    Reprojection past = reproject(texel_pixel(texel), data);
    ShadowVote vote = coarse_vote(texel, past.plane);
    KeyShadows guess = vote.is_empty() ? 0 : vote.halfway();
    // A shadow thinner than the coarse samples' spacing, once found, is kept in sight.
    [branch] if (!vote.is_empty() && past.likeness(past.nearest()) > 0.0) vote.add(previous_shadows[past.nearest()]);

    float4 strengths = key_light_strengths(data.surface);
    float faintest = FAINTEST_DISPUTE * dot(select(or(vote.is_split(), guess == 0), 0.0, strengths), 1.0);
    bool4 is_wanted = and(vote.is_split(), strengths > faintest);
    shadows[texel] = select(is_wanted, SHADOW_WANTED, guess);
    [branch] if (any(is_wanted)) add_work(disputed_texels, pack_place(texel));
}
