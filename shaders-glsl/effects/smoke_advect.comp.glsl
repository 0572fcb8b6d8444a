#version 460
// Carries the velocity along itself (Stam 1999), gives back the swirl that this smooths away (Fedkiw, Stam and Jensen
// 2001), and lets jets, wakes and bodies drag it. Walls stop it, and the pressure then turns the flow around them.
#include "common.h"
#include "effects/smoke_grid.glsl"
#include "effects/tiles.glsl"

struct SmokeAdvectConstants {
    vec2 breeze;
};
layout(push_constant, scalar) uniform Push { SmokeAdvectConstants constants; };

layout(scalar) readonly buffer Events { SmokeEventData all[]; } events;
// The velocity, its curl, and 1 inside a wall.
uniform sampler2D smoke_velocity;
layout(rgba16f) writeonly uniform image2D advected;

layout(local_size_x = 8, local_size_y = 8) in;

const float CONFINEMENT = 0.2;
const float DAMPING = 0.009;
// Far more than transport can follow, and far less than a half float can hold.
const float FASTEST = 4.0;

vec3 flow(ivec2 cell) { return texelFetch(smoke_velocity, clamped(cell), 0).xyz; }

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    vec3 own = flow(cell), west = flow(cell - ivec2(1, 0)), east = flow(cell + ivec2(1, 0)), north = flow(cell - ivec2(0, 1)), south = flow(cell + ivec2(0, 1));
    vec2 at_x_face = vec2(own.x, 0.5 * (west.y + south.y)), at_y_face = vec2(0.5 * (north.x + east.x), own.y);
    vec2 velocity = vec2(textureLod(smoke_velocity, (cell + 0.5 - at_x_face) / CELLS, 0.0).x, textureLod(smoke_velocity, (cell + 0.5 - at_y_face) / CELLS, 0.0).y);

    vec2 toward_vortex = vec2(abs(east.z) - abs(west.z), abs(south.z) - abs(north.z));
    velocity += CONFINEMENT * own.z * vec2(toward_vortex.y, -toward_vortex.x) / (length(toward_vortex) + 0.004);
    velocity = mix(velocity, constants.breeze, DAMPING);

    uvec2 list = workgroup_list(gl_WorkGroupSize.xy, SMOKE_CELLS, SMOKE_TILE);
    for (uint entry = list.x; entry < list.y; entry++) {
        SmokeEventData event = events.all[tiles.table[entry]];
        if (event.kind == SMOKE_DRAUGHT) velocity = mix(velocity, event.amounts.xy, event.amounts.z * bump(reach_squared(event, cell + 0.25)));
        else if (event.kind == SMOKE_WALL) velocity *= open_faces(event, cell);
    }
    imageStore(advected, cell, vec4(clamp(velocity, -FASTEST, FASTEST), 0.0, 0.0));
}
