//! The embedded shaders, and the structs and constants that they share with Rust. The build script lists both.

/// Compiled SPIR-V.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    /// Its source's file name up to the first dot.
    pub name: &'static str,
    /// Whether the build script knows it and its structs.
    pub is_built_in: bool,
    /// Each module's kind (`comp`, `rays`, `vert` or `frag`) and code. A tracing pass has the first two.
    pub modules: &'static [(&'static str, &'static [u8])],
}

/// A compute shader of the caller's own.
#[derive(Clone, Copy, Debug)]
pub struct CallersShader(pub(crate) &'static Shader);

impl CallersShader {
    /// Makes one, which is never freed. The SPIR-V must keep its debug names, and call its entry point `main`.
    ///
    /// # Safety
    ///
    /// The driver runs the code as it is. It must be valid SPIR-V for Vulkan 1.3 with no optional feature, use only
    /// descriptor set 0, and stay within its images and constants.
    pub unsafe fn compute(name: &'static str, spirv: &'static [u8]) -> Self {
        Self(Box::leak(Box::new(Shader { name, is_built_in: false, modules: vec![("comp", spirv)].leak() })))
    }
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
