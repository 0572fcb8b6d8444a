//! Vulkan, behind safe types. This is the only module that uses `ash` or `unsafe`.
//!
//! Every resource holds the [`Gpu`] alive, and dropping one only queues it: it is destroyed once the commands
//! that may use it have finished. That is what makes each handle valid in the `unsafe` calls here.

mod acceleration;
mod adapter;
mod bindless;
mod breadcrumbs;
mod buffer;
mod commands;
mod descriptors;
mod device;
mod draw;
mod encoding;
mod external;
mod image;
mod instance;
mod loader;
mod memory;
mod pipeline;
mod reflect;
mod shader;
mod staging;
mod swapchain;
mod sync;
mod tallies;
mod transfer;
mod watchdog;

pub use acceleration::{AccelerationStructure, PendingCompaction, TopLevelInstance, Triangles};
pub use adapter::{DeviceInfo, DeviceKind};
pub use bindless::{BoundTexture, sampler_index};
pub use buffer::{Buffer, Memory};
pub use commands::{Commands, FRAMES_IN_FLIGHT};
pub use descriptors::{Bound, Resource};
pub use device::{Gpu, GpuRequest, Made};
pub use draw::{Attachments, Cull, Draw};
pub use encoding::{Encoding, Presentation};
pub use external::{ExternalDevice, ExternalImage};
pub use image::{Format, Image};
pub use instance::{Instance, Validation};
pub use memory::{Block, Needs};
pub use pipeline::{Blend, Pipeline, PipelineKind};
pub use reflect::{Binding, BindingKind, StructLayout};
pub use shader::{CallersShader, Members, Shader, ShaderStruct, shaders, shared};
pub use swapchain::{Surface, Swapchain, Window};
pub use sync::{Access, Tracker};
pub use watchdog::work;

use ash::vk;

use crate::error::{Error, Result};

/// Turns a Vulkan result into ours, naming what was being made.
trait Making<T> {
    fn making(self, what: &str) -> Result<T>;
}

impl<T> Making<T> for Result<T, vk::Result> {
    fn making(self, what: &str) -> Result<T> {
        self.map_err(|result| match result {
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Error::OutOfMemory(what.into())
            }
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost { last_pass: String::new() },
            _ => Error::Vulkan { what: what.into(), cause: format!("{result:?}") },
        })
    }
}
