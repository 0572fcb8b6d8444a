#pragma once
// From a hit to the triangle under it, and the textures on that triangle.

#include "scene/tables.hlsli"

struct Hit {
    float distance; // FAR for a miss
    uint instance;
    uint primitive;
    float2 barycentrics; // the weights of the second and third corners

    bool is_miss() { return distance >= FAR; }
};

template <typename T>
T interpolate(T first, T second, T third, float2 barycentrics) {
    return first + (second - first) * barycentrics.x + (third - first) * barycentrics.y;
}

// A triangle in the world. The compiler drops the loads of whatever a caller leaves unread.
struct Triangle {
    uint instance;
    uint flags;
    uint3 indices;
    Vertex corners[3]; // in the mesh's space
    float3 origin;
    float3 edges[2];
    float3 area_normal; // out of its front, and twice its area long

    float3 at(float2 barycentrics) { return origin + edges[0] * barycentrics.x + edges[1] * barycentrics.y; }
    float3 normal() { return normalize_or(area_normal, float3(0, 1, 0)); }

    // How far a ray must start from it so that rounding cannot put the start behind it.
    float clearance() { return 8e-6 * max3(abs(origin) + abs(edges[0]) + abs(edges[1])); }

    // Where a ray meets its plane.
    Hit intersect(Ray ray, uint primitive) {
        float3 offset = ray.origin - origin, normal = cross(edges[0], edges[1]), twist = cross(offset, ray.direction);
        float facing = dot(ray.direction, normal);
        float3 solved = float3(-dot(offset, normal), -dot(edges[1], twist), dot(edges[0], twist)) / (facing == 0.0 ? 1.0 : facing);
        Hit hit = {solved.x, instance, primitive, solved.yz};
        return hit;
    }
};

Triangle load_triangle(uint instance, uint primitive) {
    InstanceData data = instances[instance];
    Triangle face;
    face.instance = instance;
    face.flags = data.flags;
    face.indices = load_element<uint3>(data.triangles, primitive);
    [unroll] for (uint corner = 0; corner < 3; corner++) {
        face.corners[corner] = load_vertex(data.vertices, face.indices[corner]);
    }
    face.origin = transform_point(data.to_world, face.corners[0].position);
    face.edges[0] = transform_vector(data.to_world, face.corners[1].position - face.corners[0].position);
    face.edges[1] = transform_vector(data.to_world, face.corners[2].position - face.corners[0].position);
    face.area_normal = cross(face.edges[0], face.edges[1]) * (data.flags & INSTANCE_MIRRORED ? -1.0 : 1.0);
    return face;
}

// Where a point of a triangle was on the last frame.
float3 previous_position(Triangle face, float2 barycentrics) {
    [branch] if (!(face.flags & INSTANCE_MOVED)) return face.at(barycentrics);
    uint64_t vertices = instances[face.instance].previous_vertices;
    float3 local = interpolate(load_vertex(vertices, face.indices.x).position, load_vertex(vertices, face.indices.y).position,
                               load_vertex(vertices, face.indices.z).position, barycentrics);
    return transform_point(instances[face.instance].previous_to_world, local);
}

VertexAttributes load_attributes(uint64_t attributes, uint index) {
    Cursor from = element<VertexAttributes>(attributes, index);
    VertexAttributes result = {from.next<float2>(), from.next<float2>(), from.next<uint>()};
    return result;
}

// One UV set over one triangle.
struct UvMapping {
    float2 uv;
    float2 edges[2];

    float signed_area() { return edges[0].x * edges[1].y - edges[0].y * edges[1].x; }
};

UvMapping load_uvs(Triangle face, float2 barycentrics, bool second_set) {
    UvMapping mapping = (UvMapping)0;
    uint64_t attributes = instances[face.instance].attributes;
    [branch] if (attributes != 0) {
        float2 corners[3];
        [unroll] for (uint corner = 0; corner < 3; corner++) {
            VertexAttributes vertex = load_attributes(attributes, face.indices[corner]);
            corners[corner] = second_set ? vertex.uv1 : vertex.uv0;
        }
        mapping.uv = interpolate(corners[0], corners[1], corners[2], barycentrics);
        mapping.edges[0] = corners[1] - corners[0];
        mapping.edges[1] = corners[2] - corners[0];
    }
    return mapping;
}

// A point of a triangle, with all that looking up its material's textures needs.
struct MaterialPoint {
    Triangle face;
    float2 barycentrics;
    uint material;
    uint flags;
    float footprint_squared; // over the triangle's area
    UvMapping first_uvs;

    bool has_map(uint map) { return (flags & 1u << map) != 0; }

    UvMapping uvs_for(uint packed_map) {
        [branch] if (packed_map & MAP_SECOND_UV) return load_uvs(face, barycentrics, true);
        return first_uvs;
    }

    // White if the material has no such texture. The mip level follows a ray cone (Akenine-Moller et al. 2021).
    float4 texel(uint map) {
        [branch] if (!has_map(map)) return 1.0;
        uint packed = materials[material].maps[map].texture_and_sampler;
        UvMapping uvs = uvs_for(packed);
        float2 uv = uvs.uv;
        [branch] if (packed & MAP_TRANSFORMED) {
            float3 transform[2] = materials[material].maps[map].transform;
            uv = float2(dot(transform[0], float3(uv, 1.0)), dot(transform[1], float3(uv, 1.0)));
        }
        float level = 0.5 * log2(footprint_squared * abs(uvs.signed_area()) + 1e-30) + materials[material].maps[map].level_bias;
        SamplerState filter = samplers[NonUniformResourceIndex(packed >> 16 & 0xFF)];
        return textures[NonUniformResourceIndex(packed & 0xFFFF)].SampleLevel(filter, uv, level);
    }

    float4 base_color() {
        float4 color = materials[material].base_color * texel(MAP_BASE_COLOR);
        [branch] if (face.flags & INSTANCE_COLORS) {
            float4 corners[3];
            [unroll] for (uint corner = 0; corner < 3; corner++) {
                uint packed = load_attributes(instances[face.instance].attributes, face.indices[corner]).color;
                corners[corner] = float4(unpack_color(packed, 8), unpack_unorm(packed, 24, 8));
            }
            color *= interpolate(corners[0], corners[1], corners[2], barycentrics);
        }
        [branch] if (has_feature(FEATURE_VOLUMES) && (flags & MATERIAL_VOLUME)) {
            float3 inside = transform_point(materials[material].world_to_volume, face.at(barycentrics));
            color.rgb *= volumes[NonUniformResourceIndex(materials[material].volume)].SampleLevel(samplers[0], inside, 0).rgb;
        }
        if (flags & MATERIAL_MASKED) color.a = color.a >= materials[material].alpha_cutoff;
        if (!(flags & (MATERIAL_MASKED | MATERIAL_BLENDED))) color.a = 1.0;
        [branch] if (face.flags & INSTANCE_TINTED) color *= float4(instances[face.instance].tint, instances[face.instance].opacity);
        return saturate(color);
    }

    // What its material sends along `toward_viewer`.
    float3 emission(float3 toward_viewer) {
        [branch] if (!has_feature(FEATURE_EMITTERS) || !(flags & MATERIAL_EMITS)) return 0.0;
        bool is_facing = dot(face.area_normal, toward_viewer) > 0.0 || (flags & MATERIAL_DOUBLE_SIDED);
        return materials[material].emissive * texel(MAP_EMISSIVE).rgb * (is_facing ? frame.pre_exposure : 0.0);
    }
};

// `footprint` is the width of the ray on the surface; 0 reads the finest level.
MaterialPoint material_point(Triangle face, float2 barycentrics, float footprint) {
    MaterialPoint at;
    at.face = face;
    at.barycentrics = barycentrics;
    at.material = instances[face.instance].material;
    at.flags = materials[at.material].flags;
    at.footprint_squared = square(footprint) * rsqrt(length_squared(face.area_normal) + 1e-36);
    at.first_uvs = (UvMapping)0;
    [branch] if (at.flags & (1u << MAP_COUNT) - 1) at.first_uvs = load_uvs(face, barycentrics, false);
    return at;
}

MaterialPoint material_point(Hit hit, float footprint) {
    return material_point(load_triangle(hit.instance, hit.primitive), hit.barycentrics, footprint);
}
