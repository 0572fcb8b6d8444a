#pragma once
// Steps that every path shares: the solids that it is inside, cloudy solids, and choosing its next direction.

#include "lighting/next_event.hlsli"
#include "scene/material.hlsli"

// Of light that goes straight through a solid.
float3 medium_transmittance(uint material, float distance) { return exp(-(materials[material].absorption + materials[material].scattering) * distance); }

// The materials of the solids that a path has entered and not left, innermost first.
struct Media {
    uint3 inside;

    // What is left after `distance` on the way to a hit. A path that starts inside a solid learns of it on leaving.
    float3 transmittance(Shading arrival, float distance) {
        uint medium = inside.x == NO_INDEX && arrival.surface.is_solid && !arrival.is_front ? arrival.material : inside.x;
        [branch] if (!has_feature(FEATURE_TRANSLUCENCY) || medium == NO_INDEX) return 1.0;
        return medium_transmittance(medium, distance);
    }

    // Makes a solid's refraction relative to the solid around it.
    void immerse(inout Shading shading) {
        uint around = shading.is_front || inside.x != shading.material ? inside.x : inside.y;
        [branch] if (has_feature(FEATURE_TRANSLUCENCY) && shading.surface.is_solid && around != NO_INDEX) {
            float eta = shading.surface.eta * (shading.is_front ? materials[around].ior : 1.0 / materials[around].ior);
            shading.surface.f0 = min(shading.surface.f0, square((eta - 1.0) / (eta + 1.0)));
            shading.surface.eta = eta;
        }
    }

    // Call with the direction in which the path leaves a surface.
    void leave(Shading shading, float3 direction) {
        if (!shading.surface.is_solid || dot(direction, shading.surface.geometric_normal) >= 0.0) return;
        if (shading.is_front) inside = uint3(shading.material, inside.xy);
        else if (inside.x == shading.material) inside = uint3(inside.yz, NO_INDEX);
        else if (inside.y == shading.material) inside.yz = uint2(inside.z, NO_INDEX);
    }
};

Media open_air() {
    Media media = {NO_INDEX.xxx};
    return media;
}

// Splits a path into its red and blue sides at the first dispersive solid. `side` is 0 until then, and then 1 or -1.
void disperse(inout Shading shading, inout float3 throughput, inout float side, float u) {
    [branch] if (!has_feature(FEATURE_TRANSLUCENCY) || !shading.surface.is_solid) return;
    MaterialData material = materials[shading.material];
    if (material.dispersion > 0.0 && side == 0.0) {
        side = u < 0.5 ? -1.0 : 1.0;
        throughput *= float3(1.0 - side, 1.0, 1.0 + side);
    }
    float change = 1.0 + side * 0.025 * material.dispersion * (material.ior - 1.0) / material.ior;
    shading.surface.eta *= shading.is_front ? 1.0 / change : change;
}

// A cloudy solid reflects by Kubelka-Munk over its traced thickness, with any layers that touch it and whatever it
// rests on. That goes into the surface's diffuse colour. The light that it passes diffusely is returned as a matte
// surface on its far side.
Surface measure_cloudy_solid(inout Shading shading) {
    const uint MOST_LAYERS = 6;
    Surface entry = shading.surface, exit = lambertian(entry.position, entry.normal, entry.clearance, 0.0);
    [branch] if (!has_feature(FEATURE_SCATTERING) || !(shading.flags & MATERIAL_SCATTERS) || !shading.is_front) return exit;

    Ray ray = entry.ray_toward(transmit(entry, entry.normal, 0.0).direction);
    // The model's light is diffuse, so it takes the thickness across the layers and not along the ray.
    float across = abs(dot(ray.direction, entry.normal)), travelled = 0.0, backing_distance = FAR, touching = 0.0;
    float3 reflectance = 0.0, underside = 0.0, transmittance = 1.0, unscattered = 1.0, backing = 0.0;
    uint medium = shading.material;
    // The first turn finds the nearest opaque surface, which may lie exactly on a layer's far face.
    for (uint turn = 0; turn <= 2 * MOST_LAYERS; turn++) {
        Hit hit = trace_closest(ray_from(ray.at(travelled + 0.1 * touching), ray.direction), turn == 0 ? MASK_OPAQUE : MASK_TRANSLUCENT | MASK_NOT_CASTING);
        [branch] if (hit.is_miss()) {
            if (turn == 0) continue;
            break;
        }
        MaterialPoint at = material_point(hit, 0.0);
        [branch] if (turn == 0) {
            backing_distance = hit.distance;
            backing = at.base_color().rgb;
            continue;
        }
        float end = min(travelled + 0.1 * touching + hit.distance, backing_distance);
        bool is_leaving = dot(at.face.area_normal, ray.direction) > 0.0, is_cloudy = (at.flags & MATERIAL_SCATTERS) != 0;
        // Where two layers share a face, only one of the two triangles is met.
        if (is_leaving && is_cloudy) medium = at.material;
        if (medium == NO_INDEX && (end - travelled > touching || !is_cloudy)) break;
        [branch] if (medium != NO_INDEX) {
            MaterialData material = materials[medium];
            float thickness = (end - travelled) * across;
            Layer layer = scattering_layer(material.absorption * thickness, material.scattering * thickness);
            float3 echoes = 1.0 / max(1.0 - underside * layer.reflectance, 1e-4);
            // A path that saw clearly through to a second layer would count its reflection again.
            unscattered = travelled > 0.0 ? 0.0 : medium_transmittance(medium, end);
            reflectance += transmittance * transmittance * layer.reflectance * echoes;
            underside = layer.reflectance + layer.transmittance * layer.transmittance * underside * echoes;
            transmittance *= layer.transmittance * echoes;
            exit = lambertian(ray.at(end), at.face.normal() * (is_leaving ? 1.0 : -1.0), 2.0 * at.face.clearance(), 0.0);
        }
        medium = is_leaving || !is_cloudy ? NO_INDEX : at.material;
        travelled = end;
        touching = 20.0 * at.face.clearance();
        if (end == backing_distance) break;
    }
    if (backing_distance < travelled + touching) {
        // The backing's own light, seen clearly, already has the unscattered part.
        reflectance += transmittance * (transmittance / max(1.0 - underside * backing, 1e-4) - unscattered) * backing;
    } else {
        exit.diffuse = entry.transmission * max(transmittance - unscattered, 0.0);
    }
    shading.surface.diffuse += entry.transmission * reflectance;
    // Nothing is seen through a thick solid, so no path need try.
    if (max3(unscattered) < 0.002) shading.surface.transmission = 0.0;
    return exit;
}

static const uint LOBE_DIFFUSE = 0;
static const uint LOBE_SPECULAR = 1;
static const uint LOBE_TRANSMISSION = 2;

// Picks a lobe by its albedo, and samples it. `diffuse_share` of 0 leaves the diffuse lobe out.
Scatter scatter(Surface surface, float diffuse_share, float4 u, out uint lobe) {
    float3 reflected = specular_albedo(surface);
    float3 albedos = float3(max3(bounce_albedo(surface)) * diffuse_share, max3(reflected),
                            surface.transmits() ? max3(surface.transmission) * saturate(1.0 - max3(reflected)) : 0.0);
    float total = albedos.x + albedos.y + albedos.z, mark = u.w * total;
    lobe = mark < albedos.x ? LOBE_DIFFUSE : mark < albedos.x + albedos.y || !surface.transmits() ? LOBE_SPECULAR : LOBE_TRANSMISSION;
    Scatter result;
    [branch] if (lobe == LOBE_DIFFUSE) result = sample_diffuse(surface, u.xy);
    else if (lobe == LOBE_SPECULAR) result = sample_reflection(surface, u.xyz);
    else result = sample_transmission(surface, u.xyz);
    result.weight *= total / max(lobe == LOBE_DIFFUSE ? albedos.x : lobe == LOBE_SPECULAR ? albedos.y : albedos.z, 1e-9);
    if (lobe == LOBE_DIFFUSE) result.weight *= surface.occlusion;
    return result;
}

// The emission that a scattered ray finds, less the share that light sampling has taken.
float3 found_emission(Hit hit, MaterialPoint at, float3 direction, float density) {
    [branch] if (!has_feature(FEATURE_EMITTERS) || !(at.flags & MATERIAL_EMITS)) return 0.0;
    return at.emission(-direction) * emitter_share(hit.instance, hit.distance, dot(at.face.normal(), direction), density);
}
