#version 460
// Copies the anti-aliased world, bent by pressure fronts, and adds the glows that touch each tile or show in wet ground there.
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
    uint mirrored_count; // the first glows of the table are seen in wet ground
};
layout(push_constant, scalar) uniform Push { GlowConstants constants; };

layout(scalar) readonly buffer Glows { GlowData all[]; } glows;
uniform sampler2D world;
uniform sampler2D smoke_columns;
// `glow_sights.trace.hlsl` says what these two hold.
uniform sampler2D mirrors;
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
    return Sight(constants.position + offset * constants.orthographic, normalize(direction), normalize(constants.right),
                 normalize(constants.down), surface_depth(position) * length(direction),
                 pixel_size * vec2(constants.orthographic, (1.0 - constants.orthographic) / length(direction)));
}

// A film of blood is never quite smooth.
const float MIRROR_BLUR = 0.015;

Sight mirrored(Sight sight, vec4 mirror) {
    vec3 normal = vec3(mirror.x, sqrt(1.0 - dot(mirror.xy, mirror.xy)), mirror.y);
    return Sight(sight.origin + sight.direction * sight.surface, reflect(sight.direction, normal), reflect(sight.right, normal),
                 reflect(sight.down, normal), 1.0 / max(mirror.z, 1e-4), vec2(pixel_width(sight, sight.surface), sight.pixel_width.y + MIRROR_BLUR));
}

// Premultiplied, since fire is thick enough to hide what is behind it. Blue fades first and red last, as in a black body.
vec4 fire(Sight sight, GlowData glow) {
    vec2 burning = flame(sight, glow);
    float heat = burning.x, cubed = heat * heat * heat;
    vec3 color = mix(glow.radiance, vec3(max3(glow.radiance)), glow.whiteness * cubed * cubed * cubed);
    // A young flame is clean, and an old one sooty.
    return vec4(color * square(heat) * vec3(1.0, 0.04 + 0.96 * cubed, cubed * cubed), min(0.55 + glow.shape.x, 0.9)) * burning.y;
}

vec3 radiance(Sight sight, GlowData glow) {
    vec2 amounts;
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
    uvec2 list = workgroup_list(gl_WorkGroupSize.xy, constants.extent.x, GLOW_TILE);
    if (list.x < list.y) {
        Sight direct = sight_through(pixel + 0.5), reflected = direct;
        vec4 mirror = vec4(0.0);
        if (tiles.table[list.x] < constants.mirrored_count) {
            vec2 position = min((pixel + 0.5) * constants.depth_scale + constants.depth_offset + 0.5, constants.depth_extent - 0.5);
            mirror = textureLod(mirrors, position / textureSize(mirrors, 0), 0.0);
            // A mirror's edge may border on the sky, which is no place to start from.
            if (direct.surface < 1e20) reflected = mirrored(direct, mirror);
        }
        vec3 added = vec3(0.0), shift = vec3(0.0);
        vec4 flames = vec4(0.0);
        for (uint entry = list.x; entry < list.y; entry++) {
            bool is_mirrored = tiles.table[entry] < constants.mirrored_count;
            float shown = is_mirrored ? mirror.w : 1.0;
            if (shown == 0.0) continue;
            GlowData glow = glows.all[tiles.table[entry]];
            Sight sight = is_mirrored ? reflected : direct;
            if (glow.needs_smoke != 0) shown *= scattered_share(sight, glow);
            if (glow.kind == GLOW_PRESSURE) {
                shift += displacement(sight, glow);
            } else if (glow.kind == GLOW_FLAME) {
                vec4 nearer = fire(sight, glow) * shown;
                flames = nearer + flames * (1.0 - nearer.a);
            } else {
                added += radiance(sight, glow) * shown;
            }
        }
        if (shift != vec3(0.0)) {
            vec2 source = pixel + 0.5 - vec2(dot(shift, direct.right), dot(shift, direct.down));
            color = textureLod(world, clamp(source, vec2(0.5), constants.extent - 0.5) / textureSize(world, 0), 0.0).rgb;
        }
        color = min(color * (1.0 - flames.a) + flames.rgb + added, 65000.0);
    }
    imageStore(glowing_world, ivec2(pixel), vec4(color, 1.0));
}
