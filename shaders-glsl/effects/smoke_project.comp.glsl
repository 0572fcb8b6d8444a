#version 460
// Takes the pressure's gradient from the velocity (Chorin 1968), then adds the blast fronts, whose expansion it would
// have undone, and this step's puffs. What the pressure has left flowing into a wall is stopped again.
#include "common.h"
#include "effects/smoke_grid.glsl"
#include "effects/tiles.glsl"

layout(scalar) readonly buffer Events { SmokeEventData all[]; } events;
layout(rgba16f) readonly uniform image2D advected;
layout(r32f) readonly uniform image2D pressure;
layout(rgba16f) writeonly uniform image2D smoke_velocity;
// The optical depths of ordinary and of lingering smoke, and their heat.
layout(rgba32f) uniform image2D smoke_amounts;

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy), west = cell - ivec2(1, 0), north = cell - ivec2(0, 1);
    vec2 velocity = imageLoad(advected, cell).xy;
    // A gradient has no curl, so this is the projected velocity's too.
    float curl = velocity.y - imageLoad(advected, clamped(west)).y - velocity.x + imageLoad(advected, clamped(north)).x;
    velocity -= PRESSURE_AT(pressure, cell) - vec2(PRESSURE_AT(pressure, west), PRESSURE_AT(pressure, north));

    vec3 added = vec3(0.0);
    bool is_wall = false;
    uvec2 list = workgroup_list(gl_WorkGroupSize.xy, SMOKE_CELLS, SMOKE_TILE);
    for (uint entry = list.x; entry < list.y; entry++) {
        SmokeEventData event = events.all[tiles.table[entry]];
        vec2 offset = cell + 0.5 - event.position, place = offset / event.radius;
        if (event.kind == SMOKE_PUFF) {
            added += event.amounts * min(bump(dot(place, place)) * 3.0 * square(clouds(place * 2.2, event.seed)), 1.0);
        } else if (event.kind == SMOKE_BLAST) {
            // An uneven front rolls up into billows.
            float reach = length(offset) + 1e-3, gust = 0.3 + 1.4 * noise(offset / reach * 3.0, event.seed);
            vec2 outward = offset / reach;
            velocity += outward * max(event.amounts.x * gust - dot(velocity, outward), 0.0) * bump(square((reach - event.radius) / event.amounts.y));
        } else if (event.kind == SMOKE_WALL) {
            velocity *= open_faces(event, cell);
            is_wall = is_wall || is_in_wall(event, cell);
        }
    }
    imageStore(smoke_velocity, cell, vec4(velocity, curl, is_wall));
    if (added != vec3(0.0)) imageStore(smoke_amounts, cell, imageLoad(smoke_amounts, cell) + vec4(added, 0.0));
}
