#version 460
// The interface is blended as it is encoded, which is what its designers expect.
#extension GL_EXT_nonuniform_qualifier : require

layout(set = 1, binding = 0) uniform texture2D textures[];
layout(set = 1, binding = 2) uniform sampler samplers[1];

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) flat in uint texture_index;
layout(location = 0) out vec4 result;

void main() { result = color * textureLod(nonuniformEXT(sampler2D(textures[texture_index], samplers[0])), uv, 0.0); }
