//! The embedded shaders, and the structs and constants that they share with Rust. The build script lists both.

/// Compiled SPIR-V.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    /// Its source's file name up to the first dot.
    pub name: &'static str,
    /// Each module's kind (`comp`, `rays`, `vert` or `frag`) and code. A tracing pass has the first two.
    pub modules: &'static [(&'static str, &'static [u8])],
}

/// Each member's name and byte offset.
pub type Members = &'static [(&'static str, usize)];

/// A Rust struct that mirrors one in a shader.
pub trait ShaderStruct: bytemuck::Pod {
    const MEMBERS: Members;
}

pub mod shaders {
    use super::Shader;

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub mod shared {
    include!(concat!(env!("OUT_DIR"), "/shared.rs"));
}
