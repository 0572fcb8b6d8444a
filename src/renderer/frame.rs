//! One frame, from top to bottom.

use std::sync::Arc;

use glam::{UVec2, UVec3, Vec2};

use super::finish::{Finisher, Output};
use super::plugins::{DENOISER, OVERLAY, Plugins};
use super::warnings::Warnings;
use super::{Mode, Settings};
use crate::display::{Signal, Ui};
use crate::effects::{Picture, ResidentEffects};
use crate::error::Result;
use crate::gpu::shared::{
    FEATURE_GROUND, FEATURE_RAYS, FEATURE_SCATTERING, FEATURE_SEE_THROUGH, FEATURE_TRANSLUCENCY, Frame,
};
use crate::gpu::{Commands, Image};
use crate::graph::{Graph, Size};
use crate::lighting::{
    self, DebugView, Denoising, GBuffer, LightGrid, RadianceCache, Rasterizer, RayPlan, Stage, Upscaling,
};
use crate::plugin::{self, Denoiser};
use crate::resident::ResidentScene;
use crate::scene::Scene;

/// Frames that anti-aliasing blends while nothing moves.
const TAA_FRAMES: u32 = 24;
/// How many stops the scene's light may drift from the middle of a half float's range before it is moved back.
const PRE_EXPOSURE_SLACK: f32 = 6.0;
/// What a `rendersize` of 1 allows.
pub const RENDERSIZE_PIXELS: f32 = 1280.0 * 720.0;

/// How one frame is to be drawn.
pub struct Request<'a> {
    /// As the governor has left them.
    pub settings: &'a Settings,
    /// The lighting stride that images are allocated for, so that the governor's steps allocate nothing.
    pub finest_stride: u32,
    pub size: UVec2,
    pub signal: Signal,
    pub ui: Option<&'a Ui>,
}

/// What lasts from frame to frame.
pub struct Stages {
    scene: ResidentScene,
    grid: LightGrid,
    rasterizer: Rasterizer,
    cache: RadianceCache,
    effects: ResidentEffects,
    pub finisher: Finisher,
    /// The size of the last frame's finished world.
    extent: UVec2,
    /// The last frame and its settings, unless the history has been reset since.
    previous: Option<(Frame, Settings)>,
}

impl Stages {
    pub fn new(commands: &mut Commands) -> Result<Self> {
        Ok(Self {
            scene: ResidentScene::new(commands)?,
            grid: LightGrid::new(commands)?,
            rasterizer: Rasterizer::new(commands)?,
            cache: RadianceCache::new(commands)?,
            effects: ResidentEffects::new(commands)?,
            finisher: Finisher::new(commands)?,
            extent: UVec2::ZERO,
            previous: None,
        })
    }

    pub fn reset_history(&mut self) {
        self.previous = None;
        self.effects.let_smoke_catch_up();
    }

    pub fn record(
        &mut self,
        graph: &mut Graph,
        scene: &Scene,
        request: &Request,
        plugins: &mut Plugins,
        warnings: &mut Warnings,
        last_output: &mut Option<Output>,
    ) -> Result<Output> {
        let Request { settings, size, finest_stride, .. } = *request;
        let resolution = Resolution::new(size, settings);
        if std::mem::replace(&mut self.extent, resolution.picture) != resolution.picture {
            graph.release_images();
            self.reset_history();
        }
        // A switch to rays comes in the middle of play, so what a first frame catches up on is spread over many.
        let follows_classic = self.previous.as_ref().is_some_and(|(_, earlier)| earlier.mode == Mode::Classic);
        if follows_classic {
            self.effects.hold_smoke_back();
        }
        self.effects.advance(graph, &scene.effects, settings.smoke && settings.mode == Mode::Rtx)?;
        let (world, frame) = graph.scope("world", |graph| {
            let frame = self.upload(graph, scene, settings, &resolution)?;
            // The scene is sound, so the last picture's memory may go to this one.
            *last_output = None;
            self.grid.fill(graph, &self.scene, &frame)?;
            let capacity = resolution.world.divided(finest_stride).capacity;
            let lighting = Size { extent: frame.lighting_extent, capacity };
            let stage = Stage {
                scene: &self.scene,
                grid: &self.grid,
                effects: &self.effects,
                frame: &frame,
                world: resolution.world,
                lighting,
                fills_cache: frame.history_length == 0 && !follows_classic,
            };
            let world = match settings.mode {
                Mode::Reference => lighting::path_trace(graph, &stage)?,
                _ => {
                    let denoiser = plugins
                        .denoiser
                        .as_deref_mut()
                        .filter(|_| settings.mode == Mode::Rtx)
                        .map(|one| (one, &mut *warnings));
                    let mut light = |graph: &mut Graph, denoiser| {
                        let kept = (&mut self.rasterizer, &mut self.cache);
                        light(graph, &stage, kept, &self.effects, denoiser, settings, &resolution)
                    };
                    if frame.history_length == 0 {
                        graph.rehearse(|graph| {
                            light(graph, None).and_then(|world| self.finisher.rehearse(graph, world, request))
                        })?;
                    }
                    light(graph, denoiser)?
                }
            };
            self.previous = Some((frame, settings.clone()));
            Ok((world, frame))
        })?;
        let overlay = match plugins.overlay.as_deref_mut() {
            Some(overlay) => warnings
                .optional(OVERLAY, || plugin::draw_overlay(graph, overlay, &frame.view, resolution.crop, size))?,
            None => None,
        };
        self.finisher.finish(graph, world, frame.pre_exposure, overlay, request, warnings)
    }

    /// Brings the GPU's scene up to date, and describes the frame.
    fn upload(
        &mut self,
        graph: &mut Graph,
        scene: &Scene,
        settings: &Settings,
        resolution: &Resolution,
    ) -> Result<Frame> {
        graph.features = 0;
        graph.scope("upload", |graph| self.scene.update(graph, scene))?;
        let traces = settings.mode != Mode::Classic;
        graph.features = match traces {
            true => self.scene.features() | FEATURE_RAYS,
            false => self.scene.features() & !(FEATURE_SEE_THROUGH | FEATURE_TRANSLUCENCY | FEATURE_SCATTERING),
        };
        if traces {
            self.scene.build_top_level(graph)?;
        }

        let typical = self.scene.typical_radiance(scene);
        let wanted = if typical > 0.0 { (-typical.log2()).round().clamp(-60.0, 60.0).exp2() } else { 1.0 };
        let is_continued = |(frame, earlier): &(Frame, Settings)| {
            let lighting = |settings: &Settings| {
                (settings.mode, settings.shadows, settings.gi, settings.reflections, settings.debug_view)
            };
            lighting(earlier) == lighting(settings)
                && (typical == 0.0 || (frame.pre_exposure / wanted).log2().abs() <= PRE_EXPOSURE_SLACK)
        };
        let previous = self.previous.take().filter(is_continued).map(|(frame, _)| frame);
        if previous.is_none() {
            graph.reset_history();
            self.finisher.reset();
        }

        let index = previous.map_or(0, |previous| previous.index.wrapping_add(1));
        let jitter = if resolution.is_jittered { lighting::jitter(index) } else { Vec2::ZERO };
        let aspect_ratio = resolution.picture.x as f32 / resolution.picture.y as f32;
        let view = lighting::view(
            &scene.camera,
            aspect_ratio,
            resolution.world.extent,
            resolution.crop,
            jitter,
            self.scene.bounds(),
        );
        let lighting_extent = resolution.world.divided(settings.lighting_stride).extent;
        let has_cache = traces && settings.gi;
        // Without bounces, their rays go to the direct light.
        let direct_interval = if has_cache { settings.direct_interval } else { 1 };
        let mut frame = Frame {
            view,
            previous_view: previous.map_or(view, |previous| previous.view),
            index,
            history_length: previous.map_or(0, |previous| previous.history_length.saturating_add(1)),
            lighting_stride: settings.lighting_stride,
            previous_lighting_stride: previous.map_or(settings.lighting_stride, |previous| previous.lighting_stride),
            lighting_extent,
            previous_lighting_extent: previous.map_or(lighting_extent, |previous| previous.lighting_extent),
            pre_exposure: previous.map_or(wanted, |previous| previous.pre_exposure),
            texture_footprint_scale: if resolution.is_jittered { 0.6 * settings.world_scale } else { 1.0 },
            has_shadows: settings.shadows.into(),
            has_bounces: (has_cache || !self.scene.is_environment_black()).into(),
            has_cache: has_cache.into(),
            ray_intervals: UVec3::new(direct_interval, settings.gi_interval, settings.reflection_interval),
            reflection_roughness_limit: if settings.reflections { settings.reflection_roughness } else { -1.0 },
            ..Frame::default()
        };
        frame.cache_cell_scale = RadianceCache::cell_scale(&frame);
        self.scene.upload_frame(&mut graph.commands, scene, &mut frame)?;
        if settings.mode == Mode::Reference && (self.scene.has_changed() || frame.previous_view != view) {
            frame.history_length = 0;
        }
        if settings.mode != Mode::Reference {
            let picture = Picture { extent: resolution.picture, crop: resolution.crop };
            self.effects.upload(graph, &scene.effects, &frame, picture)?;
        }
        Ok(frame)
    }
}

/// The real-time frame. Returns linear light at the picture's size.
fn light(
    graph: &mut Graph,
    stage: &Stage,
    (rasterizer, cache): (&mut Rasterizer, &mut RadianceCache),
    effects: &ResidentEffects,
    denoiser: Option<(&mut (dyn Denoiser + 'static), &mut Warnings)>,
    settings: &Settings,
    resolution: &Resolution,
) -> Result<Arc<Image>> {
    cache.begin_frame(graph, stage)?;
    let visibility = rasterizer.draw(graph, stage)?;
    let has_ground = graph.features & FEATURE_GROUND != 0;
    let [shade, vis] = if has_ground { ["ground-shade", "ground-vis"] } else { ["materials", "key-lights"] };
    let gbuffer = graph.scope(shade, |graph| GBuffer::new(graph, stage, &visibility, cache))?;

    let shadows = graph.scope(vis, |graph| lighting::key_shadows(graph, stage, &gbuffer))?;
    let plan = RayPlan::new(graph, stage, &gbuffer)?;
    lighting::direct(graph, stage, &gbuffer, &plan)?;
    lighting::bounces(graph, stage, &gbuffer, cache, &plan)?;
    lighting::reflections(graph, stage, &gbuffer, cache, &plan)?;
    let mut denoises = settings.denoise && settings.debug_view != DebugView::Raw;
    if let Some((denoiser, warnings)) = denoiser.filter(|_| denoises) {
        denoises = warnings.optional(DENOISER, || plugin::denoise(graph, denoiser, stage, &gbuffer, &plan.raw))?
            != Some(false);
    }
    let denoising = match denoises {
        true => Denoising { history_frames: settings.history, filter_steps: settings.filter_steps },
        false => Denoising::default(),
    };
    let signals = lighting::denoise(graph, stage, &gbuffer, plan, denoising)?;
    let fog = lighting::fog(graph, stage, &gbuffer)?;

    let composed = match settings.debug_view.shader_view() {
        None => lighting::compose(graph, stage, &gbuffer, &signals, [&shadows, &fog], settings.sharp_shadows)?,
        Some(view) => lighting::show(graph, stage, &gbuffer, &signals, &shadows, view)?,
    };
    effects.add_media(graph, stage, &gbuffer, &signals, [&visibility, &shadows, &composed], settings.debug_view)?;
    drop((visibility, signals));
    let glows = effects.sight_glows(graph, stage, &gbuffer, settings.debug_view)?;
    let history_frames = if resolution.is_jittered { TAA_FRAMES } else { 1 };
    let resolved = lighting::upscale(
        graph,
        stage,
        &gbuffer.into_shapes(),
        &composed,
        Upscaling { extent: resolution.picture, crop: resolution.crop, history_frames },
    )?;
    match glows {
        Some(glows) => glows.add(graph, stage, resolved),
        None => Ok(resolved.current),
    }
}

/// The sizes that a frame is drawn at.
struct Resolution {
    /// The finished world's, which is the output's unless `rendersize` caps it.
    picture: UVec2,
    world: Size,
    /// The share of the world's extent that the picture shows.
    crop: Vec2,
    is_jittered: bool,
}

impl Resolution {
    fn new(output: UVec2, settings: &Settings) -> Self {
        let allowed = settings.rendersize * (RENDERSIZE_PIXELS / output.as_vec2().element_product()).sqrt();
        let scale = if settings.rendersize > 0.0 { allowed.min(1.0) } else { 1.0 };
        let picture = (output.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE);
        if settings.mode == Mode::Reference {
            return Self { picture, world: Size::fixed(picture), crop: Vec2::ONE, is_jittered: false };
        }
        // Whole pixels of margin keep the world's pixels in line with the picture's.
        let with_margin = |shown: UVec2| shown + 2 * (shown.as_vec2() * settings.overscan).round().as_uvec2();
        let shown = (picture.as_vec2() * settings.world_scale).round().as_uvec2().max(UVec2::ONE);
        let world = Size { extent: with_margin(shown), capacity: with_margin(picture) };
        let is_jittered = settings.taa && settings.debug_view != DebugView::Raw;
        Self { picture, world, crop: shown.as_vec2() / world.extent.as_vec2(), is_jittered }
    }
}
