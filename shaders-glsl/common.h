// What every GLSL shader starts with. Bindings are numbered by the compiler and given by name.
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_samplerless_texture_functions : require

// The build script mirrors a header's `static const`s in Rust.
#define static

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
