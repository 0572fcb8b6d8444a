// The picture at the world's resolution, but for the pixels on a shadow's edge, which it lists.

#include "common/work_list.hlsli"
#include "lighting/compose.hlsli"

struct ComposeConstants {
    uint lists_edges;
};
[[vk::push_constant]] ConstantBuffer<ComposeConstants> constants;

RWStructuredBuffer<uint> shadow_edges;

IMAGE_GROUP
void main(uint2 pixel : SV_DispatchThreadID) {
    if (any(pixel >= frame.view.extent)) return;
    Pixel data = load_pixel(pixel);
    PixelLight light = (PixelLight)0;
    [branch] if (!data.is_background()) {
        Upsample upsample = upsample_for(pixel, data);
        PixelShadows around = shadows_around(upsample, data.surface);
        [branch] if (constants.lists_edges && around.edge != 0) {
            if (add_work(shadow_edges, pack_place(pixel)) != WORK_DROPPED) return;
        }
        light = light_pixel(data.surface, upsample, around);
    }
    compose(pixel, data, light);
}
