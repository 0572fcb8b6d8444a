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
    vec2 smoke_corner;
    float smoke_size;
    uint mirrored_count; // the first glows of the table are seen in wet ground
};
layout(push_constant, scalar) uniform Push { GlowConstants constants; };

layout(scalar) readonly buffer Glows { GlowData all[]; } glows;
uniform sampler2D world;
uniform sampler2D smoke_columns;
// `glow_mirrors.trace.hlsl` and `glow_depths.comp.hlsl` say what these two hold.
uniform sampler2D mirrors;
layout(r32f) readonly uniform image2D nearness;
layout(rgba16f) writeonly uniform image2D glowing_world;

layout(local_size_x = 8, local_size_y = 8) in;

// An anti-aliased depth lies between the nearest and the furthest around it, by how much of the pixel each covers.
Surfaces surfaces_at(ivec2 pixel, float metres_per_depth) {
    float own = imageLoad(nearness, pixel).x, near = own, far = own;
    for (int corner = 0; corner < 4; corner++) {
        float other = imageLoad(nearness, clamp(pixel + 2 * ivec2(corner & 1, corner >> 1) - 1, ivec2(0), ivec2(constants.extent) - 1)).x;
        near = max(near, other);
        // A tile with no glow holds no depth.
        far = other > 0.0 ? min(far, other) : far;
    }
    return Surfaces(metres_per_depth / near, metres_per_depth / far, near > far ? (own - far) / (near - far) : 0.0);
}

Sight sight_through(ivec2 pixel) {
    vec2 ndc = 2.0 * (pixel + 0.5) / constants.extent - 1.0;
    vec3 offset = constants.right * ndc.x + constants.down * ndc.y;
    vec3 direction = constants.forward + offset * (1.0 - constants.orthographic);
    float pixel_size = 2.0 * length(constants.down) / constants.extent.y;
    return Sight(constants.position + offset * constants.orthographic, normalize(direction), normalize(constants.right),
                 normalize(constants.down), surfaces_at(pixel, length(direction)),
                 pixel_size * vec2(constants.orthographic, (1.0 - constants.orthographic) / length(direction)));
}

// A film of blood is never quite smooth.
const float MIRROR_BLUR = 0.015;

Sight mirrored(Sight sight, vec4 mirror) {
    vec3 normal = vec3(mirror.x, sqrt(1.0 - dot(mirror.xy, mirror.xy)), mirror.y);
    float reached = 1.0 / mix(1.0 / sight.surfaces.far, 1.0 / sight.surfaces.near, sight.surfaces.cover), blocked = 1.0 / max(mirror.z, 1e-4);
    return Sight(sight.origin + sight.direction * reached, reflect(sight.direction, normal), reflect(sight.right, normal),
                 reflect(sight.down, normal), Surfaces(blocked, blocked, 0.0), vec2(pixel_width(sight, reached), sight.pixel_width.y + MIRROR_BLUR));
}

// Premultiplied, since fire is thick enough to hide what is behind it. Blue fades first and red last, as in a black body.
vec4 fire(Sight sight, GlowData glow) {
    vec2 burning = flame(sight, glow);
    float heat = burning.x, cubed = heat * heat * heat;
    vec3 color = mix(glow.radiance, vec3(max3(glow.radiance)), glow.whiteness * cubed * cubed * cubed);
    // A small young flame is clean, so a stream of them adds up to one hot core. A large or an old one is sooty.
    float soot = 0.9 * (1.0 - exp(-glow.radius * (0.5 + 2.5 * glow.shape.x)));
    return vec4(color * square(heat) * vec3(1.0, 0.04 + 0.96 * cubed, cubed * cubed), soot) * burning.y;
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
        Sight direct = sight_through(ivec2(pixel)), reflected = direct;
        vec4 mirror = vec4(0.0);
        if (tiles.table[list.x] < constants.mirrored_count) {
            mirror = textureLod(mirrors, 0.5 * (pixel + 0.5) / textureSize(mirrors, 0), 0.0);
            // A mirror's edge may border on the sky, which is no place to start from.
            if (direct.surfaces.far < 1e20) reflected = mirrored(direct, mirror);
            else mirror.w = 0.0;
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
