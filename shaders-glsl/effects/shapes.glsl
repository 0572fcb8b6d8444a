// Noise and soft shapes that several effects use.

float saturate(float x) { return clamp(x, 0.0, 1.0); }

// 1 at 0, and falling smoothly to exactly 0 where `x_squared` reaches 1.
float bump(float x_squared) { return square(saturate(1.0 - x_squared)); }

// From 0 to 1, for a point of a lattice.
float hash(ivec2 point, uint seed) {
    uint bits = uint(point.x) * 0x9E3779B1u ^ uint(point.y) * 0x85EBCA77u ^ seed * 0xC2B2AE3Du;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
    return float(int((bits ^ bits >> 13) * 0x297A2D39u >> 8)) / 16777216.0;
}

// Smooth value noise, from 0 to 1.
float noise(vec2 point, uint seed) {
    ivec2 cell = ivec2(floor(point));
    vec2 blend = smoothstep(0.0, 1.0, fract(point));
    return mix(mix(hash(cell, seed), hash(cell + ivec2(1, 0), seed), blend.x),
               mix(hash(cell + ivec2(0, 1), seed), hash(cell + 1, seed), blend.x), blend.y);
}

// Three octaves of it, each turned so that the lattice does not show.
float clouds(vec2 point, uint seed) {
    const mat2 OCTAVE = mat2(1.7, 1.2, -1.2, 1.7);
    return 0.54 * noise(point, seed) + 0.3 * noise(OCTAVE * point, seed + 1) + 0.16 * noise(OCTAVE * OCTAVE * point, seed + 2);
}
