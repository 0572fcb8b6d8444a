// The smoke's staggered grid (Harlow and Welch 1965). A cell's velocity is that through its low face on each axis.

#include "effects/shapes.glsl"
#include "effects/smoke.h"

const int CELLS = int(SMOKE_CELLS);

// Beyond the open edges, the air moves as it does just inside them.
ivec2 clamped(ivec2 cell) { return clamp(cell, 0, CELLS - 1); }

bool is_within(ivec2 cell, int side) { return all(lessThan(uvec2(cell), uvec2(side))); }

// The square of the distance to an event's segment, in its radii.
float reach_squared(SmokeEventData event, vec2 point) {
    vec2 offset = point - event.position;
    offset -= event.span * saturate(dot(offset, event.span) / max(dot(event.span, event.span), 1e-6));
    return dot(offset, offset) / square(event.radius);
}

bool is_in_wall(SmokeEventData wall, ivec2 cell) { return reach_squared(wall, cell + 0.5) < 1.0; }

// 1 for each of a cell's two faces that has air on both sides.
vec2 open_faces(SmokeEventData wall, ivec2 cell) {
    return is_in_wall(wall, cell) ? vec2(0.0) : vec2(!is_in_wall(wall, cell - ivec2(1, 0)), !is_in_wall(wall, cell - ivec2(0, 1)));
}

// One image holds every level of the multigrid: the finest at the left, and the others in a column beside it.
ivec2 level_corner(int level) { return level == 0 ? ivec2(0) : ivec2(CELLS, CELLS - (CELLS >> (level - 1))); }

// The pressure is 0 on the open edges, so a cell just beyond one holds the opposite of the cell just inside.
#define LEVEL_AT(image, corner, side, cell) (imageLoad(image, (corner) + clamp(cell, 0, (side) - 1)).x * edge_sign(cell, side))
#define PRESSURE_AT(image, cell) LEVEL_AT(image, ivec2(0), CELLS, cell)

float edge_sign(ivec2 cell, int side) { return (uint(cell.x) < side) == (uint(cell.y) < side) ? 1.0 : -1.0; }
