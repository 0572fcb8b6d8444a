#pragma once
// What the passes that tell the glows what each pixel sees have in common. The build script mirrors it in Rust.

struct GlowSightsConstants {
    uint2 extent; // the picture's
    float2 world_scale; // from the picture's pixels to the world's, whose jittered samples lie at whole numbers
    float2 world_offset;
    uint tile_side;
    uint mirrored_count; // the glows' mirror images come first in their table
    float level; // the height of the plane that mirrors them
    float most_tilt;
};
