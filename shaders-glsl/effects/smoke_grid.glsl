// The smoke's staggered grid (Harlow and Welch 1965). A cell's velocity is that through its low face on each axis.

#include "effects/shapes.glsl"
#include "effects/smoke.h"

const int CELLS = int(SMOKE_CELLS);

// Beyond the open edges, the air moves as it does just inside them.
ivec2 clamped(ivec2 cell) { return clamp(cell, 0, CELLS - 1); }

bool is_within(ivec2 cell, int side) { return all(lessThan(uvec2(cell), uvec2(side))); }

// One image holds every level of the multigrid: the finest at the left, and the others in a column beside it.
ivec2 level_corner(int level) { return level == 0 ? ivec2(0) : ivec2(CELLS, CELLS - (CELLS >> (level - 1))); }

// The pressure is 0 on the open edges, so a cell just beyond one holds the opposite of the cell just inside.
#define LEVEL_AT(image, corner, side, cell) (imageLoad(image, (corner) + clamp(cell, 0, (side) - 1)).x * edge_sign(cell, side))
#define PRESSURE_AT(image, cell) LEVEL_AT(image, ivec2(0), CELLS, cell)

float edge_sign(ivec2 cell, int side) { return (uint(cell.x) < side) == (uint(cell.y) < side) ? 1.0 : -1.0; }
