// Exposes the linear world, adds its glare, and rolls its highlights off toward the display's headroom.
#include "display/exposed.glsl"

struct ToneMapConstants {
    uvec2 extent;
    uvec2 world_extent;
    vec2 glare_scale; // from a pixel to a place in `glare`
    float gain;
    uint uses_metered_exposure;
    float headroom; // the display's peak over its white
    uint curve; // 0 for the shoulder, 1 for ACES, 2 to clip
    float gamma;
};
layout(push_constant, scalar) uniform Push { ToneMapConstants constants; };

uniform sampler2D glare;
uniform texture2D overlay;

// Unchanged up to the knee. Above it the peak channel follows a rational curve whose slope starts at 1, and the
// others follow in proportion, which keeps hue. Light past white drifts toward a white core.
vec3 shoulder(vec3 color) {
    const float KNEE = 0.7, CORE_SHARE = 0.6, CORE_STOPS = 4.4;
    if (max3(color) <= KNEE) return color;
    float peak = max3(color), room = constants.headroom - KNEE, excess = peak - KNEE;
    float shown_peak = KNEE + room * excess / (excess + room);
    return shown_peak * mix(color / peak, vec3(1.0), CORE_SHARE * smoothstep(0.0, CORE_STOPS, log2(peak)));
}

// Narkowicz's fit, which ends at white. Light past white is then stretched over the headroom.
vec3 aces(vec3 color) {
    float excess = max(max3(color) - 1.0, 0.0);
    vec3 fitted = min(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14), 1.0);
    return fitted * mix(1.0, constants.headroom, excess / (excess + constants.headroom));
}

// Filtered by hand, since not every device filters 32-bit floats.
vec3 enlarged_world(ivec2 pixel) {
    vec2 place = max((pixel + 0.5) * constants.world_extent / constants.extent - 0.5, 0.0), weight = fract(place);
    ivec2 low = ivec2(place), high = min(low + 1, ivec2(constants.world_extent) - 1);
    return mix(mix(texelFetch(world, low, 0), texelFetch(world, ivec2(high.x, low.y), 0), weight.x),
               mix(texelFetch(world, ivec2(low.x, high.y), 0), texelFetch(world, high, 0), weight.x), weight.y).rgb;
}

// In sRGB's encoding, which is what the interface is blended in.
vec3 tone_mapped(ivec2 pixel) {
    vec3 color = (FEATURES & DISPLAY_ENLARGES) != 0 ? enlarged_world(pixel) : texelFetch(world, pixel, 0).rgb;
    color *= constants.uses_metered_exposure != 0 ? metered(constants.gain) : constants.gain;
    if ((FEATURES & DISPLAY_GLARES) != 0) {
        vec2 edge = 0.5 / textureSize(glare, 0);
        color += textureLod(glare, clamp((pixel + 0.5) * constants.glare_scale, edge, 1.0 - edge), 0.0).rgb;
    }
    if (constants.curve == 0) color = shoulder(color);
    if (constants.curve == 1) color = aces(color);
    if (constants.gamma != 1.0) color = mix(color, pow(color, vec3(1.0 / constants.gamma)), lessThan(color, vec3(1.0)));
    vec4 layer = (FEATURES & DISPLAY_OVERLAYS) != 0 ? clamp(texelFetch(overlay, pixel, 0), 0.0, 1.0) : vec4(0.0);
    return encode_srgb(min(color, constants.headroom)) * (1.0 - layer.a) + layer.rgb;
}
