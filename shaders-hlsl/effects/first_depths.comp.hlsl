// Copies out the depth of the first surface at each pixel, which is a mirror's own and not that of what it shows.
// Screen effects test against it, and so need not know the G-buffer's layout.

#include "lighting/gbuffer.hlsli"

IMAGE(r32f, float) first_depths;

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    if (all(pixel < frame.view.extent)) first_depths[pixel] = load_pixel(pixel).first_depth;
}
