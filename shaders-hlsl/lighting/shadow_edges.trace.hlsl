// Composes the pixels on the edge of a key light's shadow, each with a ray of its own.

#include "common/work_list.hlsli"
#include "lighting/compose.hlsli"
#include "lighting/key_shadows.hlsli"

void run(uint2 thread) {
    uint2 pixel;
    if (!take_place(thread, pixel)) return;
    Pixel data = load_pixel(pixel);
    Upsample upsample = upsample_for(pixel, data);
    PixelShadows around = shadows_around(upsample, data.surface);
    around.settled = trace_key_shadows(data.surface, around.settled, around.edge, blue_noise(pixel, frame.index, 1).xy);
    around.is_settled |= around.edge;
    compose(pixel, data, light_pixel(data.surface, upsample, around));
}
