#version 460
// Covers the picture with patches to set white and peak by. They keep to the right, clear of a menu.
#include "display/signal.glsl"

struct CalibrationConstants {
    uvec2 extent;
    float headroom;
};
layout(push_constant, scalar) uniform Push { CalibrationConstants constants; };

layout(rgba16f) writeonly uniform image2D picture;

layout(local_size_x = 32, local_size_y = 2) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, constants.extent))) return;
    // From 0 to 1 over the patches, which are small, since a display reaches its peak only over a small area.
    vec2 place = ((pixel + 0.5) / constants.extent - vec2(0.6, 0.22)) / vec2(0.32, 0.56);
    ivec2 square = ivec2(place * 8.0);
    float light = 0.0;
    if (all(greaterThanEqual(place, vec2(0.0))) && all(lessThan(place, vec2(1.0)))) {
        // Steps of one stop up to white; then squares at the peak and a stop over it, which merge where the display clips.
        if (square.y < 3) light = exp2(square.x - 7.0);
        if (square.y > 3) light = constants.headroom * (1.0 + ((square.x + square.y) & 1));
    }
    imageStore(picture, pixel, vec4(encode_srgb(vec3(light)), 1.0));
}
