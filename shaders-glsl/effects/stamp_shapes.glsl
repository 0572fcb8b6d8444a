// What each kind of stamp leaves on a texel. `place` runs from -1 to 1 over the stamp, with X along its direction.

#include "effects/shapes.glsl"
#include "effects/stamp.h"

layout(set = 1, binding = 0) uniform texture2D textures[];
layout(set = 1, binding = 2) uniform sampler samplers[1];

// Anything but blood.
struct Layer {
    float opacity;
    vec3 color;
    vec4 cover; // what it counts as: blood, remains, brass, ice
    float height;
};

// How far inside a ragged outline a place is: 0 on it, and about 1 in the middle.
float ragged(vec2 place, float roughness, uint seed) {
    return 1.0 - (length(place) + roughness * (clouds(place * 2.3, seed) + 0.07 * noise(place * 17.0, seed))) * (1.0 + 0.1 * roughness);
}

// The depth of drops, one to a cell at most, where `chance` says how many cells have one and how large.
float drops(vec2 cells, float chance, uint seed) {
    ivec2 cell = ivec2(floor(cells));
    float size = 0.46 * sqrt(saturate(1.0 - hash(cell, seed) / max(chance, 1e-3)));
    vec2 offset = fract(cells) - 0.5 - (vec2(hash(cell, seed + 1), hash(cell, seed + 2)) - 0.5) * (1.0 - 2.0 * size);
    return saturate(1.0 - dot(offset, offset) / max(size * size, 1e-6));
}

// Blood's depth, from 0 to 1.
float pool(vec2 place, StampData stamp) {
    float inside = ragged(place, 0.7, stamp.seed);
    float flung = drops(place * 5.0, 0.5 * bump(dot(place, place)), stamp.seed + 3);
    // However wide a pool is, its edge is steep.
    float edge = saturate(inside * stamp.half_size.y / 3.0);
    return max(edge * (0.6 + 0.4 * smoothstep(0.0, 0.3, inside)), 0.6 * sqrt(flung));
}

// A fan from the stamp's back end, in which drops are drawn out along their flight and thin out with it.
float spray(vec2 place, StampData stamp) {
    float flown = 0.5 + 0.5 * place.x, aside = place.y / (0.25 + 0.75 * flown);
    float chance = bump(aside * aside) * saturate(1.0 - flown) * smoothstep(0.0, 0.1, flown);
    float streaks = drops(vec2(flown * 4.0, aside * 2.6), 1.3 * chance, stamp.seed);
    float mist = drops(vec2(flown * 9.0, place.y * 5.0), chance, stamp.seed + 3);
    return max(streaks, 0.6 * mist);
}

Layer scorch(vec2 place, StampData stamp) {
    float rays = noise(normalize(place + 1e-6) * 5.0, stamp.seed), grain = clouds(place * 6.0, stamp.seed + 1);
    float soot = fading(0.25, 1.0, length(place) * (1.0 + 0.45 * rays + 0.3 * grain));
    return Layer(0.96 * soot, vec3(0.014, 0.012, 0.011) * (0.4 + 1.6 * grain), vec4(0.0), 0.02 + 0.06 * grain);
}

Layer casing(vec2 place, StampData stamp) {
    vec2 edges = clamp((1.0 - abs(place)) * stamp.half_size + 0.5, 0.0, 1.0);
    return Layer(edges.x * edges.y, vec3(0.85, 0.55, 0.16), vec4(0, 0, 1, 0), 0.08);
}

// A convex plate: the nearest of a few straight edges.
Layer ice(vec2 place, StampData stamp) {
    float inside = 1.0 - length(place);
    for (int edge = 0; edge < 5; edge++) {
        float angle = 1.2566 * (edge + 0.8 * hash(ivec2(edge, 0), stamp.seed));
        inside = min(inside, 0.45 + 0.4 * hash(ivec2(edge, 1), stamp.seed) - dot(place, vec2(cos(angle), sin(angle))));
    }
    float frost = max(fading(0.0, 0.2, inside), smoothstep(0.55, 0.8, clouds(place * 3.0, stamp.seed)));
    return Layer(saturate(inside * min(stamp.half_size.x, stamp.half_size.y)), mix(vec3(0.1, 0.2, 0.3), vec3(0.42, 0.56, 0.68), frost),
                 vec4(0, 0, 0, 1), 0.07 * smoothstep(0.0, 0.25, inside));
}

Layer remains(vec2 place, StampData stamp) {
    vec4 texel = textureLod(nonuniformEXT(sampler2D(textures[stamp.seed], samplers[0])), 0.5 + 0.5 * place, 0.0);
    bool is_inside = all(lessThan(abs(place), vec2(1.0)));
    return Layer(is_inside ? smoothstep(0.0, 0.1, texel.a) : 0.0, min(texel.rgb * stamp.tint, 1.0), vec4(0, 1, 0, 0), texel.a);
}
