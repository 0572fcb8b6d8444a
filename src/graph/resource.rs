//! An image or a buffer that the graph hands out by name.

use std::sync::Arc;

use glam::UVec2;

use crate::error::Result;
use crate::gpu::{Block, Buffer, Commands, Format, Gpu, Image, Memory, Needs};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Image(Format, UVec2),
    /// Of this many bytes.
    Buffer(u64),
}

impl Shape {
    /// Whether a resource of this shape will do for the other.
    pub fn holds(self, other: Self) -> bool {
        match (self, other) {
            (Self::Image(format, extent), Self::Image(wanted, least)) => format == wanted && extent.cmpge(least).all(),
            (Self::Buffer(bytes), Self::Buffer(least)) => bytes >= least,
            _ => false,
        }
    }
}

#[derive(Clone)]
pub(super) enum Resource {
    Image(Arc<Image>),
    Buffer(Arc<Buffer>),
}

impl Resource {
    /// With memory of its own.
    pub fn new(gpu: &Arc<Gpu>, name: &str, shape: Shape) -> Result<Self> {
        Ok(match shape {
            Shape::Image(format, extent) => Self::Image(Image::new(gpu, name, extent, format)?.into()),
            Shape::Buffer(bytes) => Self::Buffer(Buffer::new(gpu, name, bytes, Memory::Device)?.into()),
        })
    }

    /// With no memory, so that no command may use it.
    pub fn unplaced(gpu: &Arc<Gpu>, name: &str, shape: Shape) -> Result<Self> {
        Ok(match shape {
            Shape::Image(format, extent) => Self::Image(Image::unplaced(gpu, name, extent, format)?.into()),
            Shape::Buffer(bytes) => Self::Buffer(Buffer::unplaced(gpu, name, bytes)?.into()),
        })
    }

    pub fn placed(gpu: &Arc<Gpu>, name: &str, shape: Shape, block: Arc<Block>, offset: u64) -> Result<Self> {
        Ok(match shape {
            Shape::Image(format, extent) => {
                Self::Image(Image::unplaced(gpu, name, extent, format)?.place(block, offset)?.into())
            }
            Shape::Buffer(bytes) => Self::Buffer(Buffer::unplaced(gpu, name, bytes)?.place(block, offset)?.into()),
        })
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Image(image) => Shape::Image(image.format(), image.extent()),
            Self::Buffer(buffer) => Shape::Buffer(buffer.size()),
        }
    }

    pub fn needs(&self) -> Needs {
        match self {
            Self::Image(image) => image.needs(),
            Self::Buffer(buffer) => buffer.needs(),
        }
    }

    /// Whether there is another handle to it than this one.
    pub fn is_held(&self) -> bool {
        match self {
            Self::Image(image) => Arc::strong_count(image) > 1,
            Self::Buffer(buffer) => Arc::strong_count(buffer) > 1,
        }
    }

    /// Readies it for use after others have used its memory.
    pub fn take_over(&self, commands: &mut Commands) {
        match self {
            Self::Image(image) => commands.take_over(image.tracker()),
            Self::Buffer(buffer) => commands.take_over(buffer.tracker()),
        }
    }

    pub fn into_image(self) -> Arc<Image> {
        let Self::Image(image) = self else { unreachable!("only an image holds an image's shape") };
        image
    }

    pub fn into_buffer(self) -> Arc<Buffer> {
        let Self::Buffer(buffer) = self else { unreachable!("only a buffer holds a buffer's shape") };
        buffer
    }
}
