// The smoke solver's shared declarations. Lengths are in cells and times in steps. The build script mirrors them in Rust.

static const uint SMOKE_CELLS = 320;
static const uint SMOKE_TILE = 16;
// The pressure's coarsest grid is halved this many times, to 10 cells across.
static const uint PRESSURE_COARSEST = 5;
// On each level. It is odd, since sweeps take turns at two copies and the last must write the first.
static const uint PRESSURE_SWEEPS = 3;

static const uint SMOKE_PUFF = 0;
static const uint SMOKE_DRAUGHT = 1;
static const uint SMOKE_BLAST = 2;
static const uint SMOKE_WALL = 3;

struct SmokeEventData {
    vec2 position;
    vec2 span; // a draught's or a wall's, from one end to the other
    uint kind;
    uint seed;
    float radius;
    vec3 amounts; // a puff's, as `smoke_amounts` holds them; a draught's velocity and grip; a blast's speed and width
};
