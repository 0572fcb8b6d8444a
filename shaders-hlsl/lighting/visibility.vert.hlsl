// Projects a vertex, with this frame's jitter.

#include "lighting/visibility.hlsli"

StructuredBuffer<uint> drawn_instances;

Fragment main(uint index : SV_VertexID, uint draw : SV_InstanceID) {
    uint instance = drawn_instances[draw];
    InstanceData data = instances[instance];
    float3 local = load_vertex(data.vertices, load_element<uint>(data.raster_vertices, index)).position;
    float4 clip = to_view(frame.view, transform_point(data.to_world, local));
    clip.xy -= frame.view.jitter * 2.0 / float2(frame.view.extent) * clip.w;
    clip.z = clip.z * frame.view.depth_mapping.x + frame.view.depth_mapping.y;
    Fragment fragment = {clip, uint2(instance, index)};
    return fragment;
}
