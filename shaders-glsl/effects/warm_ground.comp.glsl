#version 460
// Cools the ground's heat by the time since the last frame, and presses this frame's warm spots into it.
// Keeping the greater of the two means that standing still warms the ground no more than passing over it.
#include "common.h"
#include "effects/shapes.glsl"
#include "effects/stamp.h"
#include "effects/tiles.glsl"

struct WarmGroundConstants {
    uint resolution;
    float kept; // the share of the heat that is left
};
layout(push_constant, scalar) uniform Push { WarmGroundConstants constants; };

layout(scalar) readonly buffer Spots { WarmSpotData all[]; } spots;
layout(rgba16f) uniform image2D ground_heat;

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, ivec2(constants.resolution)))) return;
    float heat = imageLoad(ground_heat, texel).x * constants.kept;
    uvec2 list = workgroup_list(gl_WorkGroupSize.xy, constants.resolution, STAMP_TILE);
    for (uint entry = list.x; entry < list.y; entry++) {
        WarmSpotData spot = spots.all[tiles.table[entry]];
        heat = max(heat, spot.heat * bump(square(distance(texel + 0.5, spot.center) / spot.radius)));
    }
    imageStore(ground_heat, texel, vec4(heat));
}
