#version 460
// Copies the anti-aliased world, bent by pressure fronts, and adds the glows that touch each tile.
// Each glow is a closed form of the line of sight's nearest approach, so none takes more than one evaluation.
#include "common.h"
#include "effects/glow_shapes.glsl"
#include "effects/tiles.glsl"

struct GlowConstants {
    vec3 position;
    float orthographic;
    vec3 right; // these three are as in the scene's `View`, for the picture alone
    vec3 down;
    vec3 forward;
    uvec2 extent;
    vec2 depth_scale; // from the picture's pixels to the depth image's
    vec2 depth_offset;
    uvec2 depth_extent;
    vec2 smoke_corner;
    float smoke_size;
};
layout(push_constant, scalar) uniform Push { GlowConstants constants; };

layout(scalar) readonly buffer Glows { GlowData all[]; } glows;
uniform sampler2D world;
uniform sampler2D smoke_columns;
layout(r32f) readonly uniform image2D first_depths;
layout(rgba16f) writeonly uniform image2D glowing_world;

layout(local_size_x = 8, local_size_y = 8) in;

// The furthest of the four jittered depths around a pixel, which changes less from frame to frame than any one.
float surface_depth(vec2 position) {
    ivec2 first = ivec2(floor(position * constants.depth_scale + constants.depth_offset));
    float depth = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        depth = max(depth, imageLoad(first_depths, clamp(first + ivec2(corner & 1, corner >> 1), ivec2(0), ivec2(constants.depth_extent) - 1)).x);
    }
    return depth;
}

Sight sight_through(vec2 position) {
    vec2 ndc = 2.0 * position / constants.extent - 1.0;
    vec3 offset = constants.right * ndc.x + constants.down * ndc.y;
    vec3 direction = constants.forward + offset * (1.0 - constants.orthographic);
    float pixel_size = 2.0 * length(constants.down) / constants.extent.y;
    return Sight(constants.position + offset * constants.orthographic, normalize(direction), surface_depth(position) * length(direction),
                 pixel_size * vec2(constants.orthographic, (1.0 - constants.orthographic) / length(direction)));
}

vec3 radiance(Sight sight, GlowData glow) {
    vec2 amounts;
    if (glow.kind == GLOW_FLAME) {
        // Blue fades first and red last, as in a cooling black body.
        float heat = flame(sight, glow, constants.right, constants.down), squared = heat * heat;
        return glow.radiance * squared * vec3(1.0, heat, heat * squared) + glow.whiteness * max3(glow.radiance) * square(square(squared));
    }
    if (glow.kind == GLOW_BEAM) amounts = beam(sight, glow);
    else if (glow.kind == GLOW_ARC) amounts = arc(sight, glow);
    else if (glow.kind == GLOW_RING) amounts = ring(sight, glow);
    else if (glow.kind == GLOW_DOME) amounts = dome(sight, glow);
    else amounts = bubble(sight, glow);
    return glow.radiance * amounts.x + (max3(glow.radiance) - glow.radiance) * glow.whiteness * amounts.y;
}

// How much of a glow the smoke shows, where the line of sight passes it.
float scattered_share(Sight sight, GlowData glow) {
    vec3 point = glow.position + glow.axis * (glow.kind <= GLOW_ARC ? nearest_share(sight, glow) : 0.0);
    return 1.0 - exp(-textureLod(smoke_columns, (point.xz - constants.smoke_corner) / constants.smoke_size, 0.0).x);
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, constants.extent))) return;
    vec3 color = texelFetch(world, ivec2(pixel), 0).rgb;
    uvec2 list = tile_list(pixel, constants.extent.x, GLOW_TILE);
    if (list.x < list.y) {
        Sight sight = sight_through(pixel + 0.5);
        vec3 added = vec3(0.0), shift = vec3(0.0);
        for (uint entry = list.x; entry < list.y; entry++) {
            GlowData glow = glows.all[tiles.table[entry]];
            if (glow.kind == GLOW_PRESSURE) shift += displacement(sight, glow);
            else added += radiance(sight, glow) * (glow.needs_smoke != 0 ? scattered_share(sight, glow) : 1.0);
        }
        if (shift != vec3(0.0)) {
            vec2 source = pixel + 0.5 - vec2(dot(shift, normalize(constants.right)), dot(shift, normalize(constants.down)));
            color = textureLod(world, clamp(source, vec2(0.5), constants.extent - 0.5) / textureSize(world, 0), 0.0).rgb;
        }
        color = min(color + added, 65000.0);
    }
    imageStore(glowing_world, ivec2(pixel), vec4(color, 1.0));
}
