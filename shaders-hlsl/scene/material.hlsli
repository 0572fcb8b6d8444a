#pragma once
// The one material function. Primary hits, reflections, refractions and bounces all go through it.

#include "effects/flesh.hlsli"
#include "effects/ground.hlsli"
#include "scene/brdf.hlsli"
#include "scene/geometry.hlsli"

// All that there is to know of a point that a ray has met.
struct Shading {
    Surface surface;
    float3 emission; // of its material, which is also sampled as a light
    float3 glow; // which only the eye sees
    float alpha;
    uint material;
    uint flags;
    bool is_front;
    bool is_flat;
};

// Rows: the tangent, the bitangent and the smooth normal, out of the front of the triangle.
float3x3 tangent_frame(MaterialPoint at, float3 normal, uint map) {
    float3 tangent, bitangent;
    [branch] if (at.face.flags & INSTANCE_TANGENTS) {
        Vertex corners[3] = at.face.corners;
        float3 local = interpolate(unpack_direction(corners[0].tangent, 15), unpack_direction(corners[1].tangent, 15),
                                   unpack_direction(corners[2].tangent, 15), at.barycentrics);
        tangent = transform_vector(instances[at.face.instance].to_world, local);
        bool is_reversed = (corners[0].tangent >> 31 != 0) != ((at.face.flags & INSTANCE_MIRRORED) != 0);
        bitangent = cross(normal, tangent) * (is_reversed ? -1.0 : 1.0);
    } else {
        UvMapping uvs = at.uvs_for(materials[at.material].maps[map].texture_and_sampler);
        float handedness = uvs.signed_area() < 0.0 ? -1.0 : 1.0;
        tangent = (at.face.edges[0] * uvs.edges[1].y - at.face.edges[1] * uvs.edges[0].y) * handedness;
        // glTF's V runs down the image, and a normal map's green up it.
        bitangent = (at.face.edges[0] * uvs.edges[1].x - at.face.edges[1] * uvs.edges[0].x) * handedness;
    }
    tangent = normalize_or(tangent - normal * dot(normal, tangent), basis_around(normal)[0]);
    float3 square_bitangent = cross(normal, tangent);
    return float3x3(tangent, dot(square_bitangent, bitangent) < 0.0 ? -square_bitangent : square_bitangent, normal);
}

float3 mapped_normal(MaterialPoint at, float3 normal, uint map, float scale) {
    float3 local = at.texel(map).xyz * 2.0 - 1.0;
    return normalize_or(mul(float3(local.xy * scale, local.z), tangent_frame(at, normal, map)), normal);
}

// A smooth or mapped normal can face away from the viewer. This tips it just far enough back.
float3 facing_viewer(float3 normal, float3 toward_viewer) {
    return normalize_or(normal + toward_viewer * max(0.02 - dot(normal, toward_viewer), 0.0), toward_viewer);
}

// The reflectance of a thin film over a base, from the Airy sum at three wavelengths a channel.
float3 film_reflectance(float3 base_f0, float film_ior, float thickness, float cos_view) {
    float cos_film = sqrt(saturate(1.0 - (1.0 - square(cos_view)) / square(film_ior)));
    float3 root = sqrt(min(base_f0, 0.99));
    float3 base_ior = (1.0 + root) / (1.0 - root);
    float top = -sqrt(schlick(square((film_ior - 1.0) / (film_ior + 1.0)), 1.0, cos_view).x);
    float3 contrast = (film_ior - base_ior) / (film_ior + base_ior);
    float3 bottom = sign(contrast) * sqrt(schlick(contrast * contrast, 1.0, cos_film));
    float3 sum = 0.0;
    [unroll] for (int shift = -1; shift <= 1; shift++) {
        float3 beat = 2.0 * top * bottom * cos(4.0 * PI * film_ior * thickness * cos_film / (float3(612.0, 545.0, 455.0) + 20.0 * shift));
        sum += (top * top + bottom * bottom + beat) / max(1.0 + top * top * bottom * bottom + beat, 1e-5);
    }
    return saturate(sum / 3.0);
}

void add_extra_lobes(MaterialPoint at, float3 smooth_normal, float side, inout Surface surface) {
    MaterialData material = materials[at.material];
    surface.coat = material.coat * at.texel(MAP_COAT).r;
    surface.coat_roughness = material.coat_roughness * at.texel(MAP_COAT_ROUGHNESS).g;
    float3 coat_normal = smooth_normal;
    [branch] if (at.has_map(MAP_COAT_NORMAL)) coat_normal = mapped_normal(at, smooth_normal, MAP_COAT_NORMAL, material.coat_normal_scale);
    surface.coat_normal = facing_viewer(coat_normal * side, surface.toward_viewer);
    surface.sheen = material.sheen_color * at.texel(MAP_SHEEN_COLOR).rgb;
    surface.sheen_roughness = material.sheen_roughness * at.texel(MAP_SHEEN_ROUGHNESS).a;
    [branch] if (material.anisotropy > 0.0) {
        float3 stretch = at.has_map(MAP_ANISOTROPY) ? at.texel(MAP_ANISOTROPY).rgb : float3(1.0, 0.5, 1.0);
        float2 from = stretch.xy * 2.0 - 1.0, turn = material.anisotropy_direction;
        float3 local = float3(turn.x * from.x - turn.y * from.y, turn.y * from.x + turn.x * from.y, 0.0);
        surface.tangent = normalize_or(mul(local, tangent_frame(at, smooth_normal, MAP_NORMAL)), float3(1, 0, 0));
        surface.anisotropy = material.anisotropy * stretch.z;
    }
    [branch] if (material.iridescence > 0.0) {
        float thickness = lerp(material.film_thickness.x, material.film_thickness.y, at.texel(MAP_FILM_THICKNESS).g);
        float3 film = film_reflectance(surface.f0, material.film_ior, thickness, surface.cos_view());
        // The F0 that gives the film's colour at this angle, so nothing after this knows of films.
        float grazing = min(fifth_power(1.0 - surface.cos_view()), 0.99);
        float3 f0 = lerp(surface.f0, saturate((film - surface.f90 * grazing) / (1.0 - grazing)), material.iridescence * at.texel(MAP_IRIDESCENCE).r * saturate(thickness / 10.0));
        surface.diffuse *= saturate(1.0 - max3(f0 - surface.f0));
        surface.f0 = f0;
    }
}

// `width` is that of the ray's cone where it arrives.
Shading shade_triangle(Triangle face, float2 barycentrics, float3 toward_viewer, float width) {
    float3 face_normal = face.normal();
    float facing = dot(face_normal, toward_viewer), side = facing < 0.0 ? -1.0 : 1.0;
    // Between the footprint's two axes; jitter averages the rest of the long one.
    MaterialPoint at = material_point(face, barycentrics, width * rsqrt(max(abs(facing), 0.02)));
    uint index = at.material;

    Shading shading = (Shading)0;
    float3 smooth_normal = face_normal;
    shading.is_flat = true;
    [branch] if (face.flags & INSTANCE_NORMALS) {
        uint3 packed = uint3(face.corners[0].normal, face.corners[1].normal, face.corners[2].normal);
        float3 local = interpolate(unpack_direction(packed.x, 16), unpack_direction(packed.y, 16), unpack_direction(packed.z, 16), barycentrics);
        smooth_normal = normalize_or(transform_normal(instances[face.instance].to_world, local), face_normal);
        smooth_normal *= dot(smooth_normal, face_normal) < 0.0 ? -1.0 : 1.0;
        shading.is_flat = all(packed.xx == packed.yz);
    }
    float3 normal = smooth_normal;
    [branch] if (at.has_map(MAP_NORMAL)) normal = mapped_normal(at, smooth_normal, MAP_NORMAL, materials[index].normal_scale);

    float4 base_color = at.base_color();
    float2 rough_metal = float2(materials[index].roughness, materials[index].metallic) * at.texel(MAP_METALLIC_ROUGHNESS).gb;
    float specular = materials[index].specular;
    float3 dielectric_f0 = materials[index].dielectric_f0;
    bool has_extra_lobes = has_feature(FEATURE_EXTRA_LOBES) && (at.flags & MATERIAL_EXTRA_LOBES);
    [branch] if (has_extra_lobes) {
        specular *= at.texel(MAP_SPECULAR).a;
        dielectric_f0 *= at.texel(MAP_SPECULAR_COLOR).rgb;
    }
    dielectric_f0 = saturate(dielectric_f0) * specular;

    Surface surface = lambertian(face.at(barycentrics), face_normal * side, face.clearance(), base_color.rgb * (1.0 - rough_metal.y));
    surface.toward_viewer = toward_viewer;
    surface.normal = facing_viewer(normal * side, toward_viewer);
    surface.roughness = rough_metal.x;
    surface.f0 = lerp(dielectric_f0, base_color.rgb, rough_metal.y);
    surface.f90 = lerp(specular, 1.0, rough_metal.y);
    [branch] if (at.has_map(MAP_OCCLUSION)) surface.occlusion = lerp(1.0, at.texel(MAP_OCCLUSION).r, materials[index].occlusion_strength);
    [branch] if (has_feature(FEATURE_TRANSLUCENCY) && (at.flags & MATERIAL_TRANSMITS)) {
        surface.transmission = surface.diffuse * materials[index].transmission * at.texel(MAP_TRANSMISSION).r;
        surface.diffuse -= surface.transmission;
        surface.is_solid = (at.flags & MATERIAL_SOLID) != 0;
        surface.eta = side > 0.0 ? 1.0 / materials[index].ior : materials[index].ior;
    }
    surface.diffuse *= 1.0 - max3(dielectric_f0);
    [branch] if (has_extra_lobes) add_extra_lobes(at, smooth_normal, side, surface);

    [branch] if (face.flags & INSTANCE_TINTED) shading.glow = instances[face.instance].glow * frame.pre_exposure;
    [branch] if (has_feature(FEATURE_GROUND) && (at.flags & MATERIAL_GROUND)) {
        [branch] if (add_ground_marks(smooth_normal * side, surface, shading.glow)) {
            surface.normal = facing_viewer(surface.normal, toward_viewer);
            surface.coat_normal = facing_viewer(surface.coat_normal, toward_viewer);
        }
    }
    [branch] if (has_feature(FEATURE_FLESH) && (at.flags & MATERIAL_WARM)) show_body_heat(at, surface, shading.glow);
    if (at.flags & MATERIAL_UNLIT) {
        shading.glow += base_color.rgb * frame.pre_exposure;
        surface.diffuse = surface.f0 = surface.f90 = 0.0;
    }
    shading.surface = surface;
    shading.emission = at.emission(toward_viewer);
    shading.alpha = has_feature(FEATURE_TRANSLUCENCY) ? base_color.a : 1.0;
    shading.material = index;
    shading.flags = at.flags;
    shading.is_front = side > 0.0;
    return shading;
}

Shading shade_hit(Hit hit, float3 direction, float width) {
    return shade_triangle(load_triangle(hit.instance, hit.primitive), hit.barycentrics, -direction, width);
}
