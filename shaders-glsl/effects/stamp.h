// Marks for the ground as the GPU holds them, in its texels. The build script mirrors these declarations in Rust.

static const uint STAMP_TILE = 16;
// The stamped tiles are dispatched in rows of this many.
static const uint STAMP_TILES_ACROSS = 64;

static const uint STAMP_POOL = 0;
static const uint STAMP_SCORCH = 1;
static const uint STAMP_ICE = 2;
// The kinds before this lie within an ellipse, and the rest fill a rectangle.
static const uint STAMP_FIRST_OBLONG = 3;
static const uint STAMP_SPRAY = 3;
static const uint STAMP_CASING = 4;
static const uint STAMP_REMAINS = 5;
static const uint STAMP_NEW_EPOCH = 6; // multiplies all wetness by its own

struct StampData {
    vec2 center;
    vec2 direction;
    vec2 half_size;
    uint kind;
    uint seed; // for remains, their texture
    vec3 tint;
    float amount;
    float wetness; // of fresh blood at its time, where that at the epoch is 1
};

struct WarmSpotData {
    vec2 center;
    float radius;
    float heat;
};
