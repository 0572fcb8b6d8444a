// Refits one mesh's hierarchy to its moved vertices. One workgroup climbs from the deepest level to the root.

#include "scene/tables.hlsli"
#include "trace/bvh.h"

struct RefitConstants {
    uint64_t vertices;
    uint64_t indices;
    float3 grid_origin;
    float grid_step;
    uint level_count;
    uint vertex_stride;
};
[[vk::push_constant]] ConstantBuffer<RefitConstants> constants;

globallycoherent RWStructuredBuffer<BvhNode> nodes;
RWStructuredBuffer<BvhTriangle> triangles;
StructuredBuffer<uint> level_starts;

static const uint THREADS = 128;

uint3 refit_leaf(uint leaf) {
    float3 low = FAR, high = -FAR;
    uint item = (leaf & ~BVH_LEAF) / BVH_MAX_LEAF_ITEMS;
    // The filler beside a lone triangle.
    if (triangles[item].primitive == NO_INDEX) return 0;
    for (uint last = item + leaf % BVH_MAX_LEAF_ITEMS; item <= last; item++) {
        uint3 indices = load_element<uint3>(constants.indices, triangles[item].primitive);
        float3 corners[3];
        [unroll] for (uint corner = 0; corner < 3; corner++) {
            corners[corner] = vk::RawBufferLoad<float3>(constants.vertices + indices[corner] * constants.vertex_stride);
            low = min(low, corners[corner]);
            high = max(high, corners[corner]);
        }
        triangles[item].origin = corners[0];
        triangles[item].edges[0] = corners[1] - corners[0];
        triangles[item].edges[1] = corners[2] - corners[0];
    }
    float3 low_step = floor((low - constants.grid_origin) / constants.grid_step - 0.5);
    float3 high_step = ceil((high - constants.grid_origin) / constants.grid_step + 0.5);
    return uint3(clamp(low_step, 0.0, 65535.0)) | uint3(clamp(high_step, 0.0, 65535.0)) << 16;
}

uint3 refit_child(uint child) {
    if (child & BVH_LEAF) return refit_leaf(child);
    uint3 boxes[2] = nodes[child].boxes;
    return min(boxes[0] & 0xFFFF, boxes[1] & 0xFFFF) | (max(boxes[0], boxes[1]) & 0xFFFF0000);
}

[numthreads(THREADS, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    for (uint level = constants.level_count; level > 0; level--) {
        for (uint node = level_starts[level - 1] + thread; node < level_starts[level]; node += THREADS) {
            for (uint side = 0; side < 2; side++) nodes[node].boxes[side] = refit_child(nodes[node].children[side]);
        }
        DeviceMemoryBarrierWithGroupSync();
    }
}
