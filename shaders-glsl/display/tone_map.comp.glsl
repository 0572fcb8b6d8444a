#version 460
// Exposes the linear world, rolls its highlights off toward the display's headroom, and encodes it.
#include "common.h"

struct ToneMapConstants {
    uvec2 extent;
    float gain;
    uint uses_metered_exposure;
    float headroom; // the display's peak over its white
    uint curve; // 0 for the shoulder, 1 for ACES, 2 to clip
    float gamma;
};
layout(push_constant, scalar) uniform Push { ToneMapConstants constants; };

uniform texture2D world;
uniform texture2D exposure;
layout(rgba8) writeonly uniform image2D picture;

layout(local_size_x = 8, local_size_y = 8) in;

// Unchanged up to the knee. Above it the peak channel follows a rational curve whose slope starts at 1, and the
// others follow in proportion, which keeps hue. Light past white drifts toward a white core.
vec3 shoulder(vec3 color) {
    const float KNEE = 0.7, CORE_SHARE = 0.6, CORE_STOPS = 4.4;
    float peak = max(max3(color), KNEE), room = constants.headroom - KNEE, excess = peak - KNEE;
    float shown_peak = KNEE + room * excess / (excess + room);
    return shown_peak * mix(color / peak, vec3(1.0), CORE_SHARE * smoothstep(0.0, CORE_STOPS, log2(peak)));
}

// Narkowicz's fit.
vec3 aces(vec3 color) { return color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14); }

vec3 encode_srgb(vec3 color) { return mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308))); }

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, constants.extent))) return;
    float gain = constants.gain;
    if (constants.uses_metered_exposure != 0) gain *= texelFetch(exposure, ivec2(0), 0).x;
    vec3 color = texelFetch(world, pixel, 0).rgb * gain;
    if (constants.curve == 0) color = shoulder(color);
    if (constants.curve == 1) color = aces(color);
    if (constants.gamma != 1.0) color = pow(color, vec3(1.0 / constants.gamma));
    // Just under half a step either way hides banding, and leaves black and white exact.
    float dither = (fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5) * 0.98 / 255.0;
    imageStore(picture, pixel, vec4(encode_srgb(color) + dither, 1.0));
}
