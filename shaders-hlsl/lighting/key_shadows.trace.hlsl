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
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        int2 offset = (2 * corner_offset(corner) - 1) * between, neighbour = int2(texel) + offset;
        bool is_alike = past.plane.nearness(float2(offset * int(frame.lighting_stride)), guide_at(neighbour).depth) > 0.0;
        [branch] if (!is_alike) return no_votes();
        vote.add(shadows[neighbour]);
    }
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
    shadows[texel] = trace_key_shadows(data.surface, vote.most, vote.disputed(), blue_noise(texel, frame.index, 1).xy);
}
