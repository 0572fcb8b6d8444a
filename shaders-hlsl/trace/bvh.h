#pragma once
// The compute tracer's two-level hierarchy, and the masks that both tracers share.

// An instance's mask is one of these.
static const uint MASK_OPAQUE = 1;
static const uint MASK_TRANSLUCENT = 2;
static const uint MASK_NOT_CASTING = 4;

static const uint BVH_LEAF = 0x80000000; // a leaf is this bit, its first item times 8, and its count less one
static const uint BVH_MAX_LEAF_ITEMS = 8;
static const uint BVH_MAX_DEPTH = 40; // of one level, which bounds the traversal's stack
static const float BVH_GRID_STEPS = 65531.0; // across a hierarchy's bounds, leaving room to pad each box
// Beside the mask.
static const uint BVH_NEEDS_ANY_HIT = 8;
static const uint BVH_ONE_SIDED = 16;

// Two children. Each box is a low and a high 16-bit step along each axis.
struct BvhNode {
    uint3 boxes[2];
    uint2 children;
};

struct BvhTriangle {
    float3 origin;
    float3 edges[2];
    uint primitive;
};

// A hierarchy, and the grid that its boxes are measured on.
struct BvhRoot {
    uint64_t nodes;
    uint64_t items;
    float3 grid_origin;
    float grid_step;
};

struct BvhInstance {
    BvhRoot mesh;
    float4 to_mesh[3];
    uint index;
    uint mask;
};
