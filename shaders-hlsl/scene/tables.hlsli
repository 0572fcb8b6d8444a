#pragma once
// The bindings of the scene's tables, and the camera.

#include "common/packing.hlsli"
#include "scene/tables.h"

[[vk::constant_id(0)]] const uint features = 0;

ConstantBuffer<Frame> frame;
StructuredBuffer<InstanceData> instances;
StructuredBuffer<MaterialData> materials;
StructuredBuffer<LightData> lights;
StructuredBuffer<FogBox> fog_boxes;

[[vk::binding(0, 1)]] Texture2D<float4> textures[];
[[vk::binding(1, 1)]] Texture3D<float4> volumes[];
[[vk::binding(2, 1)]] SamplerState samplers[SAMPLER_COUNT];

bool has_feature(uint feature) { return (features & feature) != 0; }

uint2 halves(uint64_t bits) { return uint2(uint(bits), uint(bits >> 32)); }

// Reads a struct through a device address, member by member, since DXC cannot load one whole.
struct Cursor {
    uint64_t address;

    template <typename T>
    T next() {
        address += sizeof(T);
        return vk::RawBufferLoad<T>(address - sizeof(T));
    }

    // These are wider loads, which need the address aligned to their size.
    uint64_t next_address() {
        address += 8;
        return vk::RawBufferLoad<uint64_t>(address - 8, 8);
    }

    uint2 next_two() { return halves(next_address()); }

    uint4 next_four() {
        address += 16;
        uint64_t2 pair = vk::RawBufferLoad<uint64_t2>(address - 16, 16);
        return uint4(halves(pair.x), halves(pair.y));
    }
};

template <typename T>
Cursor element(uint64_t array, uint index) {
    Cursor cursor = {array + index * uint(sizeof(T))};
    return cursor;
}

// For scalars and vectors.
template <typename T>
T load_element(uint64_t array, uint index) {
    return vk::RawBufferLoad<T>(element<T>(array, index).address);
}

Vertex load_vertex(uint64_t vertices, uint index) {
    Cursor from = element<Vertex>(vertices, index);
    Vertex vertex = {from.next<float3>(), from.next<uint>(), from.next<uint>()};
    return vertex;
}

struct Ray {
    float3 origin;
    float3 direction;

    float3 at(float distance) { return origin + direction * distance; }
};

Ray ray_from(float3 origin, float3 direction) {
    Ray ray = {origin, direction};
    return ray;
}

// Through a point given in pixels. Its direction is scaled so that distance along it is depth.
Ray camera_ray(View view, float2 position) {
    float2 ndc = position * (2.0 / float2(view.extent)) - 1.0;
    float3 across = view.right * ndc.x + view.down * ndc.y;
    return ray_from(view.position + across * view.orthographic, view.forward + across * (1.0 - view.orthographic));
}

// The ray that this frame's jittered sample of a pixel follows.
Ray pixel_ray(uint2 pixel) { return camera_ray(frame.view, float2(pixel) + 0.5 + frame.view.jitter); }

// A pixel's width at a depth.
float pixel_footprint(float depth) { return frame.view.pixel_size * lerp(depth, 1.0, frame.view.orthographic); }

// Clip-space x and y without jitter, the depth, and clip-space w.
float4 to_view(View view, float3 position) {
    float3 offset = position - view.position;
    float depth = dot(offset, view.forward);
    return float4(dot(offset, view.right) / length_squared(view.right), dot(offset, view.down) / length_squared(view.down),
                  depth, lerp(depth, 1.0, view.orthographic));
}

// Where a point was on the last frame: its place in the picture, from 0 to 1, and its depth.
float3 previous_projection(float3 position) {
    float4 clip = to_view(frame.previous_view, position);
    return float3(clip.w > 0.0 ? clip.xy / clip.w * 0.5 + 0.5 : -1.0, clip.z);
}
