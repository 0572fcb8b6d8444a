#version 460
// Places a vertex of the interface, which is given in pixels.
#include "common.h"

struct UiConstants {
    vec2 extent;
};
layout(push_constant, scalar) uniform Push { UiConstants constants; };

struct UiVertex {
    vec2 position;
    vec2 uv;
    uint color;
};
layout(scalar) readonly buffer Vertices { UiVertex all[]; } vertices;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;
layout(location = 2) flat out uint texture_index;

void main() {
    UiVertex vertex = vertices.all[gl_VertexIndex];
    gl_Position = vec4(vertex.position / constants.extent * 2.0 - 1.0, 0.0, 1.0);
    uv = vertex.uv;
    color = unpackUnorm4x8(vertex.color);
    // A draw passes its texture as its instance.
    texture_index = gl_InstanceIndex;
}
