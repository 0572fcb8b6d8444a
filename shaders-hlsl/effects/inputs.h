#pragma once
// What the effects tell the lighting. The build script mirrors these declarations in Rust.

struct EffectInputs {
    float2 ground_corner; // its lowest X and Z
    float ground_size;
    float ground_texel; // in metres
    float freshness_scale; // turns stored wetness into freshness now
    uint is_ground_warm;

    uint has_smoke; // there is some in the air
    float3 smoke_low; // the corners of the box that holds it
    float3 smoke_high;
    float3 smoke_albedo;
    float smoke_ember;
};
