// What the display passes share: the picture's transfer function, and dither.
#include "common.h"
#include "display/display.h"

layout(constant_id = 0) const uint FEATURES = 0;

// IEC 61966-2-1, carried on past white.
vec3 encode_srgb(vec3 color) { return mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308))); }
vec3 decode_srgb(vec3 code) { return mix(code / 12.92, pow((code + 0.055) / 1.055, vec3(2.4)), greaterThan(code, vec3(0.04045))); }

// In steps of the signal. Just under half a step either way hides banding, and leaves black and white exact.
float dither(ivec2 pixel) { return (fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5) * 0.98; }
