// Traces the key lights' shadows at one lighting texel in four.

#include "lighting/key_shadows.hlsli"

IMAGE(rgba32ui, uint4) shadows;

void run(uint2 id) {
    uint2 texel = 2 * id + turning_offset();
    Pixel data;
    if (!load_texel(texel, data)) return;
    // Lights that cannot reach it are dropped first, so that neighbouring threads all trace on the same turn.
    uint reaching = key_bits(key_light_strengths(data.surface) > 0.0);
    shadows[texel] = trace_key_shadows(data.surface, 0, reaching, blue_noise(texel, frame.index, 1).xy);
}
