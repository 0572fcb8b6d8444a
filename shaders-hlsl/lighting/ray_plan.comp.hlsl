// Lists the texels that trace each signal's ray on this frame: those whose turn it is, and any with no history yet.

#include "common/work_list.hlsli"
#include "lighting/reservoirs.hlsli"
#include "lighting/signals.hlsli"

IMAGE(rgba16f, float4) previous_ages;
IMAGE(rg32ui, uint2) raw_reflections;
RWStructuredBuffer<uint> direct_rays;
RWStructuredBuffer<uint> bounce_rays;
RWStructuredBuffer<uint> reflection_rays;

static const float YOUNG_AGE = 4.0;

IMAGE_GROUP
void main(uint2 texel : SV_DispatchThreadID) {
    Pixel data;
    if (!load_texel(texel, data)) return;
    Reprojection past = reproject(texel_pixel(texel), data);
    bool has_past;
    int2 source = past.most_alike(has_past);
    float4 age = has_past ? previous_ages[source] : 0.0;
    // A history that changing light keeps short would never grow up, and its rays would have no bound.
    bool is_young = max3(age.xyz) < YOUNG_AGE && age.w < 0.005;
    [branch] if (is_young) guide[texel] = guide[texel] | uint2(0, GUIDE_YOUNG);

    bool3 traces = or(is_young, signals_in_turn(texel));
    [branch] if (frame.has_sampled_lights) {
        [branch] if (traces[DIRECT]) add_work(direct_rays, pack_place(texel));
        else reservoirs[texel] = has_past ? carried_over(previous_reservoirs[source]) : 0;
    }
    [branch] if (traces[BOUNCED] && frame.has_bounces) add_work(bounce_rays, pack_place(texel));
    // A metal shows nothing but its reflection, and so all of that ray's noise.
    bool reflects = traces_reflection(data.surface) && (traces[SPECULAR] || max3(data.surface.f0) > 0.3);
    [branch] if (reflects) add_work(reflection_rays, pack_place(texel));
    else raw_reflections[texel] = uint2(0, asuint(-1.0));
}
