#pragma once
// What skinning and morphing read.

// Vertices in one row of the dispatch, since a single row could exceed a device's limit.
static const uint DEFORM_ROW = 4096;

struct Influence {
    uint4 joints;
    float4 weights;
};

struct Joint {
    float4 rows[3];
};

struct MorphOffset {
    float3 position;
    float3 normal;
    float3 tangent;
};

struct MorphWeight {
    uint target;
    float weight;
};
