//! All of a renderer that lives on its device, and so is made again when that is lost.

use std::sync::Arc;

use glam::UVec2;
use half::f16;
use image::{Rgb32FImage, RgbaImage};

use super::finish::Output;
use super::frame::{Request, Stages};
use super::plugins::Plugins;
use super::warnings::Warnings;
use super::window::Presenter;
use super::{Options, Settings};
use crate::display::Signal;
use crate::error::{Error, Result};
use crate::gpu::{ExternalImage, Format, Gpu, GpuRequest, Instance, Surface, Window};
use crate::graph::Graph;
use crate::scene::Scene;

/// Where a renderer gets its device.
pub enum Source {
    Offscreen,
    Window(Arc<dyn Window>),
    Lent(Arc<Gpu>),
}

/// Where a frame goes, besides to a capture.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Window,
    Image(&'a ExternalImage),
    Nowhere,
}

pub struct Backend {
    /// Made by the first frame, and by the first after memory has run out.
    stages: Option<Stages>,
    output: Option<Output>,
    presenter: Option<Presenter>,
    pub graph: Graph,
}

impl Backend {
    pub fn new(source: &Source, options: &Options) -> Result<Self> {
        let validation = options.validation.as_ref();
        let open = |instance, surface: Option<&Surface>| {
            let (name, allow_ray_tracing) = (options.gpu.as_deref(), !options.fallback_bvh);
            Gpu::new(instance, &GpuRequest { name, allow_ray_tracing, surface })
        };
        let (gpu, surface) = match source {
            Source::Offscreen => (open(Instance::new(None, validation)?, None)?, None),
            Source::Window(window) => {
                let surface = Surface::new(window.clone(), validation)?;
                (open(surface.instance.clone(), Some(&surface))?, Some(surface))
            }
            Source::Lent(gpu) => (gpu.clone(), None),
        };
        if !options.fallback_bvh && !gpu.traces_rays() {
            log::info!("{} has no ray-tracing pipelines, so rays are traced in compute", gpu.info().name);
        }
        let presenter = surface.map(|surface| Presenter::new(&gpu, surface));
        Ok(Self { stages: None, output: None, presenter, graph: Graph::new(&gpu)? })
    }

    /// What to send on this frame.
    pub fn choose_signal(&mut self, settings: &Settings, warnings: &mut Warnings) -> Signal {
        self.presenter.as_mut().map_or(Signal::SDR, |presenter| presenter.signal(settings, warnings))
    }

    /// What the last frame was shown in.
    pub fn signal(&self) -> Signal {
        self.output.as_ref().map_or(Signal::SDR, |output| output.signal)
    }

    pub fn draw(
        &mut self,
        scene: &Scene,
        request: &Request,
        destination: Destination,
        plugins: &mut Plugins,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let graph = &mut self.graph;
        graph.commands.check()?;
        let stages = match &mut self.stages {
            Some(stages) => stages,
            none => none.insert(Stages::new(&mut graph.commands)?),
        };
        let recorded = stages.record(graph, scene, request, plugins, warnings, &mut self.output);
        if let (Ok(output), Destination::Image(target)) = (&recorded, destination) {
            graph.commands.copy_out(&output.encoded, target);
        }
        // A frame that failed is still submitted, for the uploads that it had recorded.
        let shown = recorded.as_ref().ok().filter(|_| !matches!(destination, Destination::Nowhere));
        let window = self.presenter.as_mut().zip(shown);
        let how = request.signal.presentation(request.settings.vsync);
        let ended = graph.end_frame(window.map(|(window, output)| (&mut window.swapchain, &*output.encoded, how)));
        self.output = Some(recorded.inspect_err(|_| stages.reset_history())?);
        ended
    }

    pub fn reset_history(&mut self) {
        self.stages.iter_mut().for_each(Stages::reset_history);
    }

    pub fn release_pictures(&mut self) {
        self.output = None;
        self.graph.release_images();
        self.reset_history();
    }

    /// Frees the scene's copy too, since an upload that ran out of memory may have left it half made.
    pub fn release_memory(&mut self) -> Result<()> {
        self.stages = None;
        self.release_pictures();
        self.graph.commands.finish()
    }

    pub fn capture(&mut self, size: UVec2) -> Result<RgbaImage> {
        self.graph.commands.check()?;
        let (stages, output) = self.stages.as_ref().zip(self.output.as_ref()).ok_or(Error::NothingRendered)?;
        let bytes = stages.finisher.capture(&mut self.graph, output)?;
        self.graph.collect_timings()?;
        RgbaImage::from_raw(size.x, size.y, bytes).ok_or(Error::NothingRendered)
    }

    pub fn capture_linear(&mut self) -> Result<Rgb32FImage> {
        self.graph.commands.check()?;
        let Output { exposed, pre_exposure, .. } = self.output.as_ref().ok_or(Error::NothingRendered)?;
        let (world, commands) = (&exposed.world, &mut self.graph.commands);
        let texels: Vec<[f32; 4]> = match world.format() {
            Format::Rgba32Float => commands.download_image(world)?,
            _ => commands.download_image::<[f16; 4]>(world)?.iter().map(|texel| texel.map(f16::to_f32)).collect(),
        };
        self.graph.collect_timings()?;
        let nits = texels.iter().flat_map(|texel| &texel[..3]).map(|light| light / pre_exposure);
        Rgb32FImage::from_raw(world.extent().x, world.extent().y, nits.collect()).ok_or(Error::NothingRendered)
    }
}
