// Marches each lighting texel's line of sight through the smoke, front to back, as far as the first surface.
// It gives premultiplied light and opacity (Max 1995).

#include "effects/smoke.hlsli"
#include "effects/views.h"
#include "lighting/gbuffer.hlsli"

[[vk::push_constant]] ConstantBuffer<EffectsViewConstants> constants;

Texture2D<float4> smoke_light;
Texture2D<float4> smoke_presence;
IMAGE(rgba16f, float4) marched;

// A stretch is about this share of the smoke's height long, within a budget.
static const float STRETCH = 0.1;
static const float MOST_STEPS = 32.0;

// From yellow through deep red, and dark below a heat of 0.4.
float3 ember(float heat) {
    float glow = saturate((heat - 0.4) / 0.6), squared = glow * glow;
    return effects.smoke_ember * frame.pre_exposure * squared * float3(1.0, 0.13 + 0.4 * squared, 0.05 * squared * squared);
}

// Bends the columns, whose straight sides would show as streaks.
float3 bulged(float3 position) {
    float3 phase = position * (8.0 / smoke_ceiling());
    phase += 1.3 * sin(0.71 * phase.yzx + 0.43 * phase.zxy);
    return position + 0.05 * smoke_ceiling() * sin(1.4 * phase.y + phase.zyx);
}

// A filtered read feels a block from half a block away, so one read for each block that is crossed misses none.
bool meets_smoke(Ray ray, float2 span) {
    float2 from = smoke_uv(ray.at(span.x)), to = smoke_uv(ray.at(span.y));
    float reads = span.y > span.x ? ceil(distance(from, to) * SMOKE_BLOCKS) + 1.0 : 0.0, found = 0.0;
    for (float index = 0.5; index < reads && found == 0.0; index++) found = filtered(smoke_presence, lerp(from, to, index / reads)).x;
    return found > 0.0;
}

[numthreads(8, 8, 1)]
void main(uint2 texel : SV_DispatchThreadID) {
    if (any(texel >= frame.lighting_extent)) return;
    Ray ray = pixel_ray(texel_pixel(texel));
    float distance = load_pixel(texel_pixel(texel)).first_depth * length(ray.direction);
    ray.direction = normalize(ray.direction);
    float2 span = smoke_span(ray, effects.has_smoke ? distance : 0.0);
    [branch] if (!meets_smoke(ray, span)) {
        marched[texel] = 0.0;
        return;
    }
    float steps = min(ceil((span.y - span.x) / (STRETCH * smoke_ceiling())), MOST_STEPS), step = (span.y - span.x) / max(steps, 1.0);
    float jitter = blue_noise(texel, frame.index, 10).z - 0.5, clear = 1.0;
    float3 radiance = 0.0;
    for (float index = 0.5; index < steps && clear > 0.01; index++) {
        float middle = span.x + index * step;
        float2 uv = smoke_uv(bulged(ray.at(middle + 0.8 * jitter * step)));
        float4 column = filtered(smoke_columns, uv);
        float opacity = 1.0 - exp(-optical_depth_in(column, ray, middle, step));
        [branch] if (opacity < 3e-4) continue;
        float4 light = filtered(smoke_light, uv);
        // The light was worked out near the column's top, and less of it gets down into thick smoke.
        float shade = rcp(1.0 + 0.5 * column.x * saturate(0.7 - level_in(column, ray.at(middle))));
        float3 source = light.rgb * shade / max(light.a, 1e-3) + (constants.view == SHOWS_PICTURE ? ember(column.y) : 0.0);
        radiance += clear * opacity * source;
        clear *= 1.0 - opacity;
    }
    if (constants.view == SHOWS_SMOKE_DENSITY) radiance = square(1.0 - clear) * frame.pre_exposure;
    marched[texel] = storable(float4(radiance, 1.0 - clear));
}
