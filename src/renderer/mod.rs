//! The renderer: its device, its settings, and what a caller can ask of it.

mod backend;
mod finish;
mod frame;
mod governor;
mod limits;
mod plugins;
mod settings;
mod warnings;
mod window;

use std::sync::Arc;

use glam::UVec2;
use image::{Rgb32FImage, RgbaImage};
pub use settings::{Mode, Preset, Settings};
pub use warnings::{Warning, WarningCode};

use self::backend::{Backend, Destination, Source};
use self::governor::Governor;
use self::limits::Limits;
use self::plugins::Plugins;
use self::warnings::Warnings;
use crate::display::{Signal, Ui};
use crate::error::{Error, Result};
use crate::gpu::{DeviceInfo, DeviceKind, ExternalDevice, ExternalImage, Instance, Made, Validation, Window};
use crate::profile::PassTiming;
use crate::scene::Scene;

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
    /// What the last frame was drawn with: the renderer's settings, less whatever was given up for speed or memory.
    pub drawn_with: &'a Settings,
    /// What it has made on this device so far.
    pub made: Made,
    /// What has been amiss so far, each thing once. Each was also logged.
    pub warnings: &'a [Warning],
}

impl Status<'_> {
    /// The milliseconds that the GPU took over all of [`passes`](Self::passes).
    pub fn gpu_ms(&self) -> f32 {
        gpu_ms(self.passes)
    }
}

/// This machine's Vulkan devices.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    Instance::new(None, None)?.devices()
}

/// Draws scenes, to a window or offscreen.
///
/// Its passes are puffin scopes, on the calling thread and on a track named `GPU`. To see them, turn puffin's scopes
/// on and call `puffin::GlobalProfiler::lock().new_frame()` after each frame.
///
/// When a frame fails with [`Error::DeviceLost`] or [`Error::OutOfMemory`], render again: the next frame remakes what
/// it needs from the scene, on a new device if need be, with the same settings and plug-ins.
pub struct Renderer {
    /// How it draws. Change them freely between frames.
    pub settings: Settings,
    size: UVec2,
    drawn_with: Settings,
    warnings: Warnings,
    plugins: Plugins,
    /// Only a window has one.
    governor: Option<Governor>,
    limits: Limits,
    /// The last device, and whether it traces with pipelines.
    device: (DeviceInfo, bool),
    /// Absent from the loss of a device until the next frame.
    backend: Option<Backend>,
    source: Source,
    options: Options,
}

impl Renderer {
    /// A renderer with no window, whose pictures are read with [`capture`](Self::capture).
    pub fn offscreen(size: UVec2, options: &Options) -> Result<Self> {
        Self::new(Source::Offscreen, size, options)
    }

    /// A renderer that presents to a window whose inside has this many pixels.
    pub fn for_window(window: Arc<impl Window + 'static>, size: UVec2, options: &Options) -> Result<Self> {
        Self::new(Source::Window(window), size, options)
    }

    /// A renderer on an engine's own device, for [`render_into`](Self::render_into). [`Options::gpu`] and
    /// [`Options::validation`] are the engine's business, and are not read. So is replacing a lost device, and the
    /// renderer with it.
    pub fn on_device(device: ExternalDevice, size: UVec2, options: &Options) -> Result<Self> {
        Self::new(Source::Lent(device.into_gpu(!options.fallback_bvh)?), size, options)
    }

    fn new(source: Source, size: UVec2, options: &Options) -> Result<Self> {
        options.settings.check()?;
        let backend = Backend::new(&source, options)?;
        let gpu = backend.graph.gpu();
        let mut renderer = Self {
            settings: options.settings.clone(),
            size: UVec2::ZERO,
            drawn_with: options.settings.clone(),
            warnings: Warnings::default(),
            plugins: Plugins::default(),
            governor: None,
            limits: Limits { largest_side: gpu.largest_image_side(), rendersize: None },
            device: (gpu.info().clone(), gpu.traces_rays()),
            backend: Some(backend),
            source,
            options: options.clone(),
        };
        renderer.start_governor();
        renderer.resize(size)?;
        Ok(renderer)
    }

    /// The new one may be another GPU, if the old has gone for good.
    fn replace_device(&mut self) -> Result<()> {
        let gpu = self.backend.insert(Backend::new(&self.source, &self.options)?).graph.gpu();
        (self.device, self.limits.largest_side) = ((gpu.info().clone(), gpu.traces_rays()), gpu.largest_image_side());
        self.start_governor();
        Ok(())
    }

    fn start_governor(&mut self) {
        let (Source::Window(_), (device, traces_rays)) = (&self.source, &self.device) else { return };
        if device.kind == DeviceKind::Software {
            self.warnings.raise(WarningCode::SoftwareDevice, &device.name, "it draws on the processor");
        }
        if let Some(earlier) = self.governor.replace(Governor::new(device.kind, *traces_rays)) {
            self.set_refresh_rate(earlier.refresh_rate);
        }
    }

    /// Draws one frame. It returns once the frame before this one has finished.
    pub fn render(&mut self, scene: &Scene) -> Result<()> {
        self.draw(scene, None, Destination::Window)
    }

    /// Draws one frame, with an interface over it.
    pub fn render_with_ui(&mut self, scene: &Scene, ui: &Ui) -> Result<()> {
        self.draw(scene, Some(ui), Destination::Window)
    }

    /// Draws one frame into an engine's own image, scaled to fit.
    pub fn render_into(&mut self, scene: &Scene, target: ExternalImage) -> Result<()> {
        self.draw(scene, None, Destination::Image(&target))
    }

    /// Draws a frame that is never shown, so that the driver compiles now what this scene and these settings need.
    /// Call it behind a loading screen for each mode that a player may switch to. The history is reset.
    pub fn warm_up(&mut self, scene: &Scene) -> Result<()> {
        self.draw(scene, None, Destination::Nowhere).inspect(|()| self.reset_history())
    }

    fn draw(&mut self, scene: &Scene, ui: Option<&Ui>, destination: Destination) -> Result<()> {
        self.settings.check()?;
        if self.size.min_element() == 0 {
            return Ok(());
        }
        loop {
            if self.backend.is_none() {
                self.replace_device()?;
            }
            let Err(error) = self.try_to_draw(scene, ui, destination) else { return Ok(()) };
            self.backend.take_if(|backend| match error {
                Error::DeviceLost { .. } => true,
                Error::OutOfMemory(_) => backend.release_memory().is_err(),
                _ => false,
            });
            // A window would rather be blurred than closed, but a picture for a file is never less than was asked.
            let Self { limits, drawn_with, size, warnings, .. } = self;
            match (&error, &self.source) {
                (Error::OutOfMemory(what), Source::Window(_)) if limits.shrink(drawn_with, *size, what, warnings) => {}
                _ => return Err(error),
            }
        }
    }

    fn try_to_draw(&mut self, scene: &Scene, ui: Option<&Ui>, destination: Destination) -> Result<()> {
        let Self { settings, drawn_with, warnings, plugins, size, .. } = self;
        on_backend(&mut self.backend, |backend| {
            self.limits.check(*size)?;
            *drawn_with = match &mut self.governor {
                Some(governor) => governor.steer(settings, gpu_ms(backend.graph.timings()), warnings),
                None => settings.clone(),
            };
            self.limits.apply(drawn_with, *size);
            if let Some(denoiser) = &plugins.denoiser {
                plugins::suit_denoiser(drawn_with, &**denoiser);
                drawn_with.check()?;
            }
            let signal = backend.choose_signal(settings, warnings);
            let finest_stride = settings.lighting_stride.min(drawn_with.lighting_stride);
            let request = frame::Request { settings: drawn_with, finest_stride, size: *size, signal, ui };
            backend.draw(scene, &request, destination, plugins, warnings)
        })
    }

    /// Changes the picture's size. While either side is 0, as in a minimised window, frames are skipped.
    pub fn resize(&mut self, size: UVec2) -> Result<()> {
        self.limits.check(size)?;
        if std::mem::replace(&mut self.size, size) != size {
            self.backend.iter_mut().for_each(Backend::release_pictures);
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
        self.backend.iter_mut().for_each(Backend::reset_history);
    }

    /// Waits for the last frame, and returns it as an SDR display shows it, in sRGB, whatever the real display.
    pub fn capture(&mut self) -> Result<RgbaImage> {
        on_backend(&mut self.backend, |backend| backend.capture(self.size))
    }

    /// Waits for the last frame, and returns its light in nits, before exposure, tone mapping and any interface.
    /// It is smaller than the picture where [`Settings::rendersize`] or the governor caps the world.
    pub fn capture_linear(&mut self) -> Result<Rgb32FImage> {
        on_backend(&mut self.backend, Backend::capture_linear)
    }

    /// What it runs on, and what its frames cost.
    pub fn status(&self) -> Status<'_> {
        let ((device, traces_rays), backend) = (&self.device, self.backend.as_ref());
        let tracer = match self.settings.mode {
            Mode::Classic => TracerKind::None,
            _ if *traces_rays => TracerKind::Pipeline,
            _ => TracerKind::Bvh,
        };
        Status {
            device,
            tracer,
            passes: backend.map_or(&[], |backend| backend.graph.timings()),
            signal: backend.map_or(Signal::SDR, Backend::signal),
            drawn_with: &self.drawn_with,
            made: backend.map_or(Made::default(), |backend| backend.graph.gpu().made()),
            warnings: self.warnings.all(),
        }
    }

    /// The bytes of GPU memory that it holds. Counting them is too slow for every frame.
    pub fn gpu_memory(&self) -> u64 {
        self.backend.as_ref().map_or(0, |backend| backend.graph.gpu().allocated_bytes())
    }
}

fn on_backend<T>(backend: &mut Option<Backend>, act: impl FnOnce(&mut Backend) -> Result<T>) -> Result<T> {
    let backend = backend.as_mut().ok_or(Error::NothingRendered)?;
    act(backend).map_err(|error| backend.graph.commands.explain(error))
}

fn gpu_ms(passes: &[PassTiming]) -> f32 {
    passes.iter().filter(|pass| pass.depth == 0).map(|pass| pass.gpu_ms as f32).sum()
}
