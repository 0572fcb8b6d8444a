// Glows as the GPU holds them. The build script mirrors these declarations in Rust.

static const uint GLOW_TILE = 32;
// A halo ends at this many radii.
static const float HALO_REACH = 6.0;
// An arc strays by at most this share of its length.
static const float ARC_STRAY = 0.2;

static const uint GLOW_BEAM = 0; // a ball too, as a head alone
static const uint GLOW_ARC = 1;
static const uint GLOW_RING = 2;
static const uint GLOW_DOME = 3;
static const uint GLOW_BUBBLE = 4;
static const uint GLOW_FLAME = 5;
static const uint GLOW_PRESSURE = 6;

struct GlowData {
    vec3 position; // a beam's tail
    uint kind;
    vec3 axis; // from a beam's tail to its head; a ring's; the way that a dome faces
    float radius;
    vec3 radiance;
    float whiteness;
    vec2 shape; // a beam's tail brightness and head radius; a ring's width and displacement; a flame's age
    uint seed;
    uint needs_smoke;
};
