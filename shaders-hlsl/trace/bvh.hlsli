#pragma once
// The tracer in compute: one loop walks the top level and the meshes under it, nearer child first.

#include "trace/any_hit.hlsli"
#include "trace/bvh.h"

ConstantBuffer<BvhRoot> top_level;

// Nodes visited and triangles tested by this thread, for the heat map.
static uint traversal_cost = 0;

// Both count as leaves, which ends the inner loop.
static const uint END_OF_MESH = 0xFFFFFFFE;
static const uint END_OF_RAY = 0xFFFFFFFF;

BvhNode load_node(uint64_t nodes, uint index) {
    Cursor from = element<BvhNode>(nodes, index);
    BvhNode node = {from.next_four(), from.next_four()};
    return node;
}

BvhTriangle load_bvh_triangle(uint64_t triangles, uint index) {
    Cursor from = element<BvhTriangle>(triangles, index);
    uint2 words[5] = {from.next_two(), from.next_two(), from.next_two(), from.next_two(), from.next_two()};
    BvhTriangle face = {asfloat(words[0]), asfloat(words[1]), asfloat(words[2]), asfloat(words[3]), asfloat(words[4].x), words[4].y};
    return face;
}

BvhInstance load_instance(uint index) {
    Cursor from = element<BvhInstance>(top_level.items, index);
    uint64_t nodes = from.next_address(), items = from.next_address();
    float4 rows[4];
    [unroll] for (uint row = 0; row < 4; row++) rows[row] = asfloat(uint4(from.next_two(), from.next_two()));
    BvhInstance instance = {nodes, items, rows, from.next_two()};
    return instance;
}

// A ray against one hierarchy: a plane at `step` along an axis is met at `step * slope + intercept`.
struct GridRay {
    uint64_t nodes;
    float3 slope;
    float3 intercept;

    // Negative for a miss. Distances are compared as integers, which keeps their order (Ylitie et al. 2017).
    int entry(uint3 box, float length) {
        uint3 near_shift = asuint(slope) >> 31 << 4;
        int3 near = asint(float3(int3(box >> near_shift & 0xFFFF)) * slope + intercept);
        int3 far = asint(float3(int3(box >> (near_shift ^ 16) & 0xFFFF)) * slope + intercept);
        int enters = max(max(near.x, near.y), max(near.z, 0)), leaves = min(min(far.x, far.y), min(far.z, asint(length)));
        // A few units in the last place allow for rounding.
        return enters - 8 <= leaves ? enters : -1;
    }
};

GridRay grid_ray(BvhRoot root, Ray ray) {
    float least = 1e-12 * max3(abs(ray.direction));
    float3 inverse = 1.0 / select(abs(ray.direction) < least, least, ray.direction);
    GridRay result = {root.nodes, root.grid_step * inverse, (root.grid_origin - ray.origin) * inverse};
    return result;
}

// Moller and Trumbore's test, with edges a hair wide so that no ray slips between neighbours.
bool intersect(BvhTriangle face, Ray ray, float length, bool skips_back, inout Hit hit) {
    const float EDGE = 2e-6;
    float3 offset = ray.origin - face.origin, across = cross(ray.direction, face.edges[1]), twist = cross(offset, face.edges[0]);
    float determinant = dot(face.edges[0], across);
    float3 solved = float3(dot(face.edges[1], twist), dot(offset, across), dot(ray.direction, twist)) / determinant;
    hit.distance = solved.x;
    hit.barycentrics = solved.yz;
    hit.primitive = face.primitive;
    bool is_facing = skips_back ? determinant > 0.0 : determinant != 0.0;
    return and(and(is_facing, and(solved.x > 0.0, solved.x < length)), and(min(solved.y, solved.z) >= -EDGE, solved.y + solved.z <= 1.0 + EDGE));
}

// Returns the closest hit, or for a shadow ray any that stops it.
Hit traverse(Ray world_ray, float length, uint mask, bool skips_backs, bool is_shadow, inout Crossings crossings) {
    Hit closest = {FAR, 0, 0, 0.0.xx}, hit = closest;
    // A ray with NaN in it or no direction could enter every box, and run for ever on a large scene.
    bool is_sound = all((asuint(world_ray.origin + world_ray.direction) & 0x7F800000) != 0x7F800000) && any(world_ray.direction != 0.0);
    uint stack[2 * BVH_MAX_DEPTH + 2];
    stack[0] = END_OF_RAY;
    uint depth = 1, current = is_sound ? 0 : END_OF_RAY;
    GridRay top = grid_ray(top_level, world_ray), grid = top;
    Ray ray = world_ray;
    uint64_t triangles = 0; // 0 while in the top level
    bool needs_any_hit = false, skips_back = false;

    while (current != END_OF_RAY) {
        while (current < BVH_LEAF) {
            BvhNode node = load_node(grid.nodes, current);
            uint first = grid.entry(node.boxes[0], length), second = grid.entry(node.boxes[1], length);
            uint2 in_order = second < first ? node.children.yx : node.children;
            traversal_cost++;
            current = in_order.x;
            if (int(first | second) >= 0) stack[depth++] = in_order.y;
            if (int(first & second) < 0) current = stack[--depth];
        }
        if (current == END_OF_RAY) break;

        uint item = (current & ~BVH_LEAF) / BVH_MAX_LEAF_ITEMS;
        if (current == END_OF_MESH) {
            grid = top;
            triangles = 0;
        } else if (triangles == 0) {
            BvhInstance instance = load_instance(item);
            if (instance.mask & mask) {
                ray = ray_from(transform_point(instance.to_mesh, world_ray.origin), transform_vector(instance.to_mesh, world_ray.direction));
                grid = grid_ray(instance.mesh, ray);
                triangles = instance.mesh.items;
                hit.instance = instance.index;
                needs_any_hit = has_feature(FEATURE_CUTOUTS | FEATURE_TRANSLUCENCY) && (instance.mask & BVH_NEEDS_ANY_HIT);
                skips_back = skips_backs && (instance.mask & BVH_ONE_SIDED);
                stack[depth++] = END_OF_MESH;
                current = 0;
                continue;
            }
        } else {
            for (uint last = item + current % BVH_MAX_LEAF_ITEMS; item <= last; item++) {
                traversal_cost++;
                if (!intersect(load_bvh_triangle(triangles, item), ray, length, skips_back, hit)) continue;
                [branch] if (needs_any_hit) {
                    if (is_shadow ? cross_triangle(crossings, hit, world_ray.direction) : is_cut_away(hit)) continue;
                }
                closest = hit;
                length = hit.distance;
                if (is_shadow) {
                    depth = 1;
                    break;
                }
            }
        }
        current = stack[--depth];
    }
    return closest;
}

Hit find_closest(Ray ray, float length, uint mask, bool skips_backs) {
    Crossings unused = (Crossings)0;
    return traverse(ray, length, mask, skips_backs, false, unused);
}

bool find_crossings(Ray ray, float length, uint mask, inout Crossings crossings) {
    return traverse(ray, length, mask, false, true, crossings).is_miss();
}

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) { run(id); }
