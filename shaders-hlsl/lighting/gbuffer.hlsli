#pragma once
// The G-buffer: 32 bytes a pixel, and more only for a surface that needs it.

#include "scene/material.hlsli"

// Depth, normal, geometric normal with flags, and motion.
IMAGE(rgba32ui, uint4) gbuffer_shape;
// Diffuse colour, F0 with roughness, emission, and F90 with occlusion and the change of depth.
IMAGE(rgba32ui, uint4) gbuffer_material;
// Coat, sheen, anisotropy and transmission.
IMAGE(rgba32ui, uint4) gbuffer_lobes;
// For a surface seen in a mirror or through glass, the two halves of a `pack_replacement`.
IMAGE(rg32ui, uint2) gbuffer_replaced;
IMAGE(rg32ui, uint2) gbuffer_throughput;
// One texel for each lighting sample: depth, and normal with roughness and GUIDE_YOUNG.
IMAGE(rg32ui, uint2) guide;

static const uint GUIDE_YOUNG = 1u << 31;
static const uint PIXEL_REPLACED = 1 << 24;
static const uint PIXEL_FLAT = 1 << 25;
static const uint PIXEL_EXTRA_LOBES = 1 << 26;
static const float MOTION_SCALE = 1024.0; // keeps small motions within a half float's precision

struct Pixel {
    Surface surface;
    float depth; // along the camera's ray, and through any mirror; FAR for the background
    float3 emission;
    float2 motion; // to its place on the last frame, in picture widths and heights
    float previous_depth;
    float3 throughput;
    float first_depth;
    uint flags;

    bool is_background() { return depth >= FAR; }
    bool is_replaced() { return has_feature(FEATURE_SEE_THROUGH) && (flags & PIXEL_REPLACED) != 0; }

    // `previous` is from `previous_projection`.
    void set_motion(uint2 pixel, float3 previous) {
        motion = clamp(previous.xy - (float2(pixel) + 0.5 + frame.view.jitter) / float2(frame.view.extent), -2.0, 2.0);
        previous_depth = previous.z;
    }
};

uint2 texel_pixel(uint2 texel) { return texel * frame.lighting_stride; }

// Also covers the error of a position rebuilt from depth.
float primary_clearance(float3 position, float depth) { return 1e-5 * max3(abs(position)) + 2e-4 * depth; }

Pixel background_pixel(uint2 pixel, float3 radiance) {
    Pixel result = (Pixel)0;
    result.surface = lambertian(0.0, float3(0, 0, 1), 0.0, 0.0);
    result.depth = result.first_depth = FAR;
    result.emission = radiance;
    // So far off that only the camera's turning moves it.
    float far = frame.view.orthographic > 0.0 ? 0.0 : 1e12;
    result.set_motion(pixel, float3(previous_projection(pixel_ray(pixel).at(far)).xy, FAR));
    return result;
}

// However a path is bent, it ends within this of its start along each axis.
float path_reach(Ray camera, float depth) { return 1.1 * depth * length(camera.direction); }

// The position takes 16 bits a coordinate, whose rounding is under a tenth of `primary_clearance`. The view direction
// is split between the bits that it and the first surface's depth leave.
uint4 pack_replacement(Pixel data, Ray camera) {
    float3 place = 0.5 + 0.5 * (data.surface.position - camera.origin) / path_reach(camera, data.depth);
    uint direction = pack_direction(data.surface.toward_viewer, 12);
    return uint4(pack_unorm2(place.xy, 16), pack_unorm(place.z, 16) | direction << 16, pack_radiance(data.throughput),
                 (asuint(data.first_depth) & ~0xFFu) | direction >> 16);
}

void unpack_replacement(uint4 packed, Ray camera, inout Pixel data, inout Surface surface) {
    float3 place = float3(unpack_unorm2(packed.x, 16), unpack_unorm(packed.y, 0, 16));
    surface.position = camera.origin + (2.0 * place - 1.0) * path_reach(camera, data.depth);
    surface.toward_viewer = unpack_direction(packed.y >> 16 | packed.w << 16, 12);
    data.throughput = unpack_radiance(packed.z);
    data.first_depth = asfloat(packed.w);
}

void store_pixel(uint2 pixel, Pixel data) {
    Surface surface = data.surface;
    [branch] if (surface.has_coat() || surface.has_sheen() || surface.is_anisotropic() || surface.transmits()) {
        data.flags |= PIXEL_EXTRA_LOBES;
        gbuffer_lobes[pixel] = uint4(
            pack_unorm2(float2(surface.coat, surface.coat_roughness), 8) | pack_unorm2(float2(surface.sheen_roughness, surface.anisotropy), 8) << 16,
            pack_direction(surface.has_coat() ? surface.coat_normal : surface.normal, 16),
            pack_color(surface.sheen, uint3(5, 6, 5)) | pack_direction(surface.is_anisotropic() ? surface.tangent : surface.normal, 8) << 16,
            pack_color(surface.transmission, 7) | uint(surface.is_solid) << 21 | pack_unorm(surface.eta / 3.0, 10) << 22);
    }
    [branch] if (data.is_replaced()) {
        uint4 packed = pack_replacement(data, pixel_ray(pixel));
        gbuffer_replaced[pixel] = packed.xy;
        gbuffer_throughput[pixel] = packed.zw;
    }
    gbuffer_shape[pixel] = uint4(asuint(data.depth), pack_direction(surface.normal, 16),
                                 pack_direction(surface.geometric_normal, 12) | data.flags, pack_half2(data.motion * MOTION_SCALE));
    gbuffer_material[pixel] = uint4(
        pack_color(surface.diffuse, uint3(11, 11, 10)), pack_color(surface.f0, 8) | pack_unorm(surface.roughness, 8) << 24,
        pack_radiance(data.emission), pack_unorm2(float2(surface.f90, surface.occlusion), 8) | f32tof16(data.previous_depth / data.depth - 1.0) << 16);
    uint2 texel = uint2((float2(pixel) + 0.5) / float(frame.lighting_stride));
    if (all(texel_pixel(texel) == pixel)) {
        guide[texel] = uint2(asuint(data.depth), pack_bytes(surface.normal) | pack_unorm(surface.sharpest_roughness(), 7) << 24);
    }
}

// The compiler drops the loads of whatever a caller leaves unread.
Pixel load_pixel(uint2 pixel) {
    uint4 shape = gbuffer_shape[pixel], material = gbuffer_material[pixel];
    Pixel data;
    data.depth = data.first_depth = asfloat(shape.x);
    data.emission = unpack_radiance(material.z);
    data.motion = unpack_half2(shape.w) / MOTION_SCALE;
    data.previous_depth = data.depth * (1.0 + unpack_half2(material.w).y);
    data.throughput = 1.0;
    data.flags = shape.z;

    Ray ray = pixel_ray(pixel);
    Surface surface = lambertian(ray.at(data.depth), unpack_direction(shape.z, 12), 0.0, unpack_color(material.x, uint3(11, 11, 10)));
    surface.toward_viewer = -normalize(ray.direction);
    surface.normal = unpack_direction(shape.y, 16);
    surface.f0 = unpack_color(material.y, 8);
    surface.roughness = unpack_unorm(material.y, 24, 8);
    surface.f90 = unpack_unorm(material.w, 0, 8);
    surface.occlusion = unpack_unorm(material.w, 8, 8);
    [branch] if (data.is_replaced()) unpack_replacement(uint4(gbuffer_replaced[pixel], gbuffer_throughput[pixel]), ray, data, surface);
    [branch] if (has_feature(FEATURE_EXTRA_LOBES | FEATURE_TRANSLUCENCY) && (data.flags & PIXEL_EXTRA_LOBES)) {
        uint4 lobes = gbuffer_lobes[pixel];
        surface.coat = unpack_unorm(lobes.x, 0, 8);
        surface.coat_roughness = unpack_unorm(lobes.x, 8, 8);
        surface.sheen_roughness = unpack_unorm(lobes.x, 16, 8);
        surface.anisotropy = unpack_unorm(lobes.x, 24, 8);
        surface.coat_normal = unpack_direction(lobes.y, 16);
        surface.sheen = unpack_color(lobes.z, uint3(5, 6, 5));
        surface.tangent = unpack_direction(lobes.z >> 16, 8);
        surface.transmission = unpack_color(lobes.w, 7);
        surface.is_solid = (lobes.w >> 21 & 1) != 0;
        surface.eta = 3.0 * unpack_unorm(lobes.w, 22, 10);
    }
    surface.clearance = primary_clearance(surface.position, data.depth);
    data.surface = surface;
    return data;
}

// A polished metal with nothing on it, for which one ray tells all.
bool is_mirror(Surface surface) {
    return surface.roughness <= MIRROR_ROUGHNESS && min3(surface.f0) + max3(surface.f0) > 0.3 && max3(surface.diffuse) < 0.01
        && !(surface.transmits() || surface.has_coat() || surface.has_sheen() || surface.is_anisotropic());
}

bool is_clear(Surface surface) { return surface.transmits() && surface.roughness <= MIRROR_ROUGHNESS; }
