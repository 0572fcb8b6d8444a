// Shows one stage of the frame in place of the picture.

#include "lighting/debug_view.h"
#include "lighting/pixel_light.hlsli"
#include "trace/trace.hlsli"

struct DebugViewConstants {
    uint view;
};
[[vk::push_constant]] ConstantBuffer<DebugViewConstants> constants;

IMAGE(rgba16f, float4) composed;

// From black through blue, green and red to white at 200 steps.
float3 heat(float cost) {
    float x = cost / 50.0;
    return saturate(float3(x - 2.0, max(1.0 - abs(x - 2.0), x - 3.0), max(1.0 - abs(x - 1.0), x - 3.0)));
}

float3 lighting_view(uint2 pixel, Pixel data) {
    PixelLight light = light_pixel(pixel, data);
    if (constants.view == VIEW_BOUNCES) return light.bounced;
    return constants.view == VIEW_IRRADIANCE ? light.direct.diffuse + light.bounced : light.direct.specular + light.reflected;
}

void run(uint2 pixel) {
    if (any(pixel >= frame.view.extent)) return;
    Pixel data = load_pixel(pixel);
    Surface surface = data.surface;
    // Light is shown as light. Data is squared, which the display's encoding roughly undoes.
    float3 light = 0.0, value = 0.0;
    if (constants.view == VIEW_BVH_COST) {
        trace_closest(pixel_ray(pixel), MASK_VISIBLE);
        value = heat(traversal_cost);
    } else if (constants.view == VIEW_EMISSIVE) {
        light = data.emission;
    } else if (constants.view == VIEW_MOTION) {
        value = saturate(0.5 + float3(data.motion * 25.0, 0.0));
    } else if (!data.is_background()) {
        if (constants.view == VIEW_ALBEDO) value = sqrt(saturate(surface.diffuse + surface.f0));
        else if (constants.view == VIEW_NORMALS) value = 0.5 + 0.5 * surface.normal;
        else if (constants.view == VIEW_POSITION) value = frac(surface.position + 1e-3);
        else light = lighting_view(pixel, data);
    }
    composed[pixel] = storable(float4(light + value * value * frame.pre_exposure, 0.0));
}
