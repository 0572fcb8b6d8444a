//! The renderer: its device, its settings, and what a caller can ask of it.

mod finish;
mod frame;
mod governor;
mod plugins;
mod settings;
mod warnings;
mod window;

use std::sync::Arc;

use glam::UVec2;
use half::f16;
use image::{Rgb32FImage, RgbaImage};
pub use settings::{Mode, Preset, Settings};
pub use warnings::{Warning, WarningCode};

use self::governor::Governor;
use self::warnings::Warnings;
use self::window::Presenter;
use crate::display::{Signal, Ui};
use crate::error::{Error, Result};
use crate::gpu::{
    DeviceInfo, DeviceKind, ExternalDevice, ExternalImage, Format, Gpu, GpuRequest, Instance, Surface, Validation,
    Window,
};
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
    /// The passes of the newest frame that the GPU has finished, which until a capture is the one before the last.
    pub passes: &'a [PassTiming],
    /// What the last frame was shown in.
    pub signal: Signal,
    /// What the last frame was drawn with: the renderer's settings, less whatever the governor gave up.
    pub drawn_with: &'a Settings,
    /// What has been amiss so far, each thing once. Each was also logged.
    pub warnings: &'a [Warning],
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
    output: Option<finish::Output>,
    drawn_with: Settings,
    warnings: Warnings,
    presenter: Option<Presenter>,
    governor: Option<Governor>,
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
        let mut renderer = Self::new(surface.instance.clone(), Some(surface), size, options)?;
        let gpu = renderer.graph.gpu();
        if gpu.info().kind == DeviceKind::Software {
            renderer.warnings.raise(WarningCode::SoftwareDevice, &gpu.info().name, "it draws on the processor");
        }
        renderer.governor = Some(Governor::new(gpu.info().kind, gpu.traces_rays()));
        Ok(renderer)
    }

    /// A renderer on an engine's own device, for [`render_into`](Self::render_into). [`Options::gpu`] and
    /// [`Options::validation`] are the engine's business, and are not read.
    pub fn on_device(device: ExternalDevice, size: UVec2, options: &Options) -> Result<Self> {
        Self::on_gpu(device.into_gpu(!options.fallback_bvh)?, None, size, options)
    }

    fn new(instance: Arc<Instance>, surface: Option<Surface>, size: UVec2, options: &Options) -> Result<Self> {
        let request = GpuRequest {
            name: options.gpu.as_deref(),
            allow_ray_tracing: !options.fallback_bvh,
            surface: surface.as_ref(),
        };
        Self::on_gpu(Gpu::new(instance, &request)?, surface, size, options)
    }

    fn on_gpu(gpu: Arc<Gpu>, surface: Option<Surface>, size: UVec2, options: &Options) -> Result<Self> {
        options.settings.check()?;
        if !options.fallback_bvh && !gpu.traces_rays() {
            log::info!("{} has no ray-tracing pipelines, so rays are traced in compute", gpu.info().name);
        }
        let mut graph = Graph::new(&gpu)?;
        let mut renderer = Self {
            settings: options.settings.clone(),
            size: UVec2::ZERO,
            stages: frame::Stages::new(&mut graph.commands)?,
            output: None,
            drawn_with: options.settings.clone(),
            warnings: Warnings::default(),
            presenter: surface.map(|surface| Presenter::new(&gpu, surface)),
            governor: None,
            graph,
        };
        renderer.resize(size)?;
        Ok(renderer)
    }

    /// Draws one frame. It returns once the frame before this one has finished.
    pub fn render(&mut self, scene: &Scene) -> Result<()> {
        self.draw(scene, None, None)
    }

    /// Draws one frame, with an interface over it.
    pub fn render_with_ui(&mut self, scene: &Scene, ui: &Ui) -> Result<()> {
        self.draw(scene, Some(ui), None)
    }

    /// Draws one frame into an engine's own image, scaled to fit.
    pub fn render_into(&mut self, scene: &Scene, target: ExternalImage) -> Result<()> {
        self.draw(scene, None, Some(target))
    }

    fn draw(&mut self, scene: &Scene, ui: Option<&Ui>, target: Option<ExternalImage>) -> Result<()> {
        self.settings.check()?;
        if self.size.min_element() == 0 {
            return Ok(());
        }
        let Self { settings, warnings, graph, .. } = self;
        self.drawn_with = match &mut self.governor {
            Some(governor) => governor.steer(settings, gpu_ms(graph.timings()), warnings),
            None => settings.clone(),
        };
        if let Some(denoiser) = &self.stages.denoiser {
            plugins::suit_denoiser(&mut self.drawn_with, &**denoiser);
            self.drawn_with.check()?;
        }
        let signal = self.presenter.as_mut().map_or(Signal::SDR, |presenter| presenter.signal(settings, warnings));
        let finest_stride = settings.lighting_stride.min(self.drawn_with.lighting_stride);
        let request = frame::Request { settings: &self.drawn_with, finest_stride, size: self.size, signal, ui };
        let recorded = self.stages.record(graph, scene, &request, warnings);
        if let (Ok(output), Some(target)) = (&recorded, target) {
            graph.commands.copy_out(&output.encoded, target);
        }
        // A frame that failed is still submitted, for the uploads that it had recorded.
        let window = self.presenter.as_mut().zip(recorded.as_ref().ok());
        let how = signal.presentation(settings.vsync);
        let ended = graph.end_frame(window.map(|(window, output)| (&mut window.swapchain, &*output.encoded, how)));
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

    /// Tells the governor the refresh rate of the window's display, which it takes to be 60 Hz until then.
    pub fn set_refresh_rate(&mut self, hertz: f32) {
        if let Some(governor) = self.governor.as_mut().filter(|_| hertz.is_finite() && hertz >= 1.0) {
            governor.refresh_rate = hertz;
        }
    }

    /// The picture's size in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Forgets all earlier frames. Call it after a camera cut.
    pub fn reset_history(&mut self) {
        self.stages.reset_history();
    }

    /// Waits for the last frame, and returns it as an SDR display shows it, in sRGB, whatever the real display.
    pub fn capture(&mut self) -> Result<RgbaImage> {
        let output = self.output.as_ref().ok_or(Error::NothingRendered)?;
        let bytes = self.stages.finisher.capture(&mut self.graph, output).map_err(|error| self.graph.explain(error))?;
        self.graph.collect_timings()?;
        RgbaImage::from_raw(self.size.x, self.size.y, bytes).ok_or(Error::NothingRendered)
    }

    /// Waits for the last frame, and returns its light in nits, before exposure, tone mapping and any interface.
    /// It is smaller than the picture where [`Settings::rendersize`] or the governor caps the world.
    pub fn capture_linear(&mut self) -> Result<Rgb32FImage> {
        let finish::Output { exposed, pre_exposure, .. } = self.output.as_ref().ok_or(Error::NothingRendered)?;
        let (world, commands) = (&exposed.world, &mut self.graph.commands);
        let texels: Result<Vec<[f32; 4]>> = match world.format() {
            Format::Rgba32Float => commands.download_image(world),
            _ => commands
                .download_image::<[f16; 4]>(world)
                .map(|texels| texels.iter().map(|texel| texel.map(f16::to_f32)).collect()),
        };
        let texels = texels.map_err(|error| self.graph.explain(error))?;
        let nits = texels.iter().flat_map(|texel| &texel[..3]).map(|light| light / pre_exposure);
        Rgb32FImage::from_raw(world.extent().x, world.extent().y, nits.collect()).ok_or(Error::NothingRendered)
    }

    /// What it runs on, and what its frames cost.
    pub fn status(&self) -> Status<'_> {
        let gpu = self.graph.gpu();
        let tracer = match self.settings.mode {
            Mode::Classic => TracerKind::None,
            _ if gpu.traces_rays() => TracerKind::Pipeline,
            _ => TracerKind::Bvh,
        };
        Status {
            device: gpu.info(),
            tracer,
            passes: self.graph.timings(),
            signal: self.output.as_ref().map_or(Signal::SDR, |output| output.signal),
            drawn_with: &self.drawn_with,
            warnings: self.warnings.all(),
        }
    }

    /// The bytes of GPU memory that it holds. Counting them is too slow for every frame.
    pub fn gpu_memory(&self) -> u64 {
        self.graph.gpu().allocated_bytes()
    }
}

fn gpu_ms(passes: &[PassTiming]) -> f32 {
    passes.iter().filter(|pass| pass.depth == 0).map(|pass| pass.gpu_ms as f32).sum()
}
