// Marches each lighting texel's line of sight through the smoke, front to back, as far as the first surface.
// It gives premultiplied light and opacity (Max 1995).

#include "effects/smoke.hlsli"
#include "effects/views.h"
#include "lighting/gbuffer.hlsli"

[[vk::push_constant]] ConstantBuffer<EffectsViewConstants> constants;

Texture2D<float4> smoke_light;
IMAGE(rgba16f, float4) marched;

// A stretch is about this share of the smoke's height long, within a budget.
static const float STRETCH = 0.12;
static const float MOST_STEPS = 32.0;

// From yellow through deep red, and dark below a heat of 0.4.
float3 ember(float heat) {
    float glow = saturate((heat - 0.4) / 0.6), squared = glow * glow;
    return effects.smoke_ember * frame.pre_exposure * squared * float3(1.0, 0.06 + 0.36 * squared, 0.07 * squared * squared);
}

[numthreads(8, 8, 1)]
void main(uint2 texel : SV_DispatchThreadID) {
    if (any(texel >= frame.lighting_extent)) return;
    Ray ray = pixel_ray(texel_pixel(texel));
    float distance = load_pixel(texel_pixel(texel)).first_depth * length(ray.direction);
    ray.direction = normalize(ray.direction);
    float2 span = smoke_span(ray, distance);
    float steps = min(ceil((span.y - span.x) / (STRETCH * smoke_ceiling())), MOST_STEPS), step = (span.y - span.x) / max(steps, 1.0);
    float jitter = blue_noise(texel, frame.index, 10).z - 0.5, clear = 1.0;
    float3 radiance = 0.0;
    for (float index = 0.5; index < steps && clear > 0.01; index++) {
        float middle = span.x + index * step;
        float2 uv = smoke_uv(ray.at(middle + 0.5 * jitter * step));
        float4 column = filtered(smoke_columns, uv);
        float opacity = 1.0 - exp(-optical_depth_in(column, ray, middle, step));
        [branch] if (opacity < 3e-4) continue;
        float4 light = filtered(smoke_light, uv);
        float3 source = light.rgb / max(light.a, 1e-3) + (constants.view == SHOWS_PICTURE ? ember(column.y) : 0.0);
        radiance += clear * opacity * source;
        clear *= 1.0 - opacity;
    }
    if (constants.view == SHOWS_SMOKE_DENSITY) radiance = square(1.0 - clear) * frame.pre_exposure;
    marched[texel] = storable(float4(radiance, 1.0 - clear));
}
