// Adds the light that comes through thin limbs: for each four pixels, one light behind them and a ray from the far side.
// It falls off exponentially with thickness and takes the skin's colour (after Barre-Brisebois and Bouchard 2011).

#include "lighting/next_event.hlsli"
#include "lighting/primary.hlsli"

IMAGE(rgba16f, float4) composed;

static const float FAINTEST = 0.15;
// Nothing but anti-aliasing filters this, so a lucky sample must not be far brighter than a lit surface.
static const float BRIGHTEST = 0.4;
// Flesh lets red through best, whatever the colour of the skin.
static const float3 FLESH_TINT = float3(1.0, 0.55, 0.35);

struct BackLit {
    float3 normal;

    float share(float3 toward_light) { return saturate(0.15 - dot(normal, toward_light)); }
    float importance(LightSample estimate) { return estimate.illuminance.x * saturate(share(estimate.direction) + estimate.spread); }
};

uint2 block_pixel(uint2 block, uint corner) { return 2 * block + uint2(corner & 1, corner >> 1 & 1); }

// Which instance a pixel shows, counting from 1. It is 0 unless light can pass through that.
uint translucent_instance(uint2 pixel) {
    uint instance = all(pixel < frame.view.extent) ? visibility[pixel].x : 0;
    [branch] if (instance == 0) return 0;
    uint material = instances[instance - 1].material;
    return materials[material].flesh_depth > 0.0 && materials[material].flesh_heat == 0.0 ? instance : 0;
}

void run(uint2 block) {
    // The pixels take turns to stand for their block.
    uint2 pixel = 0;
    uint instance = 0;
    for (uint turn = 0; turn < 4 && instance == 0; turn++) {
        pixel = block_pixel(block, frame.index + turn);
        instance = translucent_instance(pixel);
    }
    if (instance == 0) return;
    uint primitive = visibility[pixel].y;
    Triangle face = load_triangle(instance - 1, primitive);
    float thickness = flesh_thickness(face, primary_hit(face, primitive, pixel_ray(pixel)).barycentrics);
    float passed = flesh_translucency(instances[face.instance].material, thickness) - FAINTEST;
    Pixel data = load_pixel(pixel);
    if (passed <= 0.0 || data.is_replaced()) return;

    BackLit receiver = {data.surface.normal};
    Random random = random_for(block, frame.index, 9);
    LightSample light = choose_light(receiver, data.surface.position, 2, blue_noise(block, frame.index, 9), random);
    float3 radiance = light.illuminance * light.gains.x * passed * FLESH_TINT / PI;
    if (max3(radiance) * receiver.share(light.direction) <= 0.0) return;
    float skipped = min(1.5 * thickness * length(instances[face.instance].to_world[0].xyz), 0.5 * light.distance);
    light.distance -= skipped;
    radiance *= min(BRIGHTEST / max3(radiance), 1.0);
    radiance *= trace_shadow(lambertian(data.surface.position + light.direction * skipped, light.direction, 0.0, 0.0), light, 0.0);

    for (uint corner = 0; corner < 4 && max3(radiance) > 0.0; corner++) {
        uint2 other = block_pixel(block, corner);
        [branch] if (any(other >= frame.view.extent) || visibility[other].x != instance) continue;
        Surface surface = load_pixel(other).surface;
        receiver.normal = surface.normal;
        composed[other] = storable(composed[other] + float4(radiance * receiver.share(light.direction) * sqrt(surface.diffuse), 0.0));
    }
}
