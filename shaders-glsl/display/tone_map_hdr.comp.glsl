#version 460
// The picture for an HDR display, which goes on past white.
#include "display/tone_curve.glsl"

layout(rgba16f) writeonly uniform image2D picture;

layout(local_size_x = 32, local_size_y = 2) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, constants.extent))) imageStore(picture, pixel, vec4(tone_mapped(pixel), 1.0));
}
