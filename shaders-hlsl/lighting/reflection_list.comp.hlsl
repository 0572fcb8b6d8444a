// Lists the texels that are smooth enough for a reflection ray of their own.

#include "common/work_list.hlsli"
#include "lighting/signals.hlsli"

struct ReflectionListConstants {
    uint interval;
};
[[vk::push_constant]] ConstantBuffer<ReflectionListConstants> constants;

RWStructuredBuffer<uint> reflecting;
IMAGE(rg32ui, uint2) raw_reflections;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    uint2 texel = traced_texel(id, constants.interval);
    Pixel data;
    if (!load_texel(texel, data)) return;
    raw_reflections[texel] = uint2(0, asuint(-1.0));
    [branch] if (traces_reflection(data.surface)) add_work(reflecting, pack_place(id));
}
