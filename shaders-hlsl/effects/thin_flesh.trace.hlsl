// Adds the light that comes through thin limbs: one light behind the surface, with a shadow ray from the far side.
// It falls off exponentially with thickness and takes the skin's colour (after Barre-Brisebois and Bouchard 2011).

#include "lighting/next_event.hlsli"
#include "lighting/primary.hlsli"

IMAGE(rgba16f, float4) composed;

static const float FAINTEST = 0.08;
// Nothing but anti-aliasing filters this, so a lucky sample must not be far brighter than a lit surface.
static const float BRIGHTEST = 0.25;

struct BackLit {
    float3 normal;

    float share(float3 toward_light) { return saturate(0.15 - dot(normal, toward_light)); }
    float importance(LightSample estimate) { return estimate.illuminance.x * saturate(share(estimate.direction) + estimate.spread); }
};

void run(uint2 pixel) {
    if (any(pixel >= frame.view.extent)) return;
    uint2 id = visibility[pixel];
    if (id.x == 0) return;
    uint material = instances[id.x - 1].material;
    if (materials[material].flesh_depth == 0.0 || materials[material].flesh_heat > 0.0) return;
    Pixel data = load_pixel(pixel);
    Triangle face = load_triangle(id.x - 1, id.y);
    float thickness = flesh_thickness(face, primary_hit(face, id.y, pixel_ray(pixel)).barycentrics);
    float passed = flesh_translucency(material, thickness) - FAINTEST;
    if (passed <= 0.0 || data.is_replaced()) return;

    Surface surface = data.surface;
    BackLit receiver = {surface.normal};
    Random random = random_for(pixel, frame.index, 9);
    LightSample light = choose_light(receiver, surface.position, 4, blue_noise(pixel, frame.index, 9), random);
    // Flesh lets red through best, whatever the colour of the skin.
    float3 radiance = light.illuminance * light.gains.x * receiver.share(light.direction) * passed * sqrt(surface.diffuse) * float3(1.0, 0.55, 0.35) / PI;
    if (max3(radiance) <= 0.0) return;
    radiance *= min(BRIGHTEST / max3(radiance), 1.0);
    float skipped = min(1.5 * thickness * length(instances[face.instance].to_world[0].xyz), 0.5 * light.distance);
    light.distance -= skipped;
    radiance *= trace_shadow(lambertian(surface.position + light.direction * skipped, light.direction, 0.0, 0.0), light, 0.0);
    composed[pixel] = storable(composed[pixel] + float4(radiance, 0.0));
}
