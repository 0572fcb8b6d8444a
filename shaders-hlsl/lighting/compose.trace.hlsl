// Puts the picture together at the world's resolution: light times colour, emission, and the air in between.
// It runs over the whole picture with no rays, and then with rays over the pixels that it has put off.

#include "common/work_list.hlsli"
#include "lighting/compose.hlsli"

struct ComposeConstants {
    uint puts_off_edges;
};
[[vk::push_constant]] ConstantBuffer<ComposeConstants> constants;

RWStructuredBuffer<uint> shadow_edges;
StructuredBuffer<uint> work; // the same list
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

void run(uint2 thread) {
    uint item = pack_place(thread);
    [branch] if (has_feature(FEATURE_RAYS)) {
        if (!take_work(work, thread, item)) return;
    }
    uint2 pixel = unpack_place(item);
    if (any(pixel >= frame.view.extent)) return;
    Pixel data = load_pixel(pixel);
    float3 radiance = data.emission;
    [branch] if (!data.is_background()) {
        Upsample upsample = upsample_for(pixel, data);
        PixelShadows around = shadows_around(upsample, data.surface);
        [branch] if (has_feature(FEATURE_RAYS)) {
            around.trace_edge(pixel, data.surface);
        } else if (constants.puts_off_edges && around.edge != 0) {
            add_work(shadow_edges, item);
            return;
        }
        PixelLight light = light_pixel(data.surface, upsample, around);
        radiance += data.throughput * (light.direct.total(data.surface) + light.bounced * bounce_albedo(data.surface) + light.reflected);
    }
    Ray ray = pixel_ray(pixel);
    float metres_per_depth = length(ray.direction);
    [branch] if (frame.haze_density > 0.0) radiance = through_haze(radiance, data.depth * metres_per_depth);
    [branch] if (has_feature(FEATURE_FOG)) {
        float clear = fog_transmittance(ray_from(ray.origin, ray.direction / metres_per_depth), data.first_depth * metres_per_depth);
        [branch] if (clear < 1.0) radiance = radiance * clear + upsampled_fog(pixel, data.first_depth) * (1.0 - clear);
    }
    composed[pixel] = storable(float4(radiance, luminance(radiance) / (luminance(data.surface.diffuse + data.surface.f0) + 0.01)));
}
