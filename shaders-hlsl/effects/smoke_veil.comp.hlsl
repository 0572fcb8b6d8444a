// Puts the marched smoke over the world, before anti-aliasing.
// A joint bilateral upsample (Kopf et al. 2007) keeps it off the things that stand out of it.

#include "effects/smoke.hlsli"
#include "lighting/neighbours.hlsli"

IMAGE(rgba16f, float4) marched;
IMAGE(rgba16f, float4) composed;

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    if (any(pixel >= frame.view.extent)) return;
    float2 position = float2(pixel) / float(frame.lighting_stride);
    uint2 texels[4];
    float4 corners[4];
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        texels[corner] = min(uint2(position) + corner_offset(corner), frame.lighting_extent - 1);
        corners[corner] = marched[texels[corner]];
    }
    if (corners[0].a + corners[1].a + corners[2].a + corners[3].a == 0.0) return;

    float depth = load_pixel(pixel).first_depth, total = 0.0;
    float4 smoke = 0.0;
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        float gap = min(abs(load_pixel(texel_pixel(texels[corner])).first_depth - depth) / smoke_ceiling(), 100.0);
        float weight = (bilinear_weight(frac(position), corner) + 0.01) / (0.03 + gap);
        smoke += corners[corner] * weight;
        total += weight;
    }
    smoke /= total;
    composed[pixel] = storable(float4(composed[pixel].rgb * (1.0 - smoke.a) + smoke.rgb, 1.0));
}
