#pragma once
// From a pixel of the anti-aliased picture to the glows that touch it, and to this frame's G-buffer.

#include "effects/glow_sights.h"
#include "lighting/gbuffer.hlsli"

[[vk::push_constant]] ConstantBuffer<GlowSightsConstants> constants;

StructuredBuffer<uint> tiles;

// The lowest number among the glows in a pixel's tile, or `NO_INDEX`.
uint first_glow(uint2 pixel) {
    uint2 place = pixel / constants.tile_side;
    uint tile = place.y * ((constants.extent.x + constants.tile_side - 1) / constants.tile_side) + place.x;
    [branch] if (tiles[tile] == tiles[tile + 1]) return NO_INDEX;
    return tiles[tiles[tile]];
}

// The sample that is nearest to a position in the picture, or one beside that.
Pixel world_pixel(float2 position, int2 offset = 0) {
    int2 nearest = int2(floor(position * constants.world_scale + constants.world_offset + 0.5));
    return load_pixel(clamp(nearest + offset, 0, int2(frame.view.extent) - 1));
}
