#pragma once
// A world-space grid whose cells each hold a fresh draw of the lights that matter there.

static const uint GRID_MAX_CELLS = 2048;
static const uint GRID_CELL_LIGHTS = 64;

static const uint PROXY_SAMPLED = 1; // otherwise it is a key light, a light just removed, or a moving object
static const uint PROXY_DIRECTIONAL = 2;
static const uint PROXY_EVERYWHERE = 4;
static const uint PROXY_FRESH = 8; // it changed too recently for its visibility to be known

// Any light, seen as a glowing ball: enough to choose between lights. It has the same index as its light.
struct LightProxy {
    float3 position;
    float radius;
    float3 axis;
    float2 cone; // the scale and offset of a falloff in the cosine
    float strength;
    float inverse_range_squared;
    uint flags;
};

// How a light, or something that blocks light, differs from the last frame.
struct LightChange {
    LightProxy proxy; // where it is, at the greater of its old and new strengths; 0 for a moving object
    float share; // of that strength, how much came or went
    float lost_share;
    float movement;
    float2 effect; // 1 or 0: on the sampled lights' sum, and on that of all lights
};

struct GridEntry {
    uint light;
    float weight; // one over the chance of drawing it
};

// Shares of a cell's light, since the last frame.
struct GridChange {
    float sampled; // of the sampled lights, how much changed
    float all; // of every light
    float lost;
    float occlusion; // how much of the view from the cell moved
};
