//! The renderer: its device, its settings, and what a caller can ask of it.

mod frame;
mod settings;

use std::sync::Arc;

use glam::UVec2;
use half::f16;
use image::{Rgb32FImage, RgbaImage};
pub use settings::{Mode, Preset, Settings};

use crate::display::Ui;
use crate::error::{Error, Result};
use crate::gpu::{DeviceInfo, Format, Gpu, GpuRequest, Instance, Surface, Swapchain, Validation, Window};
use crate::graph::Graph;
use crate::profile::PassTiming;
use crate::scene::Scene;

/// The most pixels that a picture may have: twice an 8K display's.
const MOST_PIXELS: u64 = 1 << 26;

/// What is fixed when a renderer is made, and its first settings.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Part of a device's name, or its index. Without it, the best device is taken.
    pub gpu: Option<String>,
    /// Traces in compute, and enables no ray-tracing extension.
    pub fallback_bvh: bool,
    /// Turns the Khronos validation layer on, with its synchronization checks, and collects its messages here.
    pub validation: Option<Validation>,
    /// How to draw.
    pub settings: Settings,
}

/// What traces a renderer's rays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TracerKind {
    /// `VK_KHR_ray_tracing_pipeline`.
    Pipeline,
    /// A hierarchy walked in compute shaders.
    Bvh,
    /// Nothing, in classic mode.
    None,
}

/// What a renderer runs on, and what its frames cost.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Status<'a> {
    /// The device.
    pub device: &'a DeviceInfo,
    /// What traces its rays.
    pub tracer: TracerKind,
    /// The passes of the newest frame that the GPU has finished, which is the one before the last rendered.
    pub passes: &'a [PassTiming],
}

/// This machine's Vulkan devices.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    Instance::new(None, None)?.devices()
}

/// Draws scenes, to a window or offscreen.
///
/// Its passes are puffin scopes, on the calling thread and on a track named `GPU`. To see them, turn puffin's scopes
/// on and call `puffin::GlobalProfiler::lock().new_frame()` after each frame.
pub struct Renderer {
    /// How it draws. Change them freely between frames.
    pub settings: Settings,
    size: UVec2,
    stages: frame::Stages,
    output: Option<frame::Output>,
    swapchain: Option<Swapchain>,
    graph: Graph,
}

impl Renderer {
    /// A renderer with no window, whose pictures are read with [`capture`](Self::capture).
    pub fn offscreen(size: UVec2, options: &Options) -> Result<Self> {
        Self::new(Instance::new(None, options.validation.as_ref())?, None, size, options)
    }

    /// A renderer that presents to a window whose inside has this many pixels.
    pub fn for_window(window: Arc<impl Window + 'static>, size: UVec2, options: &Options) -> Result<Self> {
        let surface = Surface::new(window, options.validation.as_ref())?;
        Self::new(surface.instance.clone(), Some(surface), size, options)
    }

    fn new(instance: Arc<Instance>, surface: Option<Surface>, size: UVec2, options: &Options) -> Result<Self> {
        options.settings.check()?;
        let request = GpuRequest {
            name: options.gpu.as_deref(),
            allow_ray_tracing: !options.fallback_bvh,
            surface: surface.as_ref(),
        };
        let gpu = Gpu::new(instance, &request)?;
        if !options.fallback_bvh && !gpu.traces_rays() {
            log::info!("{} has no ray-tracing pipelines, so rays are traced in compute", gpu.info().name);
        }
        let mut graph = Graph::new(&gpu)?;
        let mut renderer = Self {
            settings: options.settings.clone(),
            size: UVec2::ZERO,
            stages: frame::Stages::new(&mut graph.commands)?,
            output: None,
            swapchain: surface.map(|surface| Swapchain::new(&gpu, surface)),
            graph,
        };
        renderer.resize(size)?;
        Ok(renderer)
    }

    /// Draws one frame. It returns once the frame before this one has finished.
    pub fn render(&mut self, scene: &Scene) -> Result<()> {
        self.draw(scene, None)
    }

    /// Draws one frame, with an interface over it.
    pub fn render_with_ui(&mut self, scene: &Scene, ui: &Ui) -> Result<()> {
        self.draw(scene, Some(ui))
    }

    fn draw(&mut self, scene: &Scene, ui: Option<&Ui>) -> Result<()> {
        self.settings.check()?;
        if self.size.min_element() == 0 {
            return Ok(());
        }
        let recorded = self.stages.record(&mut self.graph, scene, ui, &self.settings, self.size);
        // A frame that failed is still submitted, for the uploads that it had recorded.
        let window = self.swapchain.as_mut().zip(recorded.as_ref().ok());
        let ended =
            self.graph.end_frame(window.map(|(swapchain, output)| (swapchain, &*output.picture, self.settings.vsync)));
        self.output = Some(recorded.map_err(|error| self.graph.explain(error)).inspect_err(|_| self.reset_history())?);
        ended
    }

    /// Changes the picture's size. While either side is 0, as in a minimised window, frames are skipped.
    pub fn resize(&mut self, size: UVec2) -> Result<()> {
        // Overscan may add half again.
        let most = self.graph.gpu().largest_image_side() * 2 / 3;
        if size.max_element() > most || size.as_u64vec2().element_product() > MOST_PIXELS {
            let limit = format!("at most {most} pixels a side and {MOST_PIXELS} in all");
            return Err(Error::InvalidSetting(format!("{}x{} is too large; this GPU draws {limit}", size.x, size.y)));
        }
        if std::mem::replace(&mut self.size, size) != size {
            self.output = None;
            self.graph.release_images();
            self.reset_history();
        }
        Ok(())
    }

    /// The picture's size in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Forgets all earlier frames. Call it after a camera cut.
    pub fn reset_history(&mut self) {
        self.stages.reset_history();
    }

    /// Waits for the last frame, and returns it as a display shows it, in sRGB.
    pub fn capture(&mut self) -> Result<RgbaImage> {
        let picture = &self.output.as_ref().ok_or(Error::NothingRendered)?.picture;
        let bytes = self.graph.commands.download_image(picture).map_err(|error| self.graph.explain(error))?;
        RgbaImage::from_raw(self.size.x, self.size.y, bytes).ok_or(Error::NothingRendered)
    }

    /// Waits for the last frame, and returns its light in nits, before exposure, tone mapping and any interface.
    pub fn capture_linear(&mut self) -> Result<Rgb32FImage> {
        let frame::Output { world, pre_exposure, .. } = self.output.as_ref().ok_or(Error::NothingRendered)?;
        let commands = &mut self.graph.commands;
        let texels: Result<Vec<[f32; 4]>> = match world.format() {
            Format::Rgba32Float => commands.download_image(world),
            _ => commands
                .download_image::<[f16; 4]>(world)
                .map(|texels| texels.iter().map(|texel| texel.map(f16::to_f32)).collect()),
        };
        let texels = texels.map_err(|error| self.graph.explain(error))?;
        let nits = texels.iter().flat_map(|texel| &texel[..3]).map(|light| light / pre_exposure);
        Rgb32FImage::from_raw(self.size.x, self.size.y, nits.collect()).ok_or(Error::NothingRendered)
    }

    /// What it runs on, and what its frames cost.
    pub fn status(&self) -> Status<'_> {
        let gpu = self.graph.gpu();
        let tracer = match self.settings.mode {
            Mode::Classic => TracerKind::None,
            _ if gpu.traces_rays() => TracerKind::Pipeline,
            _ => TracerKind::Bvh,
        };
        Status { device: gpu.info(), tracer, passes: self.graph.timings() }
    }

    /// The bytes of GPU memory that it holds. Counting them is too slow for every frame.
    pub fn gpu_memory(&self) -> u64 {
        self.graph.gpu().allocated_bytes()
    }
}
