// How bright each kind of glow is along a line of sight.

#include "effects/glow.h"
#include "effects/shapes.glsl"

// The distances to the first surface on the two sides of any edge in a pixel.
struct Surfaces {
    float near;
    float far;
    float cover; // the share of the pixel that the near one takes
};

// A pixel's line of sight.
struct Sight {
    vec3 origin;
    vec3 direction; // of unit length
    vec3 right; // the picture's axes, as they appear along it
    vec3 down;
    Surfaces surfaces;
    vec2 pixel_width; // at the origin, and its growth with each metre
};

float pixel_width(Sight sight, float distance) { return sight.pixel_width.x + sight.pixel_width.y * abs(distance); }

// The share of a soft body at a distance that lies between the eye and the first surface.
float unhidden(Sight sight, float distance, float softness) {
    vec2 shares = smoothstep(-softness, softness, min(vec2(sight.surfaces.far, sight.surfaces.near) - distance, distance));
    return mix(shares.x, shares.y, sight.surfaces.cover);
}

// The part of an offset that is across the line of sight.
vec3 across(Sight sight, vec3 offset) { return offset - sight.direction * dot(offset, sight.direction); }

// A Gaussian core in a wide halo, and the core's white heart. `dimensions` is 1 for a line and 2 for a point.
// Widening it to a pixel keeps its sum, so a thin streak dims instead of breaking up.
vec2 core_and_halo(Sight sight, float miss_squared, float distance, float radius, float dimensions) {
    float widened = square(radius) + square(0.75 * pixel_width(sight, distance)) + 1e-12, spread = miss_squared / widened;
    float core = exp(-spread), halo = 0.2 * bump(spread / square(HALO_REACH)) / (1.0 + 0.7 * spread);
    float kept = radius * inversesqrt(widened);
    return vec2(0.8 * core + halo, core * core * core) * mix(kept, kept * kept, dimensions - 1.0) * unhidden(sight, distance, 2.0 * sqrt(widened));
}

// How far along a glow's axis it comes nearest to the line of sight, from 0 to 1.
float nearest_share(Sight sight, GlowData glow) {
    vec3 axis = across(sight, glow.axis);
    return saturate(dot(sight.origin - glow.position, axis) / max(dot(axis, axis), 1e-12));
}

vec2 glowing_point(Sight sight, vec3 point, float radius, float dimensions) {
    vec3 miss = across(sight, point - sight.origin);
    return core_and_halo(sight, dot(miss, miss), dot(point - sight.origin, sight.direction), radius, dimensions);
}

vec2 beam(Sight sight, GlowData glow) {
    float share = nearest_share(sight, glow), ramp = mix(glow.shape.x, 1.0, share);
    vec2 body = glowing_point(sight, glow.position + glow.axis * share, glow.radius, 1.0) * vec2(ramp, ramp * ramp);
    return body + glowing_point(sight, glow.position + glow.axis, glow.shape.y, 2.0);
}

// A line from -1 to 1 with a corner at every whole number, and its slope.
vec2 zigzag(float x, uint seed) {
    float before = hash(ivec2(floor(x), 0), seed), after = hash(ivec2(floor(x) + 1.0, 0), seed);
    return 2.0 * vec2(mix(before, after, fract(x)) - 0.5, after - before);
}

// Two strands, each pinned at both ends, the second of them thin.
vec2 arc(Sight sight, GlowData glow) {
    float share = nearest_share(sight, glow), span = length(glow.axis) + 1e-6;
    vec3 side = cross(glow.axis, sight.direction);
    side *= inversesqrt(dot(side, side) + 1e-12);
    vec3 offset = glow.position + glow.axis * share - sight.origin, miss = across(sight, offset);
    float sideways = dot(miss, side), beyond_squared = max(dot(miss, miss) - square(sideways), 0.0);
    float slack = ARC_STRAY * min(5.0 * share * (1.0 - share), 1.0);
    vec2 sum = vec2(0.0);
    for (uint strand = 0; strand < 2; strand++) {
        uint seed = glow.seed * 4 + strand * 2;
        vec2 stray = slack * (zigzag(share * 4.0, seed) * vec2(0.7, 2.8) + zigzag(share * 13.0, seed + 1) * vec2(0.25, 3.25));
        // Only the core follows the slope, whose corners would cut the halo into facets.
        float gap = square(sideways + stray.x * span), steepness = square(stray.y) * bump(gap / square(3.0 * glow.radius + 1e-6));
        sum += core_and_halo(sight, gap / (1.0 + steepness) + beyond_squared, dot(offset, sight.direction), glow.radius / (1.0 + strand), 1.0) / (1.0 + strand);
    }
    return sum;
}

// Where the line of sight crosses a ring's plane, from the ring's centre, and the distance to there.
vec4 crossing(Sight sight, GlowData glow) {
    float slope = dot(sight.direction, glow.axis);
    float distance = dot(glow.position - sight.origin, glow.axis) / (abs(slope) < 1e-6 ? 1e-6 : slope);
    return vec4(sight.origin + sight.direction * distance - glow.position, distance);
}

vec2 ring(Sight sight, GlowData glow) {
    vec4 crossed = crossing(sight, glow);
    float width = glow.shape.x + 1e-6, inward = glow.radius - length(crossed.xyz), edge = 0.08 * width + pixel_width(sight, crossed.w);
    float rim = bump(square(inward / edge - 1.0) / 2.0) * 0.08 * width / edge, body = saturate(1.0 - inward / width);
    return vec2(0.6 * rim + 0.4 * body * body * body * smoothstep(0.0, edge, inward), rim * rim) * unhidden(sight, crossed.w, 0.5 * width);
}

// Where the line of sight passes a glow's centre, in its radii, and how much of a ball there shows.
vec4 passing(Sight sight, GlowData glow) {
    vec3 offset = glow.position - sight.origin;
    float radius = glow.radius + 1e-6;
    return vec4(-across(sight, offset) / radius, unhidden(sight, dot(offset, sight.direction) - 0.4 * radius, 0.6 * radius));
}

// The edge of a ball whose outline is `inward` radii away, never thinner than a pixel.
float outline(Sight sight, GlowData glow, float inward, float thickness) {
    float widened = thickness + pixel_width(sight, distance(glow.position, sight.origin)) / (glow.radius + 1e-6);
    return bump(square(inward / widened - 1.0)) * thickness / widened;
}

vec2 dome(Sight sight, GlowData glow) {
    vec4 passed = passing(sight, glow);
    float reach = length(passed.xyz), ahead = dot(passed.xyz, glow.axis) / (length(across(sight, glow.axis)) + 1e-3);
    float front = square(saturate(ahead)), edge = outline(sight, glow, 1.0 - reach, 0.1);
    float body = fading(0.85, 1.0, reach) * square(reach) * smoothstep(-0.3, 1.0, ahead);
    return vec2(edge * front + 0.2 * body * body, square(edge * front)) * passed.w;
}

vec2 bubble(Sight sight, GlowData glow) {
    vec4 passed = passing(sight, glow);
    float reach = length(passed.xyz), edge = outline(sight, glow, 1.0 - reach, 0.03);
    float wall = fading(0.96, 1.0, reach) * (0.02 + 0.4 * square(square(square(min(reach, 1.0)))));
    return vec2(0.7 * edge + wall, edge * edge) * passed.w;
}

// The temperature, from 0 to 1, and the opacity of a ball whose skin is pushed about by noise, which eats into it with age.
vec2 flame(Sight sight, GlowData glow) {
    vec4 passed = passing(sight, glow);
    vec2 place = vec2(dot(passed.xyz, sight.right), dot(passed.xyz, sight.down));
    float age = glow.shape.x, inside = 1.0 - dot(place, place);
    if (inside <= 0.0) return vec2(0.0);
    // A small flame is laminar: its billows are few, and shallow.
    float calm = exp(-1.5 * glow.radius);
    // The noise is wrapped on the ball, and rolls up over it.
    vec2 skin = place * (1.0 - 0.6 * calm) * (1.5 + 0.9 / (0.6 + sqrt(inside))) + vec2(0.0, 2.5 * age);
    skin += 0.5 * vec2(noise(skin - 2.0 * age, glow.seed), noise(skin + 2.0 * age, glow.seed + 1));
    // Creases between rounded billows hold the soot. Billows smaller than a few pixels are left out.
    float pixels = glow.radius / pixel_width(sight, distance(glow.position, sight.origin)), soot = 0.42, weight = 0.5 - 0.3 * calm;
    for (uint octave = 0; octave < 4 && pixels > 5.0; octave++) {
        soot += weight * (0.36 - abs(2.0 * noise(skin, glow.seed + 2 + octave) - 1.0)) * saturate(pixels / 5.0 - 1.0);
        skin = mat2(1.7, 1.3, -1.3, 1.7) * skin;
        pixels /= 2.14;
        weight *= 0.62;
    }
    float fuel = inside * (1.3 - 0.6 * age) - soot * (0.9 + 0.6 * age);
    // A large flame starves of air, and its creases and its rim go dark.
    float starved = (1.0 - calm) * min(3.0 * age, 1.0) * (0.9 * max(soot - 0.4, 0.0) + 0.22 * (1.0 - inside));
    float heat = saturate(0.92 + 0.42 * fuel - (0.45 + 0.9 * age) * soot - 0.2 * age - starved);
    return vec2(heat, smoothstep(-0.1, 0.4 + 0.5 * calm, fuel) * saturate(5.0 * inside) * (1.0 - age * age * age) * passed.w);
}

// How far a pressure front seems to move what is behind it: outward ahead of its radius, and inward behind.
vec3 displacement(Sight sight, GlowData glow) {
    vec4 crossed = crossing(sight, glow);
    float reach = length(crossed.xyz) + 1e-6, phase = (reach - glow.radius) / (glow.shape.x + 1e-6);
    return crossed.xyz / reach * 3.49 * phase * bump(phase * phase) * glow.shape.y * unhidden(sight, crossed.w, 2.0 * glow.shape.x + 1e-6)
        / pixel_width(sight, crossed.w);
}
