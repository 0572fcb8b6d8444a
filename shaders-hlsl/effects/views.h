#pragma once
// The effects' debug views. The build script mirrors these declarations in Rust.

static const uint SHOWS_PICTURE = 0;
static const uint SHOWS_SUBSTRATE_NORMAL = 1;
static const uint SHOWS_FLUID_NORMAL = 2;
static const uint SHOWS_FRESHNESS = 3;
static const uint SHOWS_BLOOD_DEPTH = 4;
static const uint SHOWS_ROUGHNESS = 5;
static const uint SHOWS_HEIGHT = 6;
static const uint SHOWS_MATERIALS = 7;
static const uint SHOWS_VISIBILITY = 8;
static const uint SHOWS_DIRECT_UNSHADOWED = 9;
static const uint SHOWS_DIRECT = 10;
static const uint SHOWS_REFLECTIONS = 11;
static const uint SHOWS_AMBIENT = 12;
static const uint SHOWS_NO_DIRECT = 13;
static const uint SHOWS_SMOKE_HEAT = 14;
static const uint SHOWS_SMOKE_FLOW = 15;
// These two are drawn by the smoke's own passes, over black.
static const uint SHOWS_SMOKE_DENSITY = 16;
static const uint SHOWS_SMOKE_LIGHT = 17;

struct EffectsViewConstants {
    uint view;
};
