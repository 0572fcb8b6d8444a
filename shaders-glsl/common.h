// What every GLSL shader starts with. Bindings are numbered by the compiler and given by name.
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_samplerless_texture_functions : require

// The build script mirrors a header's `static const`s in Rust.
#define static

#include "../shaders-hlsl/common/basics.h"
