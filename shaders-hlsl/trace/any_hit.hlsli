#pragma once
// What both tracers do with a triangle that may not stop a ray: a cut-out, a blended surface or glass.

#include "scene/geometry.hlsli"
#include "scene/kubelka_munk.hlsli"

bool is_cut_away(Hit hit) { return has_feature(FEATURE_CUTOUTS) && material_point(hit, 0.0).base_color().a == 0.0; }

// What a shadow ray has crossed. Triangles arrive in any order, so a solid's thickness is the sum of the distances
// at which the ray leaves it, less those at which it enters.
struct Crossings {
    float3 tint;
    float3 depths[2]; // absorption and scattering, times distance
    float3 entered[2]; // those coefficients, summed over the solids entered and not left

    float3 transmittance(float length) {
        [branch] if (!has_feature(FEATURE_TRANSLUCENCY)) return tint;
        // A ray to infinity that never leaves has met an open mesh, not a solid.
        float rest = length < FAR ? length : 0.0;
        float3 absorption = max(depths[0] + max(entered[0], 0.0) * rest, 0.0), scattering = max(depths[1] + max(entered[1], 0.0) * rest, 0.0);
        return tint * (has_feature(FEATURE_SCATTERING) ? scattering_layer(absorption, scattering).transmittance : exp(-absorption));
    }
};

// Returns whether any light is left.
bool cross_triangle(inout Crossings crossings, Hit hit, float3 direction) {
    MaterialPoint at = material_point(hit, 0.0);
    float4 color = at.base_color();
    float3 passing = 0.0;
    [branch] if (has_feature(FEATURE_TRANSLUCENCY) && (at.flags & MATERIAL_TRANSMITS)) {
        MaterialData material = materials[at.material];
        float facing = dot(at.face.normal(), direction);
        float dielectric = 1.0 - material.metallic * at.texel(MAP_METALLIC_ROUGHNESS).b;
        float reflected = material.specular * lerp(max3(material.dielectric_f0), 1.0, material.ior == 1.0 ? 0.0 : fifth_power(1.0 - abs(facing)));
        passing = color.rgb * dielectric * material.transmission * at.texel(MAP_TRANSMISSION).r * saturate(1.0 - reflected);
        if (at.flags & MATERIAL_SOLID) {
            float leaving = facing > 0.0 ? 1.0 : -1.0;
            crossings.depths[0] += material.absorption * leaving * hit.distance;
            crossings.depths[1] += material.scattering * leaving * hit.distance;
            crossings.entered[0] -= material.absorption * leaving;
            crossings.entered[1] -= material.scattering * leaving;
        }
    }
    crossings.tint *= lerp(1.0, passing, color.a);
    return max3(crossings.tint) > 0.0;
}
