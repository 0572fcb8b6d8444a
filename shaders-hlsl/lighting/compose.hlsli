#pragma once
// Puts a pixel together: light times colour, emission, and the air in between.

#include "lighting/pixel_light.hlsli"

IMAGE(rgba16f, float4) fog_light;
// The light, and its brightness with the surface's colour divided out.
IMAGE(rgba16f, float4) composed;

// Fog is smooth except across an edge in depth.
float3 upsampled_fog(uint2 pixel, float depth) {
    float2 position = float2(pixel) / float(frame.lighting_stride);
    float4 sum = 0.0;
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        float4 texel = fog_light[min(uint2(position) + corner_offset(corner), frame.lighting_extent - 1)];
        sum += float4(texel.rgb, 1.0) * (bilinear_weight(frac(position), corner) + 0.01) / (0.02 + abs(texel.a - fog_depth_key(depth)));
    }
    return sum.rgb / sum.a;
}

void compose(uint2 pixel, Pixel data, PixelLight light) {
    float3 radiance = data.emission + data.throughput * (light.direct.total(data.surface) + light.bounced * bounce_albedo(data.surface) + light.reflected);
    Ray ray = pixel_ray(pixel);
    float metres_per_depth = length(ray.direction);
    [branch] if (frame.haze_density > 0.0) radiance = through_haze(radiance, data.depth * metres_per_depth);
    [branch] if (has_feature(FEATURE_FOG)) {
        float clear = fog_transmittance(ray_from(ray.origin, ray.direction / metres_per_depth), data.first_depth * metres_per_depth);
        [branch] if (clear < 1.0) radiance = radiance * clear + upsampled_fog(pixel, data.first_depth) * (1.0 - clear);
    }
    composed[pixel] = storable(float4(radiance, luminance(radiance) / (luminance(data.surface.diffuse + data.surface.f0) + 0.01)));
}
