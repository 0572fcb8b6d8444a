#pragma once
// A pixel's light: the key lights exactly, and the filtered signals by a guided upsample.

#include "lighting/fog_shadow.hlsli"
#include "lighting/key_shadow_packing.hlsli"
#include "lighting/signals.hlsli"

IMAGE(rgba32ui, uint4) signals;
IMAGE(r32ui, uint) bounce_shapes;
IMAGE(rgba32ui, uint4) shadows;

// As a share of the key lights' sum.
static const float FAINTEST_EDGE = 0.4;

// The four lighting texels around a pixel.
struct Upsample {
    uint2 texels[4];
    float4 weights;
    bool4 is_on_surface;
};

Upsample upsample_for(uint2 pixel, Pixel data) {
    Plane plane = plane_of(pixel, data);
    float2 position = float2(pixel) / float(frame.lighting_stride);
    uint2 first = uint2(position + 1e-3);
    float2 fraction = saturate(position - float2(first));
    Upsample result;
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        uint2 texel = min(first + corner_offset(corner), frame.lighting_extent - 1);
        Guide other = unpack_guide(guide[texel]);
        float2 offset = float2(texel_pixel(texel)) - float2(pixel);
        float bilinear = bilinear_weight(fraction, corner), nearness = plane.nearness(offset, other.depth);
        // If no texel is on this surface, the nearest in depth and normal is still better than darkness.
        float last_resort = other.depth < FAR ? 1e-5 * square(1.1 + dot(plane.normal, other.normal)) / (0.02 + abs(other.depth / data.depth - 1.0)) : 0.0;
        result.texels[corner] = texel;
        result.weights[corner] = (bilinear + 0.02) * plane.likeness(offset, other) + last_resort;
        result.is_on_surface[corner] = bilinear > 0.01 && nearness > 0.0 && dot(plane.normal, other.normal) > 0.5;
    }
    result.weights /= max(dot(result.weights, 1.0), 1e-20);
    return result;
}

// What the texels around a pixel say of its key lights' shadows.
struct PixelShadows {
    KeyShadows corners[4];
    KeyShadows settled;
    uint is_settled; // a bit for each light that needs no blending of the corners
    uint edge; // and for the one whose edge is worth a ray
};

PixelShadows shadows_around(Upsample upsample, Surface surface) {
    PixelShadows result = (PixelShadows)0;
    [branch] if (frame.key_light_count == 0) return result;
    ShadowVote vote = no_votes();
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        result.corners[corner] = shadows[upsample.texels[corner]];
        if (upsample.is_on_surface[corner]) vote.add(result.corners[corner]);
    }
    result.settled = vote.most;
    result.is_settled = ~vote.disputed();
    uint hard_edges = key_bits(vote.is_split()) & ~soft_key_lights();
    // Only the edge that shows most is worth a ray, and only if it shows.
    [branch] if (any(upsample.is_on_surface) && hard_edges != 0) {
        float4 strengths = select(vote.most != 0, key_light_strengths(surface), 0.0);
        float4 edges = select((hard_edges & uint4(1, 2, 4, 8)) != 0, strengths, 0.0);
        result.edge = key_bits(edges >= max(max(max3(edges.xyz), edges.w), FAINTEST_EDGE * dot(strengths, 1.0) + 1e-20));
    }
    return result;
}

struct PixelLight {
    Lit direct;
    float3 bounced; // still to be multiplied by `bounce_albedo`
    float3 reflected;
};

PixelLight light_pixel(Surface surface, Upsample upsample, PixelShadows around) {
    PixelLight result = (PixelLight)0;
    [unroll] for (uint key = 0; key < MAX_KEY_LIGHTS; key++) {
        [branch] if (key >= frame.key_light_count) break;
        float3 shadow = unpack_shadow(around.settled[key]);
        [branch] if (!(around.is_settled & 1u << key)) {
            shadow = 0.0;
            [unroll] for (uint corner = 0; corner < 4; corner++) shadow += unpack_shadow(around.corners[corner][key]) * upsample.weights[corner];
        }
        [branch] if (max3(shadow) > 0.0) {
            LightSample light = from_punctual(frame.key_lights[key], surface.position);
            light.illuminance *= shadow * fog_shadow(surface.position, light);
            Lit lit = unshadowed(surface, light, false);
            result.direct.diffuse += lit.diffuse;
            result.direct.specular += lit.specular;
        }
    }
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        Signals filtered = unpack_signals(signals[upsample.texels[corner]]);
        result.direct.diffuse += filtered.light[DIRECT] * upsample.weights[corner];
        // The gradient is noisy, so not all of it is believed.
        float relief = 0.85 * dot(unpack_bounce_shape(bounce_shapes[upsample.texels[corner]], 1.0).xyz, surface.normal);
        result.bounced += filtered.light[BOUNCED] * max(1.0 + relief, 0.2) * upsample.weights[corner];
        result.reflected += filtered.light[SPECULAR] * upsample.weights[corner];
    }
    float3 ambient = ambient_radiance(surface.normal);
    result.bounced = (result.bounced * open_share(surface) + ambient) * surface.occlusion;
    result.reflected = (result.reflected * specular_scale(surface) + ambient * specular_albedo(surface)) * lerp(1.0, surface.occlusion, surface.roughness);
    return result;
}

// With no ray for a shadow's edge.
PixelLight light_pixel(uint2 pixel, Pixel data) {
    Upsample upsample = upsample_for(pixel, data);
    return light_pixel(data.surface, upsample, shadows_around(upsample, data.surface));
}
