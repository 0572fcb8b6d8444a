// Packs a plug-in denoiser's answer in place of the traced samples, so the rest of the frame is the same as without one.

#include "plugin/raw_signals.hlsli"

struct ImportLightingConstants {
    uint2 extents[3]; // of the answers
};
[[vk::push_constant]] ConstantBuffer<ImportLightingConstants> constants;

Texture2D<float4> direct_answer;
Texture2D<float4> bounced_answer;
Texture2D<float4> specular_answer;

// `storable` keeps a denoiser's NaN out of the histories.
float3 resample(Texture2D<float4> answer, uint2 extent, uint2 texel) {
    float2 position = max((float2(texel) + 0.5) * float2(extent) / float2(frame.lighting_extent) - 0.5, 0.0);
    float3 light = 0.0;
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        uint2 place = min(uint2(position) + corner_offset(corner), extent - 1);
        light += storable(answer[place]).rgb * bilinear_weight(frac(position), corner);
    }
    return light;
}

IMAGE_GROUP
void main(uint2 texel : SV_DispatchThreadID) {
    Pixel data;
    if (!load_texel(texel, data)) return;
    float3 direct = resample(direct_answer, constants.extents[DIRECT], texel);
    float3 bounced = resample(bounced_answer, constants.extents[BOUNCED], texel);
    float3 specular = resample(specular_answer, constants.extents[SPECULAR], texel);

    // All the specular light goes into the first of its three sources that this texel has.
    Bounce bounce = {bounced, 0, float2(1.0, 0.0), 1.0, float3(0.0, 0.0, 0.0), 0.0};
    float3 highlights = 0.0;
    if (has_reflection_ray(texel, data.surface)) {
        raw_reflections[texel] = uint2(pack_radiance(specular), raw_reflections[texel].y);
    } else if (frame.has_sampled_lights) {
        highlights = specular;
    } else {
        bounce.weights.y = luminance(specular) / (luminance(bounced) + 1e-9);
    }
    raw_direct[texel] = uint2(pack_radiance(direct), pack_radiance(highlights));
    raw_bounces[texel] = pack_bounce(bounce);
}
