//! The public face of the frame graph.

use std::marker::PhantomData;
use std::sync::Arc;

use glam::UVec2;

use super::{Shader, Size};
use crate::error::{Error, Result};
use crate::gpu;
use crate::graph::{self, Graph};

/// An image's texels. A shader that writes one declares the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// GLSL's `rgba8`.
    Rgba8,
    /// GLSL's `rgba16f`.
    Rgba16Float,
    /// GLSL's `rgba32f`, which not every device can filter.
    Rgba32Float,
}

/// An image of this frame. It may have more texels than are in use, so give its shaders its extent.
#[derive(Clone)]
pub struct Image<'frame> {
    pub(super) raw: Arc<gpu::Image>,
    size: Size,
    frame: PhantomData<&'frame ()>,
}

impl Image<'_> {
    pub(super) fn new(raw: Arc<gpu::Image>, size: Size) -> Self {
        Self { raw, size, frame: PhantomData }
    }

    /// The texels in use, and the most that any frame will use.
    pub fn size(&self) -> Size {
        self.size
    }
}

/// Records passes into the frame, in order.
pub struct Passes<'frame>(pub(super) &'frame mut Graph);

impl<'frame> Passes<'frame> {
    /// An image whose contents are undefined. One name gives the same memory on each frame.
    pub fn image(&mut self, name: &'static str, format: Format, size: Size) -> Result<Image<'frame>> {
        let format = self.check(name, format, size)?;
        Ok(Image::new(self.0.with_callers_images(|graph| graph.image(name, format, size))?, size))
    }

    /// An image to write, and then the one written on the last frame, which is all zero if there is no history.
    pub fn history(&mut self, name: &'static str, format: Format, size: Size) -> Result<[Image<'frame>; 2]> {
        let format = self.check(name, format, size)?;
        let history = self.0.with_callers_images(|graph| graph.history(name, format, size))?;
        Ok([history.current, history.previous].map(|image| Image::new(image, size)))
    }

    /// Starts a pass, which profiles show under `label`.
    pub fn pass(&mut self, label: &'static str, shader: Shader) -> Pass<'_> {
        Pass(self.0.pass(label, shader.0).features(0))
    }

    fn check(&self, name: &str, format: Format, size: Size) -> Result<gpu::Format> {
        let most = self.0.gpu().largest_image_side();
        if size.extent.min_element() == 0
            || size.extent.cmpgt(size.capacity).any()
            || size.capacity.max_element() > most
        {
            return Err(Error::InvalidSetting(format!(
                "image `{name}` is {size:?}, and must be from 1 to {most} a side"
            )));
        }
        Ok(match format {
            Format::Rgba8 => gpu::Format::Rgba8,
            Format::Rgba16Float => gpu::Format::Rgba16Float,
            Format::Rgba32Float => gpu::Format::Rgba32Float,
        })
    }
}

/// One run of a shader. Its images are named as its variables in descriptor set 0 are.
#[must_use = "a pass does nothing until it is dispatched"]
pub struct Pass<'a>(graph::Pass<'a>);

impl<'a> Pass<'a> {
    /// Gives a `texture2D`, a `sampler2D` (which filters linearly and clamps) or an `image2D` that is only read.
    pub fn read(self, name: &'static str, image: &'a Image) -> Self {
        Self(self.0.read(name, &image.raw))
    }

    /// Gives an `image2D`, which the shader may read too.
    pub fn write(self, name: &'static str, image: &'a Image) -> Self {
        Self(self.0.write(name, &image.raw))
    }

    /// Gives the push constants: up to 128 bytes, in whole words.
    pub fn constants<T: bytemuck::Pod>(self, constants: T) -> Self {
        const { assert!(size_of::<T>() <= 128 && size_of::<T>().is_multiple_of(4)) };
        Self(self.0.constant_bytes(bytemuck::bytes_of(&constants)))
    }

    /// Runs the shader at least once for each element of `extent`.
    pub fn dispatch(self, extent: UVec2) -> Result<()> {
        self.0.dispatch(extent)
    }
}
