//! The frame graph. A frame is a straight line of passes, each recorded as it is declared.
//!
//! A pass names its resources as its shader does. The graph checks them against the SPIR-V, derives the barriers,
//! and times the pass.

mod packing;
mod pass;
mod pipelines;
mod resource;
mod resources;
mod sharing;
#[cfg(test)]
pub mod tests;
mod work_list;

use std::sync::Arc;

pub use pass::{Bundle, Pass};
pub use resources::{History, Size};
pub use work_list::WorkList;

use self::resource::Shape;
use self::resources::{Request, Resources};
use crate::error::Result;
use crate::gpu::{Buffer, Commands, FRAMES_IN_FLIGHT, Format, Gpu, Image, Presentation, Shader, Swapchain};
use crate::profile::{PassTiming, Profiler};

pub struct Graph {
    pub commands: Commands,
    /// The value of every shader's specialization constant: the `FEATURE_` bits that this frame needs.
    pub features: u32,
    resources: Resources,
    /// Kept apart, so that a caller's names never clash with the renderer's.
    callers_images: Resources,
    pipelines: pipelines::Pipelines,
    /// What the passes have asked for, while they are only rehearsed.
    rehearsal: Option<Vec<pipelines::Recipe>>,
    profiler: Profiler,
}

impl Graph {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let (resources, callers_images, rehearsal, profiler) = Default::default();
        Ok(Self {
            commands: Commands::new(gpu)?,
            features: 0,
            resources,
            callers_images,
            pipelines: pipelines::Pipelines::new(),
            rehearsal,
            profiler,
        })
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        self.commands.gpu()
    }

    /// Starts a pass. One that traces rays runs on whichever tracer the device has.
    pub fn pass(&mut self, label: &'static str, shader: &'static Shader) -> Pass<'_> {
        Pass::new(self, label, shader)
    }

    /// An image for this frame, whose contents are undefined. Drop it after its last pass, and its memory is used again.
    ///
    /// A texel that no pass writes may still be read with a weight of zero, which must not find a NaN there. So an image
    /// of floats has memory of its own, which starts at zero and is the same on each frame.
    pub fn image(&mut self, name: &'static str, format: Format, size: Size) -> Result<Arc<Image>> {
        let request = image_request(name, format, size, !format.has_nan());
        Ok(self.resources.transient(&mut self.commands, request)?.into_image())
    }

    /// An image whose every texel in use is written before any is read, so that even floats may share memory.
    pub fn filled_image(&mut self, name: &'static str, format: Format, size: Size) -> Result<Arc<Image>> {
        Ok(self.resources.transient(&mut self.commands, image_request(name, format, size, true))?.into_image())
    }

    /// An image to write, like [`Self::image`], and the one written on the last frame.
    pub fn history(&mut self, name: &'static str, format: Format, size: Size) -> Result<History> {
        self.resources.history(&mut self.commands, image_request(name, format, size, !format.has_nan()))
    }

    /// An image to write, like [`Self::filled_image`], and the one written on the last frame.
    pub fn filled_history(&mut self, name: &'static str, format: Format, size: Size) -> Result<History> {
        self.resources.history(&mut self.commands, image_request(name, format, size, true))
    }

    /// A buffer of `count` values for this frame, whose contents are undefined. It shares memory as an image does.
    pub fn buffer<T>(&mut self, name: &'static str, count: u64) -> Result<Arc<Buffer>> {
        let request = Request { name, shape: Shape::Buffer(count * size_of::<T>() as u64), may_share: true };
        Ok(self.resources.transient(&mut self.commands, request)?.into_buffer())
    }

    /// Runs `ask` with the caller's images in place of the renderer's. They are never rehearsed, so they share nothing.
    pub fn with_callers_images<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.resources, &mut self.callers_images);
        let answer = ask(self);
        std::mem::swap(&mut self.resources, &mut self.callers_images);
        answer
    }

    /// Makes every history absent on the next frame.
    pub fn reset_history(&mut self) {
        self.resources.forget();
        self.callers_images.forget();
    }

    /// Frees every image, so that the next frame makes them at their new sizes.
    pub fn release_images(&mut self) {
        self.resources.release();
        self.callers_images.release();
    }

    /// Runs `record` without running its passes, lays out the memory of what it asks for, and makes its pipelines in
    /// parallel. The histories are lost, so it suits only a frame that has none.
    pub fn rehearse<T>(&mut self, record: impl FnOnce(&mut Self) -> Result<T>) -> Result<()> {
        self.rehearsal = Some(Vec::new());
        self.resources.begin_rehearsal();
        let recorded = record(self).map(drop);
        let recipes = self.rehearsal.take().unwrap_or_default();
        recorded.and(self.resources.end_rehearsal(&mut self.commands))?;
        self.pipelines.make_all(&mut self.commands, recipes)
    }

    /// Times `record` as one mark, with its passes nested inside.
    pub fn scope<T>(&mut self, name: &'static str, record: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.detailed_scope(name, String::new, record)
    }

    fn detailed_scope<T>(
        &mut self,
        name: &'static str,
        detail: impl FnOnce() -> String,
        record: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.rehearsal.is_some() {
            return record(self);
        }
        self.profiler.begin(name, detail, self.commands.write_timestamp());
        self.commands.begin_label(name);
        let result = record(self);
        self.commands.end_label();
        self.profiler.end(self.commands.write_timestamp());
        result
    }

    /// Submits the frame, shows its picture if there is a window, and waits until another frame may be recorded.
    pub fn end_frame(&mut self, window: Option<(&mut Swapchain, &Image, Presentation)>) -> Result<()> {
        puffin::profile_scope!("swap");
        let submitted_at = puffin::now_ns();
        let shown = match window {
            Some((swapchain, picture, how)) => swapchain.present(&mut self.commands, picture, how),
            None => self.commands.submit_frame(),
        };
        let readings = self.commands.next_frame()?;
        self.profiler.end_frame(submitted_at, &readings, FRAMES_IN_FLIGHT);
        self.resources.end_frame();
        self.callers_images.end_frame();
        self.pipelines.reload_if_changed();
        shown
    }

    /// Waits for the last frame, and takes its timings now instead of at the end of the next.
    pub fn collect_timings(&mut self) -> Result<()> {
        let readings = self.commands.last_readings()?;
        self.profiler.finish_frame(&readings);
        Ok(())
    }

    pub fn timings(&self) -> &[PassTiming] {
        self.profiler.timings()
    }
}

fn image_request(name: &'static str, format: Format, size: Size, may_share: bool) -> Request {
    Request { name, shape: Shape::Image(format, size.capacity), may_share }
}
