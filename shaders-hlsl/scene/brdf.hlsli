#pragma once
// How a surface reflects light: the glTF specification's Appendix B, and its clearcoat, sheen and anisotropy.

#include "common/random.hlsli"
#include "scene/tables.hlsli"

// Keeps a perfect mirror's distribution finite.
static const float LEAST_ALPHA = 0.002;
// A smoother sheen would reflect more light than it receives.
static const float LEAST_SHEEN_ROUGHNESS = 0.2;
static const float COAT_F0 = 0.04;

// A point being shaded. Every normal is on the viewer's side.
struct Surface {
    float3 position;
    float3 toward_viewer;
    float3 normal;
    float3 geometric_normal;
    float clearance; // how far off it a ray must start
    float3 diffuse;
    float3 f0;
    float f90;
    float roughness;
    float occlusion;

    float coat;
    float coat_roughness;
    float3 coat_normal;
    float3 sheen;
    float sheen_roughness;
    float anisotropy;
    float3 tangent;

    float3 transmission; // what passes through, before Fresnel reflection takes its share
    float eta; // the index of refraction on the viewer's side over that beyond
    bool is_solid;

    float cos_view() { return max(dot(normal, toward_viewer), 1e-3); }
    float alpha() { return max(square(roughness), LEAST_ALPHA); }
    bool has_coat() { return has_feature(FEATURE_EXTRA_LOBES) && coat > 0.0; }
    bool has_sheen() { return has_feature(FEATURE_EXTRA_LOBES) && max3(sheen) > 0.0; }
    bool is_anisotropic() { return has_feature(FEATURE_EXTRA_LOBES) && anisotropy > 0.0; }
    bool transmits() { return has_feature(FEATURE_TRANSLUCENCY) && max3(transmission) > 0.0; }
    float sharpest_roughness() { return has_coat() ? min(roughness, coat_roughness) : roughness; }

    // Stepping back along the view as well keeps a point in a corner out of the neighbouring wall.
    Ray ray_toward(float3 direction) {
        float3 away = dot(direction, geometric_normal) >= 0.0 ? geometric_normal + toward_viewer : -geometric_normal;
        return ray_from(position + away * clearance, direction);
    }
};

Surface lambertian(float3 position, float3 normal, float clearance, float3 albedo) {
    Surface surface = (Surface)0;
    surface.position = position;
    surface.toward_viewer = surface.normal = surface.geometric_normal = normal;
    surface.clearance = clearance;
    surface.diffuse = albedo;
    surface.roughness = surface.occlusion = surface.eta = 1.0;
    return surface;
}

float3 schlick(float3 f0, float f90, float cosine) { return lerp(f0, f90, fifth_power(1.0 - saturate(cosine))); }

// One GGX lobe, in the frame of its tangents and normal.
struct Microfacets {
    float3x3 basis;
    float2 alpha;

    float distribution(float3 half_vector) {
        return 1.0 / (PI * alpha.x * alpha.y * square(length_squared(float3(half_vector.xy / alpha, half_vector.z))));
    }

    // Smith's 1 + 2 lambda, times the cosine.
    float masking_length(float3 direction) { return length(float3(direction.xy * alpha, direction.z)); }

    // The lobe's value times the light's cosine, without Fresnel, and the density with which `visible_normal` finds it.
    float2 evaluate(float3 toward_viewer, float3 toward_light) {
        float3 view = mul(basis, toward_viewer), light = mul(basis, toward_light);
        view.z = max(view.z, 1e-3);
        float half_density = light.z > 0.0 ? 0.5 * distribution(normalize_or(view + light, float3(0, 0, 1))) : 0.0;
        float view_length = masking_length(view);
        return half_density * float2(light.z / max(light.z * view_length + view.z * masking_length(light), 1e-9), 1.0 / (view.z + view_length));
    }

    // Dupuy and Benyoub 2023.
    float3 visible_normal(float3 toward_viewer, float2 u) {
        float3 view = mul(basis, toward_viewer);
        float3 stretched = normalize(float3(view.xy * alpha, max(view.z, 1e-3)));
        float z = (1.0 - u.y) * (1.0 + stretched.z) - stretched.z;
        float3 sum = float3(sqrt(saturate(1.0 - z * z)) * on_circle(u.x), z) + stretched;
        return mul(normalize_or(float3(sum.xy * alpha, sum.z), float3(0, 0, 1)), basis);
    }
};

// `spread` widens it by the angular radius of a light.
Microfacets base_lobe(Surface surface, float spread) {
    Microfacets lobe = {basis_around(surface.normal), surface.alpha().xx};
    [branch] if (surface.is_anisotropic()) {
        float3 bitangent = normalize_or(cross(surface.normal, surface.tangent), lobe.basis[1]);
        lobe.basis = float3x3(cross(bitangent, surface.normal), bitangent, surface.normal);
        lobe.alpha.x = lerp(lobe.alpha.x, 1.0, square(surface.anisotropy));
    }
    lobe.alpha = min(sqrt(lobe.alpha * lobe.alpha + 0.25 * square(spread)), 1.0);
    return lobe;
}

Microfacets coat_lobe(Surface surface, float spread) {
    float alpha = max(square(surface.coat_roughness), LEAST_ALPHA);
    Microfacets lobe = {basis_around(surface.coat_normal), min(length(float2(alpha, 0.5 * spread)), 1.0).xx};
    return lobe;
}

// The share of even light that a GGX lobe reflects. A fit to its integral.
float3 ggx_albedo(float3 f0, float f90, float alpha, float cosine) {
    float whole = 1.0 / (1.0 + square(alpha) * cosine * (1.528 * alpha + 2.101 / square(alpha + 0.818 * cosine)));
    float grazing = fifth_power(1.0 - cosine) / (1.0 + alpha * (8.449 + 53.09 * alpha)) + 1.471 * alpha * square(1.0 - cosine) / (1.0 + 77.84 * square(alpha));
    return f0 * whole + (f90 - f0) * clamp(grazing, 0.0, whole);
}

// The Charlie distribution with Ashikhmin's visibility (Estevez and Kulla 2017), times the light's cosine.
float sheen_lobe(Surface surface, float cos_half, float cos_light) {
    float sharpness = 1.0 / square(max(surface.sheen_roughness, LEAST_SHEEN_ROUGHNESS));
    float distribution = (2.0 + sharpness) * pow(max(1.0 - square(cos_half), 1e-6), 0.5 * sharpness) / (2.0 * PI);
    return distribution * cos_light / (4.0 * (cos_light + surface.cos_view() * (1.0 - cos_light)));
}

// A fit to that lobe's integral.
float sheen_albedo(Surface surface) {
    float roughness = max(surface.sheen_roughness, LEAST_SHEEN_ROUGHNESS), cosine = surface.cos_view();
    return saturate((1.281 - 0.715 * roughness) * exp2(-cosine * (0.681 + 1.565 / roughness + 0.225 * cosine)));
}

float coat_reflectance(Surface surface) {
    return surface.has_coat() ? surface.coat * schlick(COAT_F0, 1.0, dot(surface.coat_normal, surface.toward_viewer)).x : 0.0;
}

// What the coat and the sheen leave to the layers under them.
float base_share(Surface surface) {
    float share = 1.0 - coat_reflectance(surface);
    [branch] if (surface.has_sheen()) share *= 1.0 - max3(surface.sheen) * sheen_albedo(surface);
    return share;
}

// The colour that diffuse light is multiplied by. Sheen is broad, so under bounced light it counts as diffuse.
float3 bounce_albedo(Surface surface) {
    float3 albedo = surface.diffuse * base_share(surface);
    [branch] if (surface.has_sheen()) albedo += surface.sheen * sheen_albedo(surface) * (1.0 - coat_reflectance(surface));
    return albedo;
}

float3 specular_albedo(Surface surface) {
    return ggx_albedo(surface.f0, surface.f90, surface.alpha(), min(surface.cos_view(), 1.0)) * base_share(surface) + coat_reflectance(surface);
}

float coat_chance(Surface surface) { return surface.has_coat() ? 0.5 * surface.coat : 0.0; }

// A surface's answer to unit illuminance from one direction.
struct Reflectance {
    float diffuse; // still to be multiplied by the diffuse colour
    float3 specular;
    float3 sheen;
    float diffuse_density; // of a cosine-weighted ray
    float specular_density; // of `sample_reflection`
};

Reflectance reflectance(Surface surface, float3 toward_light, float spread) {
    Reflectance result = (Reflectance)0;
    float cos_light = dot(surface.geometric_normal, toward_light) > 0.0 ? saturate(dot(surface.normal, toward_light)) : 0.0;
    float3 half_vector = normalize_or(surface.toward_viewer + toward_light, surface.normal);
    float grazing = fifth_power(1.0 - saturate(dot(half_vector, toward_light)));
    float2 base = cos_light > 0.0 ? base_lobe(surface, spread).evaluate(surface.toward_viewer, toward_light) : 0.0;
    float share = base_share(surface);
    result.diffuse_density = cos_light / PI;
    result.diffuse = result.diffuse_density * (1.0 - surface.f90 * grazing) * share;
    result.specular = lerp(surface.f0, surface.f90, grazing) * base.x * share;
    result.specular_density = base.y;
    [branch] if (surface.has_sheen()) {
        result.sheen = surface.sheen * sheen_lobe(surface, dot(surface.normal, half_vector), cos_light) * (1.0 - coat_reflectance(surface));
    }
    [branch] if (surface.has_coat() && dot(surface.geometric_normal, toward_light) > 0.0) {
        float2 coat = coat_lobe(surface, spread).evaluate(surface.toward_viewer, toward_light);
        result.specular += coat_reflectance(surface) * coat.x;
        result.specular_density = lerp(base.y, coat.y, coat_chance(surface));
    }
    return result;
}

// A direction that a ray takes from a surface.
struct Scatter {
    float3 direction;
    float3 weight; // the reflectance over the density
    float density;
};

Scatter sample_diffuse(Surface surface, float2 u) {
    float3 direction = cosine_direction(surface.normal, u);
    Reflectance reflected = reflectance(surface, direction, 0.0);
    Scatter scatter = {direction, (surface.diffuse * reflected.diffuse + reflected.sheen) / max(reflected.diffuse_density, 1e-9), reflected.diffuse_density};
    return scatter;
}

Scatter sample_reflection(Surface surface, float3 u) {
    Microfacets lobe = base_lobe(surface, 0.0);
    if (u.z < coat_chance(surface)) lobe = coat_lobe(surface, 0.0);
    float3 direction = reflect(-surface.toward_viewer, lobe.visible_normal(surface.toward_viewer, u.xy));
    Reflectance reflected = reflectance(surface, direction, 0.0);
    Scatter scatter = {direction, reflected.specular / max(reflected.specular_density, 1e-9), reflected.specular_density};
    return scatter;
}

// The light that the specular lobe does not take at the microfacet `facet`. It passes through, except that on leaving
// a dense solid more is reflected than that lobe knows of; `u` picks between the two. The density is left at 0.
Scatter transmit(Surface surface, float3 facet, float u) {
    float cos_view = saturate(dot(facet, surface.toward_viewer));
    float passing = 1.0 - max3(schlick(surface.f0, surface.f90, cos_view));
    float3 mirrored = reflect(-surface.toward_viewer, facet);
    // A thin wall sends the reflected direction on through itself.
    Scatter scatter = {reflect(mirrored, surface.normal), surface.transmission * base_share(surface) * passing, 0.0};
    if (surface.is_solid) {
        float cos_beyond = sqrt(saturate(1.0 - square(surface.eta) * (1.0 - square(cos_view))));
        float escaping = cos_beyond > 0.0 ? 1.0 - max3(schlick(surface.f0, surface.f90, min(cos_view, cos_beyond))) : 0.0;
        float3 refracted = (surface.eta * cos_view - cos_beyond) * facet - surface.eta * surface.toward_viewer;
        scatter.direction = u * passing < escaping ? normalize(refracted) : mirrored;
    }
    return scatter;
}

Scatter sample_transmission(Surface surface, float3 u) {
    return transmit(surface, base_lobe(surface, 0.0).visible_normal(surface.toward_viewer, u.xy), u.z);
}
