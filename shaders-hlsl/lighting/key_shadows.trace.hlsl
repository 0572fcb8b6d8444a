// Traces the key lights' shadows at one lighting texel in four, or fills in the texels between those.

#include "lighting/key_shadows.hlsli"

struct KeyShadowConstants {
    uint interval; // 4 for the coarse pass
    uint has_coarse_pass;
};
[[vk::push_constant]] ConstantBuffer<KeyShadowConstants> constants;

IMAGE(rgba32ui, uint4) shadows;
IMAGE(rgba32ui, uint4) previous_shadows;

ShadowVote coarse_vote(uint2 texel, Pixel data) {
    Reprojection past = reproject(texel_pixel(texel), data);
    int2 between = int2((texel ^ turning_offset()) & 1);
    ShadowVote vote = no_votes();
    uint voters = 0;
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        int2 offset = (2 * corner_offset(corner) - 1) * between, neighbour = int2(texel) + offset;
        bool is_alike = past.plane.nearness(float2(offset * int(frame.lighting_stride)), guide_at(neighbour).depth) > 0.0;
        [branch] if (is_alike) vote.add(shadows[neighbour]);
        voters += is_alike;
    }
    if (voters < 2) return no_votes();
    // A shadow thinner than the coarse samples' spacing, once found, is kept in sight.
    [branch] if (past.likeness(past.nearest()) > 0.0) vote.add(previous_shadows[past.nearest()]);
    return vote;
}

void run(uint2 id) {
    uint2 texel = traced_texel(id, constants.interval);
    bool refines = constants.interval == 1 && constants.has_coarse_pass;
    Pixel data;
    if (!load_texel(texel, data) || (refines && is_traced(texel, 4))) return;
    ShadowVote vote = no_votes();
    [branch] if (refines) vote = coarse_vote(texel, data);
    // Lights that cannot reach it are dropped first, so that neighbouring threads all trace on the same turn.
    uint reaching = key_bits(key_light_strengths(data.surface) > 0.0);
    KeyShadows agreed = select(vote.least == vote.most, vote.most, 0);
    shadows[texel] = trace_key_shadows(data.surface, agreed, vote.disputed() & reaching, blue_noise(texel, frame.index, 1).xy);
}
