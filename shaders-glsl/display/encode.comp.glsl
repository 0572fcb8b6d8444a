#version 460
// Turns the finished HDR picture into the swapchain's signal: scRGB (IEC 61966-2-2) or HDR10 (ITU-R BT.2100, PQ).
#include "display/signal.glsl"

struct EncodeConstants {
    uvec2 extent;
    float white; // in scRGB's units, or in nits for HDR10
};
layout(push_constant, scalar) uniform Push { EncodeConstants constants; };

uniform texture2D picture;
layout(rgba16f) writeonly uniform image2D signal;

layout(local_size_x = 32, local_size_y = 2) in;

// ITU-R BT.2087, a column for each BT.709 primary.
const mat3 TO_BT2020 = mat3(0.627404, 0.069097, 0.016391, 0.329283, 0.919541, 0.088013, 0.043313, 0.011362, 0.895595);

// SMPTE ST 2084.
vec3 encode_pq(vec3 nits) {
    const float M1 = 2610.0 / 16384.0, M2 = 2523.0 / 32.0, C1 = 107.0 / 128.0, C2 = 2413.0 / 128.0, C3 = 2392.0 / 128.0;
    vec3 power = pow(clamp(nits / 10000.0, 1e-30, 1.0), vec3(M1));
    return pow((C1 + C2 * power) / (1.0 + C3 * power), vec3(M2));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, constants.extent))) return;
    vec3 color = decode_srgb(texelFetch(picture, pixel, 0).rgb) * constants.white;
    // Rounded here, or the half float's own rounding would bias the 10-bit code.
    if ((FEATURES & DISPLAY_HDR10) != 0) color = round(encode_pq(TO_BT2020 * color) * 1023.0 + dither(pixel)) / 1023.0;
    imageStore(signal, pixel, vec4(color, 1.0));
}
