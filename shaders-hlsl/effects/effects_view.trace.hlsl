// Shows one of the ground's planes, one part of the light on it, or one of the smoke's fields in place of the picture.
// Light is shown as light. Data is squared, which the display's encoding roughly undoes.

#include "effects/views.h"
#include "lighting/next_event.hlsli"
#include "lighting/pixel_light.hlsli"

struct EffectsMapConstants {
    uint view;
    uint light_count;
};
[[vk::push_constant]] ConstantBuffer<EffectsMapConstants> constants;

Texture2D<float4> smoke_velocity;
IMAGE(rgba16f, float4) composed;

// Every light's diffuse light without shadows, and how much of that the shadows leave.
float4 unshadowed_light(uint2 pixel, Surface surface) {
    Random random = random_for(pixel, frame.index, 11);
    float3 sum = 0.0;
    float left = 0.0;
    for (uint index = 0; index < constants.light_count; index++) {
        [branch] if (lights[index].kind == LIGHT_NONE) continue;
        LightSample light = sample_light(lights[index], surface.position, random.next4().xyz);
        float3 lit = unshadowed(surface, light, false).diffuse;
        sum += lit;
        [branch] if (constants.view == SHOWS_VISIBILITY && max3(lit) > 0.0) {
            left += luminance(lit * trace_shadow(surface, light, random.next4().xy)) * fog_shadow(surface.position, light);
        }
    }
    return float4(sum, left / max(luminance(sum), 1e-20));
}

float3 part_of_light(uint2 pixel, Pixel data) {
    PixelLight light = light_pixel(pixel, data);
    float3 reflections = light.direct.specular + light.reflected, ambient = light.bounced * bounce_albedo(data.surface);
    if (constants.view == SHOWS_DIRECT) return light.direct.diffuse * data.surface.diffuse;
    if (constants.view == SHOWS_NO_DIRECT) return data.throughput * (reflections + ambient);
    return constants.view == SHOWS_AMBIENT ? ambient : reflections;
}

float3 ground_map(Surface surface) {
    if (constants.view == SHOWS_SUBSTRATE_NORMAL) return 0.5 + 0.5 * surface.normal;
    if (constants.view == SHOWS_FLUID_NORMAL) return 0.5 + 0.5 * (surface.has_coat() ? surface.coat_normal : surface.normal);
    if (constants.view == SHOWS_ROUGHNESS) return surface.sharpest_roughness();
    GroundMarks marks = ground_marks(surface.position);
    if (constants.view == SHOWS_FRESHNESS) return marks.freshness();
    if (constants.view == SHOWS_BLOOD_DEPTH) return marks.volume();
    if (constants.view == SHOWS_HEIGHT) return marks.height();
    float4 cover = marks.is_inside() ? ground_solids(marks).cover : 0.0;
    return cover.rgb + float3(0.0, cover.w, cover.w);
}

// Heat runs from black through red and yellow to white. Flow has its direction's hue, and brightens with its speed.
float3 smoke_map(float3 position) {
    float2 uv = smoke_uv(position);
    if (!effects.has_smoke || any(abs(uv - 0.5) > 0.5)) return 0.0;
    if (constants.view == SHOWS_SMOKE_HEAT) return saturate(3.0 * filtered(smoke_columns, uv).y - float3(0.0, 1.0, 2.0));
    float2 velocity = filtered(smoke_velocity, uv).xy;
    float speed = length(velocity) + 1e-9;
    return (0.5 + 0.5 * mul(float3x2(1.0, 0.0, -0.5, 0.866, -0.5, -0.866), velocity / speed)) * (1.0 - exp(-4.0 * speed));
}

void run(uint2 pixel) {
    if (any(pixel >= frame.view.extent)) return;
    Pixel data = load_pixel(pixel);
    float3 light = constants.view == SHOWS_NO_DIRECT ? data.emission : 0.0, value = 0.0;
    [branch] if (!data.is_background()) {
        if (constants.view <= SHOWS_MATERIALS) {
            value = ground_map(data.surface);
        } else if (constants.view <= SHOWS_DIRECT_UNSHADOWED) {
            float4 open = unshadowed_light(pixel, data.surface);
            if (constants.view == SHOWS_DIRECT_UNSHADOWED) light = open.rgb * data.surface.diffuse;
            else value = max3(open.rgb) > 0.0 ? sqrt(open.aaa) : float3(0.0, 0.0, 0.6);
        } else if (constants.view <= SHOWS_NO_DIRECT) {
            light += part_of_light(pixel, data);
        } else if (constants.view <= SHOWS_SMOKE_FLOW) {
            value = smoke_map(data.surface.position);
        }
    }
    composed[pixel] = storable(float4(light + value * value * frame.pre_exposure, 1.0));
}
