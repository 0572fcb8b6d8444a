// Morphs and skins one instance's vertices, as the glTF specification defines.

#include "common/packing.hlsli"
#include "scene/deform.h"
#include "scene/tables.hlsli"

struct DeformConstants {
    uint64_t rest_vertices;
    uint64_t posed_vertices;
    uint64_t influences; // 0 for no skinning
    uint64_t morph_offsets; // target by target
    uint vertex_count;
    uint morph_count;
};
[[vk::push_constant]] ConstantBuffer<DeformConstants> constants;

StructuredBuffer<Joint> joints;
StructuredBuffer<MorphWeight> morph_weights;

[numthreads(64, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    uint index = id.y * DEFORM_ROW + id.x;
    if (index >= constants.vertex_count) return;
    Vertex vertex = load_vertex(constants.rest_vertices, index);
    float3 normal = unpack_direction(vertex.normal, 16), tangent = unpack_direction(vertex.tangent, 15);
    for (uint morph = 0; morph < constants.morph_count; morph++) {
        MorphWeight blend = morph_weights[morph];
        Cursor from = element<MorphOffset>(constants.morph_offsets, blend.target * constants.vertex_count + index);
        MorphOffset offset = {from.next<float3>(), from.next<float3>(), from.next<float3>()};
        vertex.position += offset.position * blend.weight;
        normal += offset.normal * blend.weight;
        tangent += offset.tangent * blend.weight;
    }
    if (constants.influences != 0) {
        Cursor from = element<Influence>(constants.influences, index);
        Influence influence = {from.next<uint4>(), from.next<float4>()};
        float4 rows[3] = {0.0.xxxx, 0.0.xxxx, 0.0.xxxx};
        [unroll] for (uint slot = 0; slot < 4; slot++) {
            [unroll] for (uint row = 0; row < 3; row++) rows[row] += joints[influence.joints[slot]].rows[row] * influence.weights[slot];
        }
        vertex.position = transform_point(rows, vertex.position);
        normal = transform_normal(rows, normal);
        tangent = transform_vector(rows, tangent);
    }
    vertex.normal = pack_direction(normalize_or(normal, float3(0, 1, 0)), 16);
    vertex.tangent = pack_direction(normalize_or(tangent, float3(1, 0, 0)), 15) | (vertex.tangent & 0x80000000);
    uint64_t address = element<Vertex>(constants.posed_vertices, index).address;
    vk::RawBufferStore<float3>(address, vertex.position);
    vk::RawBufferStore<uint2>(address + sizeof(float3), uint2(vertex.normal, vertex.tangent));
}
