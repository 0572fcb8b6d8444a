#pragma once
// Small helpers with no knowledge of the scene.

#include "common/basics.h"

static const float PI = 3.14159265;
// Stands for infinity, which a compiler may assume never occurs.
static const float FAR = 1e30;

// DXC would guess a storage image's format.
#define IMAGE(format, texel) [[vk::image_format(#format)]] RWTexture2D<texel>

// The workgroup of a pass over an image. Long rows use whole cache lines.
#define IMAGE_GROUP [numthreads(32, 2, 1)]

float fifth_power(float x) { return square(square(x)) * x; }
float min3(float3 v) { return min(v.x, min(v.y, v.z)); }
float length_squared(float3 v) { return dot(v, v); }

float3 normalize_or(float3 v, float3 fallback) {
    float squared = dot(v, v);
    return squared > 1e-36 ? v * rsqrt(squared) : fallback;
}

// Rows: two tangents and the normal (Duff et al. 2017).
float3x3 basis_around(float3 normal) {
    float flip = normal.z >= 0.0 ? 1.0 : -1.0;
    float a = -1.0 / (flip + normal.z);
    float b = normal.x * normal.y * a;
    return float3x3(float3(1.0 + flip * normal.x * normal.x * a, flip * b, -flip * normal.x),
                    float3(b, flip + normal.y * normal.y * a, -normal.y), normal);
}

float3 transform_vector(float4 rows[3], float3 v) {
    return float3(dot(rows[0].xyz, v), dot(rows[1].xyz, v), dot(rows[2].xyz, v));
}

float3 transform_point(float4 rows[3], float3 p) {
    return transform_vector(rows, p) + float3(rows[0].w, rows[1].w, rows[2].w);
}

// By the cofactor matrix: the result is not normalised, and is reversed if the transform mirrors.
float3 transform_normal(float4 rows[3], float3 n) {
    return float3(dot(cross(rows[1].xyz, rows[2].xyz), n), dot(cross(rows[2].xyz, rows[0].xyz), n),
                  dot(cross(rows[0].xyz, rows[1].xyz), n));
}

// Veach's power heuristic: the share of the first technique.
float mis_weight(float density, float other_density) {
    return 1.0 / (1.0 + square(min(other_density / max(density, 1e-20), 1e15)));
}
