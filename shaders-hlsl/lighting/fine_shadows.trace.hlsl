// Traces the key lights' shadows where the coarse samples disagree.

#include "common/work_list.hlsli"
#include "lighting/key_shadows.hlsli"

IMAGE(rgba32ui, uint4) shadows;

void run(uint2 thread) {
    uint2 texel;
    if (!take_place(thread, texel)) return;
    KeyShadows voted = shadows[texel];
    shadows[texel] = trace_key_shadows(load_pixel(texel_pixel(texel)).surface, voted, key_bits(voted == SHADOW_WANTED), blue_noise(texel, frame.index, 1).xy);
}
