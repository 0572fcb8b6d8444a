#version 460
// Stamps any number of marks into the ground's planes, in order, with one workgroup for each tile that they touch.
// A texel is rounded to its planes' formats after every mark, so a batch gives the same bits as one mark at a time.
#extension GL_EXT_nonuniform_qualifier : require
#include "common.h"
#include "effects/stamp_shapes.glsl"
#include "effects/tiles.glsl"

struct StampConstants {
    uint resolution;
    uint tile_count;
    float melted; // the freshness below which ice is gone
};
layout(push_constant, scalar) uniform Push { StampConstants constants; };

layout(scalar) readonly buffer Stamps { StampData all[]; } stamps;
layout(scalar) readonly buffer StampedTiles { uint all[]; } stamped_tiles;
// The square root of what lies over the ground's own colour, without blood and premultiplied, and its opacity.
layout(rgba8) uniform image2D ground_color;
// How much shows of blood, remains, brass and ice. Gloss follows from these.
layout(rgba8) uniform image2D ground_cover;
// The volume of liquid, its wetness times that volume, height, and the like of wetness for `ground_color`.
layout(rgba16f) uniform image2D ground_film;

layout(local_size_x = STAMP_TILE, local_size_y = STAMP_TILE) in;

vec4 color, cover, film;

// Ice that has melted is cleared away, or a faint new mark would make it young again.
void thaw(float opacity, StampData stamp) {
    if (opacity == 0.0 || cover.w == 0.0 || film.w >= constants.melted * stamp.wetness * color.a) return;
    float left = saturate(1.0 - cover.w / max(color.a, 1e-3));
    color *= vec4(vec3(sqrt(left)), left);
    film.zw *= left;
    cover = vec4(cover.x + cover.w * saturate(8.0 * film.x), cover.yz, 0.0);
}

// Wetness is weighted as volume is, so thin spray on an old pool does not freshen the pool.
void pour(float depth, StampData stamp) {
    thaw(depth, stamp);
    cover = mix(cover, vec4(1, 0, 0, 0), smoothstep(0.0, 0.25, depth) * saturate(8.0 * stamp.amount));
    film.xy = mix(film.xy, vec2(1.0, stamp.wetness), depth * stamp.amount);
}

void lay(Layer layer, StampData stamp) {
    float opacity = layer.opacity * stamp.amount;
    thaw(opacity, stamp);
    color = mix(vec4(color.rgb * color.rgb, color.a), vec4(layer.color, 1.0), opacity);
    color.rgb = sqrt(color.rgb);
    cover = mix(cover, layer.cover, opacity);
    // Ice leaves the liquid under it whole, or its outline would cut a false meniscus.
    film.xy *= 1.0 - opacity * (1.0 - layer.cover.w);
    film.z += (1.0 - film.z) * layer.height * opacity;
    film.w = mix(film.w, stamp.wetness, opacity);
}

// From a stamp's middle, along it and across it.
vec2 offset_in(StampData stamp, vec2 position) {
    vec2 offset = position - stamp.center;
    return vec2(dot(offset, stamp.direction), dot(offset, vec2(-stamp.direction.y, stamp.direction.x)));
}

bool reaches(StampData stamp, vec2 offset) {
    if (stamp.kind < STAMP_FIRST_OBLONG) return length(offset / stamp.half_size) < 1.0;
    return stamp.kind == STAMP_NEW_EPOCH || all(lessThanEqual(abs(offset), stamp.half_size + 0.5));
}

void apply(StampData stamp, vec2 place) {
    if (stamp.kind == STAMP_NEW_EPOCH) film.yw *= stamp.wetness;
    else if (stamp.kind == STAMP_POOL) pour(pool(place, stamp), stamp);
    else if (stamp.kind == STAMP_SPRAY) pour(spray(place, stamp), stamp);
    else if (stamp.kind == STAMP_SCORCH) lay(scorch(place, stamp), stamp);
    else if (stamp.kind == STAMP_CASING) lay(casing(place, stamp), stamp);
    else if (stamp.kind == STAMP_ICE) lay(ice(place, stamp), stamp);
    else lay(remains(place, stamp), stamp);
}

// To the nearest half float. What would be subnormal becomes 0, as some devices would make it anyway.
vec4 rounded_to_half(vec4 value) {
    return uintBitsToFloat(floatBitsToUint(value) + 0x1000u & ~0x1FFFu) * step(1.0 / 16384.0, value);
}

// Values stay whole numbers between marks, so that a mark starts from the same bits whether they were stored or not.
vec4 bytes(vec4 value) { return round(value * 255.0); }

void main() {
    uint index = gl_WorkGroupID.y * STAMP_TILES_ACROSS + gl_WorkGroupID.x, across = (constants.resolution + STAMP_TILE - 1) / STAMP_TILE;
    if (index >= constants.tile_count) return;
    uint tile = stamped_tiles.all[index];
    ivec2 texel = ivec2(uvec2(tile % across, tile / across) * STAMP_TILE + gl_LocalInvocationID.xy);
    if (any(greaterThanEqual(texel, ivec2(constants.resolution)))) return;

    vec4 color_bytes = bytes(imageLoad(ground_color, texel)), cover_bytes = bytes(imageLoad(ground_cover, texel));
    film = imageLoad(ground_film, texel);
    uvec2 list = list_of(tile);
    for (uint entry = list.x; entry < list.y; entry++) {
        StampData stamp = stamps.all[tiles.table[entry]];
        vec2 offset = offset_in(stamp, texel + 0.5);
        if (!reaches(stamp, offset)) continue;
        color = color_bytes / 255.0;
        cover = cover_bytes / 255.0;
        apply(stamp, offset / stamp.half_size);
        color_bytes = bytes(color);
        cover_bytes = bytes(cover);
        film = rounded_to_half(film);
    }
    imageStore(ground_color, texel, color_bytes / 255.0);
    imageStore(ground_cover, texel, cover_bytes / 255.0);
    imageStore(ground_film, texel, film);
}
