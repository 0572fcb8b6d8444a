// Adds the light that comes through thin limbs: for each sixteen pixels, one light behind them and a ray from the far side.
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

uint2 quarter_of(uint2 block, uint corner) { return 2 * block + uint2(corner & 1, corner >> 1 & 1); }

// Which instance a pixel shows, counting from 1. It is 0 unless light can pass through that.
uint translucent_instance(uint2 pixel) {
    // A replaced pixel's triangle has been overwritten.
    uint instance = all(pixel < frame.view.extent) && !load_pixel(pixel).is_replaced() ? visibility[pixel].x : 0;
    [branch] if (instance == 0) return 0;
    uint material = instances[instance - 1].material;
    return materials[material].flesh_depth > 0.0 && materials[material].flesh_heat == 0.0 ? instance : 0;
}

// What four pixels show of a limb.
struct Limb {
    uint2 pixel;
    uint instance;
    float thickness; // in metres
    float passed;
};

Limb limb_in(uint2 quad) {
    Limb limb = (Limb)0;
    // The pixels take turns to stand for the four.
    for (uint turn = 0; turn < 4 && limb.instance == 0; turn++) {
        limb.pixel = quarter_of(quad, frame.index + turn);
        limb.instance = translucent_instance(limb.pixel);
    }
    [branch] if (limb.instance == 0) return limb;
    uint primitive = visibility[limb.pixel].y;
    Triangle face = load_triangle(limb.instance - 1, primitive);
    float thickness = flesh_thickness(face, primary_hit(face, primitive, pixel_ray(limb.pixel)).barycentrics);
    limb.passed = flesh_translucency(instances[face.instance].material, thickness) - FAINTEST;
    limb.thickness = thickness * length(instances[face.instance].to_world[0].xyz);
    return limb;
}

// Its illuminance is what reaches the limb's far side.
LightSample light_behind(Limb limb, uint2 block) {
    Surface surface = load_pixel(limb.pixel).surface;
    BackLit receiver = {surface.normal};
    Random random = random_for(block, frame.index, 9);
    LightSample light = choose_light(receiver, surface.position, 2, blue_noise(block, frame.index, 9), random);
    light.illuminance *= light.gains.x;
    [branch] if (max3(light.illuminance) <= 0.0) return light;
    float skipped = min(1.5 * limb.thickness, 0.5 * light.distance);
    light.distance -= skipped;
    light.illuminance *= trace_shadow(lambertian(surface.position + light.direction * skipped, light.direction, 0.0, 0.0), light, 0.0);
    return light;
}

void run(uint2 block) {
    uint4 shown;
    float4 passed;
    Limb thinnest = (Limb)0;
    for (uint quad = 0; quad < 4; quad++) {
        Limb limb = limb_in(quarter_of(block, quad));
        shown[quad] = limb.instance;
        passed[quad] = limb.passed;
        if (limb.passed > thinnest.passed) thinnest = limb;
    }
    if (thinnest.instance == 0) return;
    LightSample light = light_behind(thinnest, block);
    if (max3(light.illuminance) <= 0.0) return;

    for (uint index = 0; index < 16; index++) {
        uint2 pixel = quarter_of(quarter_of(block, index / 4), index);
        [branch] if (passed[index / 4] <= 0.0 || any(pixel >= frame.view.extent) || visibility[pixel].x != shown[index / 4]) continue;
        Pixel data = load_pixel(pixel);
        BackLit receiver = {data.surface.normal};
        float3 radiance = light.illuminance * passed[index / 4] * FLESH_TINT / PI;
        radiance *= min(BRIGHTEST / max3(radiance), 1.0) * receiver.share(light.direction) * sqrt(data.surface.diffuse);
        if (!data.is_replaced()) composed[pixel] = storable(composed[pixel] + float4(radiance, 0.0));
    }
}
