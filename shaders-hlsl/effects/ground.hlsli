#pragma once
// Turns the ground's planes into a surface. Blood darkens it by Beer and Lambert's law, and is its coat while wet.

#include "effects/heat.hlsli"
#include "effects/inputs.hlsli"
#include "scene/brdf.hlsli"

// The metres that a height of 1 stands for, and those by which a full pool's edge seems to bulge.
static const float RELIEF = 0.3;
static const float MENISCUS = 0.01;
// From this volume, liquid drowns the relief under it.
static const float FULL_VOLUME = 0.5;
// What weathering leaves of a solid mark, and what blood that has soaked in leaves of the ground's colour.
static const float STAIN = 0.25;
static const float3 SOAKED = float3(0.66, 0.47, 0.42);
static const float3 BLOOD_ABSORPTION = float3(0.7, 6.0, 6.5);

struct GroundMarks {
    float2 uv;
    float4 film;

    bool is_inside() { return all(abs(uv - 0.5) < 0.5); }
    float volume() { return film.x; }
    float height() { return film.z; }
    // Volume fills up as a screen blend does, which this undoes.
    float blood_depth() { return -log(1.0 - 0.99 * min(film.x, 1.0)); }
    float freshness() { return saturate(film.y * effects.freshness_scale / max(film.x, 1e-4)); }
};

GroundMarks ground_marks(float3 position) {
    GroundMarks marks = {(position.xz - effects.ground_corner) / effects.ground_size, 0.0.xxxx};
    [branch] if (marks.is_inside()) marks.film = filtered(ground_film, marks.uv);
    return marks;
}

// All that is not blood: the premultiplied colour, what shows of each material, and how much of the relief stands.
struct Solids {
    float4 color;
    float4 cover;
    float standing;
};

// From 0 for a mark under 25 s old, to 1 for one that is over two minutes.
float weathering(float freshness) { return effects.does_ground_weather ? fading(0.25, 0.75, sqrt(freshness)) : 0.0; }

Solids ground_solids(GroundMarks marks) {
    float4 color = filtered(ground_color, marks.uv), cover = filtered(ground_cover, marks.uv);
    float opacity = max(color.a, 1e-3), freshness = saturate(marks.film.w * effects.freshness_scale / opacity);
    // A plate melts from its thin edge inward, and uncovers any blood under it.
    float melted = effects.does_ground_weather ? cover.w * fading(0.0, 0.12, freshness - MELTED - 0.25 * fading(0.0, 0.08, marks.height())) : 0.0;
    float kept = lerp(1.0, STAIN, weathering(freshness)), left = saturate(1.0 - melted / opacity) * kept;
    Solids solids = {float4(color.rgb * color.rgb, color.a) * left, float4(cover.x + melted * saturate(8.0 * marks.volume()), cover.yz * kept, cover.w - melted), left};
    return solids;
}

// Fresh blood has a rich red body, even where it is too deep to see through. Dried, it is nearly brown.
float3 under_blood(float3 substrate, float depth, float freshness) {
    float3 body = lerp(float3(0.05, 0.009, 0.006), float3(0.16, 0.003, 0.004), freshness);
    float3 film = 0.7 * substrate * exp(-BLOOD_ABSORPTION * (0.2 + depth)) + body * (1.0 - exp(-2.0 * depth)) * lerp(1.0, 0.55, saturate(depth / 3.0));
    return lerp(film, substrate * lerp(1.0, SOAKED, saturate(0.4 + 0.3 * depth)), weathering(freshness));
}

// Returns whether the surface has changed.
bool add_ground_marks(float3 smooth_normal, inout Surface surface, inout float3 glow) {
    GroundMarks marks = ground_marks(surface.position);
    [branch] if (effects.is_ground_warm && marks.is_inside()) glow += thermal_radiance(filtered(ground_heat, marks.uv).x);
    [branch] if (marks.volume() + marks.height() == 0.0) return false;

    Solids solids = ground_solids(marks);
    float4 color = solids.color, cover = solids.cover;
    float blood = cover.x, brass = cover.z, ice = cover.w, step = 0.75 * effects.ground_texel;
    float2 across = float2(step / effects.ground_size, 0.0);
    float4 east = filtered(ground_film, marks.uv + across), south = filtered(ground_film, marks.uv + across.yx);
    float3 relief = (float3(east.z, marks.height(), south.z) - marks.height()) * solids.standing * RELIEF / step;
    // A pool is level inside, however many spills it is made of.
    float3 fullness = smoothstep(0.0, FULL_VOLUME, float3(east.x, marks.volume(), south.x)), meniscus = (fullness - fullness.y) * MENISCUS / step;

    // Blood changes neither this normal nor its relief.
    float3 solid_normal = normalize(lerp(surface.normal, smooth_normal, color.a * saturate(10.0 * marks.height())) - relief);
    float depth = marks.blood_depth(), freshness = marks.freshness(), level = fullness.y * smoothstep(-0.1, 0.7, freshness);
    float3 liquid_normal = normalize(lerp(solid_normal, smooth_normal, 0.975 * level) - meniscus);

    float3 substrate = surface.diffuse * (1.0 - color.a) + color.rgb;
    surface.diffuse = lerp(substrate * (1.0 - 0.5 * brass), under_blood(substrate, depth, freshness), blood);
    surface.roughness = saturate(lerp(surface.roughness, 1.0, color.a) - 0.65 * (0.5 * cover.y + brass + ice));
    surface.normal = solid_normal;
    surface.coat = saturate(blood * smoothstep(0.0, 0.5, freshness) + ice);
    surface.coat_normal = normalize(lerp(liquid_normal, solid_normal, ice));
    surface.coat_roughness = lerp(lerp(0.4, 0.08, level), 0.08, ice);
    // Under a liquid, the solid has no surface of its own to reflect from.
    surface.f0 = lerp(surface.f0 * (1.0 - surface.coat), substrate, 0.5 * brass);
    surface.f90 *= 1.0 - surface.coat;
    return true;
}
