#pragma once
// What the effects tell the lighting. The build script mirrors these declarations in Rust.

// The freshness by which ice has melted, on ground that weathers.
static const float MELTED = 0.4;
// Across the smoke's square, each of eight by eight cells.
static const uint SMOKE_BLOCKS = 40;

struct EffectInputs {
    float2 ground_corner; // its lowest X and Z
    float ground_size;
    float ground_texel; // in metres
    float freshness_scale; // turns stored wetness into freshness now
    uint is_ground_warm;
    uint does_ground_weather;

    uint has_smoke; // there is some in the air
    float3 smoke_low; // the corners of the box that holds it
    float3 smoke_high;
    float3 smoke_albedo;
    float smoke_ember;
};
