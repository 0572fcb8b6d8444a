//! The frame graph. A frame is a straight line of passes, each recorded as it is declared.
//!
//! A pass names its resources as its shader does. The graph checks them against the SPIR-V, derives the barriers,
//! and times the pass.

mod images;
mod pass;
mod pipelines;
#[cfg(test)]
pub mod tests;
mod work_list;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use images::{History, Size};
pub use pass::{Bundle, Pass};
pub use work_list::WorkList;

use crate::error::Result;
use crate::gpu::{Commands, FRAMES_IN_FLIGHT, Format, Gpu, Image, Presentation, Shader, Swapchain};
use crate::profile::{PassTiming, Profiler};

pub struct Graph {
    pub commands: Commands,
    /// The value of every shader's specialization constant: the `FEATURE_` bits that this frame needs.
    pub features: u32,
    images: images::Images,
    /// Kept apart, so that a caller's names never clash with the renderer's.
    callers_images: images::Images,
    work_lists: HashMap<&'static str, WorkList>,
    pipelines: pipelines::Pipelines,
    /// What the passes have asked for, while they are only rehearsed.
    rehearsal: Option<Vec<pipelines::Recipe>>,
    /// The features that have been.
    rehearsed: HashSet<u32>,
    profiler: Profiler,
}

impl Graph {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let (images, callers_images, work_lists, rehearsal, rehearsed, profiler) = Default::default();
        Ok(Self {
            commands: Commands::new(gpu)?,
            features: 0,
            images,
            callers_images,
            work_lists,
            pipelines: pipelines::Pipelines::new(),
            rehearsal,
            rehearsed,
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

    /// An image for this frame, whose contents are undefined. One name gives the same memory on each frame.
    pub fn image(&mut self, name: &'static str, format: Format, size: Size) -> Result<Arc<Image>> {
        self.images.transient(&mut self.commands, name, format, size)
    }

    /// An image to write, and the one written on the last frame.
    pub fn history(&mut self, name: &'static str, format: Format, size: Size) -> Result<History> {
        self.images.history(&mut self.commands, name, format, size)
    }

    /// Runs `ask` with the caller's images in place of the renderer's.
    pub fn with_callers_images<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.images, &mut self.callers_images);
        let answer = ask(self);
        std::mem::swap(&mut self.images, &mut self.callers_images);
        answer
    }

    /// Makes every history absent on the next frame.
    pub fn reset_history(&mut self) {
        self.images.forget();
        self.callers_images.forget();
    }

    /// Frees every image, so that the next frame makes them at their new sizes.
    pub fn release_images(&mut self) {
        self.images.release();
        self.callers_images.release();
        self.work_lists.clear();
    }

    /// Once for each set of features, runs `record` without running its passes, and makes their pipelines in parallel.
    /// Its histories are lost, so it suits only a frame that has none.
    pub fn rehearse<T>(&mut self, record: impl FnOnce(&mut Self) -> Result<T>) -> Result<()> {
        if !self.rehearsed.insert(self.features) {
            return Ok(());
        }
        self.rehearsal = Some(Vec::new());
        let recorded = record(self);
        let recipes = self.rehearsal.take().unwrap_or_default();
        recorded.and_then(|_| self.pipelines.make_all(&mut self.commands, recipes))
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
        self.images.end_frame();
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
