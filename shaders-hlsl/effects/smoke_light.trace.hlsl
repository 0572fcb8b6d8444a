// Lights each column of smoke at the depth that the eye sees into it: by the key lights, the sampled lights and the sky,
// each shadowed by other smoke, and the lights by geometry too. Scattering is single and even, with a floor for the rest.

#include "effects/views.h"
#include "lighting/next_event.hlsli"

[[vk::push_constant]] ConstantBuffer<EffectsViewConstants> constants;

// The light that a column scatters, and 1 where that has been worked out.
IMAGE(rgba16f, float4) smoke_light;
IMAGE(rgba16f, float4) previous_smoke_light;

static const uint CANDIDATES = 8;
// Stands for the light that is scattered many times, which reaches deeper than a shadow ray says.
static const float DIFFUSED = 0.14;
// Thick smoke scatters like a matte ball, and not like one particle.
static const float PHASE = 0.6 / PI;
static const float LEAST_WEIGHT = 0.35;

bool is_in_view(float3 position) {
    float4 clip = to_view(frame.view, position);
    return all(abs(clip.xy) < clip.w + smoke_ceiling() / float2(length(frame.view.right), length(frame.view.down)));
}

// One point stands for a whole column, so a light inside that is no brighter for being near the point.
LightData widened(LightData light) {
    if (light.kind != LIGHT_DIRECTIONAL) light.radius = max(light.radius, 0.42 * smoke_ceiling());
    return light;
}

// Thick smoke has a top, whose slopes face toward a light or away, and whose creases see little of the sky.
struct Top {
    float3 normal;
    float openness;
    float solidity;

    float facing(float3 toward_light) { return lerp(1.0, 0.25 + 1.3 * saturate(dot(normal, toward_light)), solidity); }
};

Top top_of(float4 column, float2 uv, float cell_width) {
    float2 across = float2(1.5 * cell_width, 0.0);
    float4 tops = float4(filtered(smoke_columns, uv - across).z, filtered(smoke_columns, uv + across).z,
                         filtered(smoke_columns, uv - across.yx).z, filtered(smoke_columns, uv + across.yx).z);
    float4 slopes = (tops - column.z) * smoke_ceiling() / (across.x * (effects.smoke_high.x - effects.smoke_low.x));
    Top top = {normalize(float3(slopes.x - slopes.y, 2.0, slopes.z - slopes.w)), clamp(1.0 - 0.3 * dot(slopes, 1.0), 0.4, 1.3), column.x / (column.x + 0.8)};
    return top;
}

// The sum of the sampled lights, as if it all came from one of them.
LightSample sampled_lights(float3 position, float4 u, inout Random random) {
    Chooser chooser = chooser_from(u.w);
    LightSample chosen = (LightSample)0;
    float3 sum = 0.0;
    uint cell = grid_cell(position + (random.next4().xyz - 0.5) * frame.grid_cell_size);
    for (uint index = 0; index < CANDIDATES; index++) {
        GridEntry entry = grid_candidate(cell, index, CANDIDATES, u.y);
        [branch] if (entry.weight == 0.0) continue;
        LightSample light = sample_light(widened(lights[entry.light]), position, frac(u.xyz + float(index) * float3(0.618, 0.755, 0.57)));
        float3 illuminance = light.illuminance * light.gains.x * entry.weight / CANDIDATES;
        sum += illuminance;
        if (chooser.offer(luminance(illuminance))) chosen = light;
    }
    chosen.illuminance = sum;
    chosen.gains = 1.0;
    return chosen;
}

// From three directions, which turn from frame to frame.
float3 sky_light(float3 position, float turn) {
    float3 sum = 0.0;
    for (uint index = 0; index < 3; index++) {
        float2 around = 0.7 * on_circle((float(index) + turn) / 3.0);
        float3 direction = float3(around.x, 0.714, around.y);
        float open = smoke_transmittance(ray_from(position, direction), 0.5 * smoke_ceiling(), 2);
        sum += (environment_radiance(direction, 0.0) + frame.ambient_sky) * lerp(open * open, 1.0, DIFFUSED);
    }
    return sum / 3.0;
}

void run(uint2 cell) {
    uint2 cells;
    smoke_light.GetDimensions(cells.x, cells.y);
    if (any(cell >= cells)) return;
    float4 column = smoke_columns[cell];
    // Thin smoke is seen at its middle, and thick smoke near its top.
    float seen = 0.5 + 0.35 * column.x / (column.x + 3.0);
    float2 uv = (float2(cell) + 0.5) / float2(cells);
    float3 position = lerp(effects.smoke_low, effects.smoke_high, float3(uv.x, lerp(column.w, column.z, seen), uv.y));
    [branch] if (column.x < THINNEST_SMOKE || !is_in_view(position)) {
        smoke_light[cell] = 0.0;
        return;
    }

    Random random = random_for(cell, frame.index, 8);
    float4 u = blue_noise(cell, frame.index, 8);
    Top top = top_of(column, uv, 1.0 / float(cells.x));
    float3 radiance = constants.view == SHOWS_SMOKE_LIGHT ? 0.0 : sky_light(position, u.z) * top.facing(float3(0.0, 0.75, 0.0));
    for (uint index = 0; index < frame.key_light_count + frame.has_sampled_lights; index++) {
        LightSample light;
        [branch] if (index < frame.key_light_count) light = from_punctual(widened(frame.key_lights[index]), position);
        else light = sampled_lights(position, u, random);
        [branch] if (max3(light.illuminance) * light.gains.x <= 0.0) continue;
        float clear = smoke_transmittance(ray_from(position, light.direction), min(light.distance, 0.6 * smoke_ceiling()), 5);
        light.spread = min(light.spread, 0.1);
        float3 open = trace_shadow(lambertian(position, light.direction, 0.0, 0.0), light, u.yx);
        radiance += light.illuminance * light.gains.x * PHASE * top.facing(light.direction) * lerp(clear, sqrt(sqrt(clear)), 2.0 * DIFFUSED) * lerp(open, 1.0, DIFFUSED);
    }
    float4 earlier = previous_smoke_light[cell];
    smoke_light[cell] = storable(float4(lerp(radiance * top.openness * effects.smoke_albedo, earlier.rgb, earlier.a * (1.0 - LEAST_WEIGHT)), 1.0));
}
