#pragma once
// The one light model: every kind of light turns three random numbers into light from one direction.

#include "scene/brdf.hlsli"
#include "scene/environment.hlsli"
#include "scene/geometry.hlsli"

// Averaged over the random numbers, `illuminance` is that of the whole light on a surface facing it.
struct LightSample {
    float3 direction;
    float distance;
    float3 illuminance;
    float spread; // the tangent of the source's angular radius
    float density; // stands for this technique against a scattered ray's; FAR if no such ray can find the light
    float2 gains; // illumination and reflection
};

LightSample from_point(LightData light, float3 source, float3 position) {
    float3 offset = source - position;
    float distance_squared = max(length_squared(offset), 1e-12), inverse_distance = rsqrt(distance_squared);
    float window = saturate(1.0 - square(distance_squared * light.inverse_range_squared));
    LightSample result = {offset * inverse_distance, distance_squared * inverse_distance,
                          light.intensity * window / max(distance_squared, square(light.radius)),
                          min(light.radius * inverse_distance, 1.0), FAR, float2(light.illumination_gain, light.reflection_gain)};
    return result;
}

// A point, spot or directional light, which needs no random number.
LightSample from_punctual(LightData light, float3 position) {
    LightSample result = from_point(light, light.position, position);
    result.illuminance *= square(saturate(light.shape.y - dot(light.axis, result.direction) * light.shape.x));
    if (light.kind == LIGHT_DIRECTIONAL) {
        result.direction = light.axis;
        result.distance = FAR;
        result.illuminance = light.intensity;
        result.spread = light.radius;
    }
    return result;
}

// Equi-angular sampling (Kulla and Fajardo 2012), which cancels the inverse square however near the beam is.
LightSample from_segment(LightData light, float3 position, float3 u) {
    float reach = max(length(light.axis), 1e-9), tail_brightness = light.shape.x, head_share = light.shape.y;
    float3 along = light.axis / reach;
    float foot = dot(position - light.position, along);
    float height = max(length(light.position + along * foot - position), max(light.radius, 0.01 * (abs(foot) + reach)));
    float first = atan(-foot / height), sweep = atan((reach - foot) / height) - first;
    float offset = height * tan(first + sweep * u.x), fraction = saturate((foot + offset) / reach);
    float ramp = lerp(tail_brightness, 1.0, fraction) / (0.5 + 0.5 * tail_brightness);
    bool is_head = u.z < head_share;
    LightSample result = from_point(light, light.position + light.axis * (is_head ? 1.0 : fraction), position);
    // A beam too short to subtend an angle is a point.
    if (!is_head && sweep > 1e-4) result.illuminance *= ramp * sweep * (square(height) + square(offset)) / (height * reach);
    return result;
}

// The wrapped Cauchy distribution is proportional to the inverse square of the distance to a circle's points.
LightSample from_ring(LightData light, float3 position, float u) {
    float3 offset = position - light.position;
    float height = dot(offset, light.axis), ring_radius = light.shape.x;
    float3 level = offset - light.axis * height, outward = normalize_or(level, basis_around(light.axis)[0]);
    float lifted = square(height) + square(light.radius) + 1e-4 * square(ring_radius) + 1e-12;
    float squeeze = sqrt((square(length(level) - ring_radius) + lifted) / (square(length(level) + ring_radius) + lifted));
    float2 half_turn = on_circle(0.5 * u) * float2(1.0, squeeze);
    float norm = dot(half_turn, half_turn);
    float2 turn = float2(square(half_turn.x) - square(half_turn.y), 2.0 * half_turn.x * half_turn.y) / norm;
    LightSample result = from_point(light, light.position + (outward * turn.x + cross(light.axis, outward) * turn.y) * ring_radius, position);
    result.illuminance *= squeeze / norm;
    return result;
}

AliasEntry load_alias_entry(uint64_t table, uint row) {
    Cursor from = element<AliasEntry>(table, row);
    AliasEntry entry = {from.next<float>(), from.next<uint>(), from.next<float>(), from.next<uint>(), from.next<float3>()};
    return entry;
}

AliasEntry pick_from_table(LightData light, float u) {
    float scaled = u * float(light.table_length);
    uint row = min(uint(scaled), light.table_length - 1);
    AliasEntry entry = load_alias_entry(light.table, row);
    return load_alias_entry(light.table, scaled - float(row) < entry.threshold ? row : entry.alias);
}

// As if an instance's whole emitting area were sampled evenly, and thrice over since light samples are the better
// filtered. Any density serves if both techniques agree on it.
float emitter_density(uint instance, float distance, float cosine) {
    float area = instances[instance].emitting_area;
    return area > 0.0 ? 3.0 * square(distance) / max(area * abs(cosine), 1e-20) : 0.0;
}

// A direction spread evenly over the spherical triangle with these corners (Arvo 1995, in Peters' 2021 form).
float3 in_spherical_triangle(float3 a, float3 b, float3 c, float volume, float solid_angle, float2 u) {
    float half_area = 0.5 * u.x * solid_angle;
    float3 mirror = a * (volume * cos(half_area) - dot(a + b, c) * sin(half_area)) + c * (1.0 + dot(a, b)) * sin(half_area);
    float3 corner = normalize_or(2.0 * dot(a, mirror) * mirror - a * length_squared(mirror), a);
    float cos_far = dot(b, corner), cosine = lerp(1.0, cos_far, u.y);
    float scale = sqrt(u.y * (1.0 + cosine) / max(1.0 + cos_far, 1e-9));
    return normalize((cosine - scale * cos_far) * b + scale * corner);
}

LightSample from_triangles(LightData light, float3 position, float3 u) {
    AliasEntry entry = pick_from_table(light, u.z);
    Triangle face = load_triangle(light.instance, entry.item);
    float3 to_origin = face.origin - position;
    float3 a = normalize_or(to_origin, 0.0), b = normalize_or(to_origin + face.edges[0], 0.0), c = normalize_or(to_origin + face.edges[1], 0.0);
    float volume = abs(dot(a, cross(b, c))), spread = 1.0 + dot(a, b) + dot(a + b, c);
    // Heitz 2019: a map from the square to the triangle that keeps samples spread evenly.
    float2 barycentrics = u.y > u.x ? float2(0.5 * u.x, u.y - 0.5 * u.x) : float2(u.x - 0.5 * u.y, 0.5 * u.y);
    // A triangle that looks large is sampled by solid angle, which cancels the inverse square.
    float solid_angle = 0.0;
    [branch] if (volume > max(0.01 * spread, 1e-5)) {
        solid_angle = 2.0 * atan2(volume, spread);
        barycentrics = saturate(face.intersect(ray_from(position, in_spherical_triangle(a, b, c, volume, solid_angle, u.xy)), 0).barycentrics);
    }
    MaterialPoint at = material_point(face, barycentrics, 0.0);
    LightSample result = from_point(light, face.at(barycentrics), position);
    if (solid_angle == 0.0) solid_angle = 0.5 * abs(dot(face.area_normal, result.direction)) / square(result.distance);
    result.illuminance = at.emission(-result.direction) * solid_angle / entry.probability;
    [branch] if (has_feature(FEATURE_CUTOUTS | FEATURE_TRANSLUCENCY) && (at.flags & (MATERIAL_MASKED | MATERIAL_BLENDED))) {
        result.illuminance *= at.base_color().a;
    }
    float cosine = dot(at.face.normal(), result.direction);
    result.density = emitter_density(light.instance, result.distance, cosine);
    result.distance -= at.face.clearance() / max(abs(cosine), 0.02);
    return result;
}

// `shape` is the size of one of the panorama's texels.
LightSample from_environment(LightData light, float3 u) {
    AliasEntry entry = pick_from_table(light, u.z);
    float3 direction = panorama_direction((float2(entry.item & 0xFFFF, entry.item >> 16) + u.xy) * light.shape);
    LightSample result = {direction, FAR, entry.light * frame.environment_scale / entry.probability, 0.0, frame.bright_environment_density, 1.0, 1.0};
    return result;
}

LightSample sample_light(LightData light, float3 position, float3 u) {
    [branch] if (light.kind <= LIGHT_DIRECTIONAL) return from_punctual(light, position);
    [branch] if (has_feature(FEATURE_EMITTERS) && light.kind == LIGHT_TRIANGLES) return from_triangles(light, position, u);
    [branch] if (light.kind == LIGHT_SEGMENT) return from_segment(light, position, u);
    [branch] if (light.kind == LIGHT_RING) return from_ring(light, position, u.x);
    return from_environment(light, u);
}

// Toward a random point of the source, which gives a light with a radius its penumbra.
float3 shadow_direction(LightSample light, float2 u) {
    [branch] if (light.spread == 0.0) return light.direction;
    return normalize(mul(float3(in_disk(u) * light.spread, 1.0), basis_around(light.direction)));
}

// Light leaving a surface toward its viewer.
struct Lit {
    float3 diffuse; // still to be multiplied by the diffuse colour
    float3 specular;

    float3 total(Surface surface) { return diffuse * surface.diffuse + specular; }
};

// `scatters` says whether diffuse and specular rays leave this surface too, and so find their share of the light.
Lit unshadowed(Surface surface, LightSample light, bool2 scatters) {
    Reflectance reflected = reflectance(surface, light.direction, light.spread);
    float2 shares = float2(mis_weight(light.density, reflected.diffuse_density), mis_weight(light.density, reflected.specular_density));
    shares = select(scatters, shares, 1.0) * light.gains;
    Lit lit = {light.illuminance * reflected.diffuse * shares.x, light.illuminance * (reflected.specular * shares.y + reflected.sheen * shares.x)};
    return lit;
}

// The share of an emitter's light that belongs to a ray that was drawn with `density` and has run for `distance`.
float emitter_share(uint instance, float distance, float cosine, float density) {
    return mis_weight(density, emitter_density(instance, distance, cosine));
}
