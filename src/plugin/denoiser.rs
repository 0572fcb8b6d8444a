//! The caller's own denoiser. The traced samples are unpacked for it, and its answer is packed back in their place.

use glam::{Mat4, Vec2};

use super::{Image, Passes, clip_from_world};
use crate::error::Result;
use crate::gpu::shared::ImportLightingConstants;
use crate::gpu::{Format, shaders};
use crate::graph::Graph;
use crate::lighting::{GBuffer, RawSignals, Stage};

/// Smooths the ray-traced lighting. While one is set, every lighting sample traces all its rays on every frame.
pub trait Denoiser: Send {
    /// Records its passes. `None` declines the frame, which the built-in denoiser then carries.
    fn denoise<'frame>(
        &mut self,
        passes: &mut Passes<'frame>,
        frame: &NoisyFrame<'frame>,
    ) -> Result<Option<Answer<'frame>>>;

    /// The resolutions that it wants, in place of the settings' and the governor's.
    fn scales(&self) -> Option<Scales> {
        None
    }
}

/// The resolutions that a [`Denoiser`] works at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scales {
    /// As [`Settings::world_scale`](crate::Settings::world_scale).
    pub world_scale: f32,
    /// As [`Settings::lighting_stride`](crate::Settings::lighting_stride).
    pub lighting_stride: u32,
}

/// Light in RGB with the surfaces' colours divided out, as nits times [`NoisyFrame::pre_exposure`]. The strongest few
/// lights are not in it: they are exact, and added later.
#[derive(Clone)]
pub struct Lighting<'frame> {
    /// Diffuse light straight from the other lights.
    pub direct: Image<'frame>,
    /// Diffuse light that has bounced or come from the sky.
    pub bounced: Image<'frame>,
    /// Highlights and reflections.
    pub specular: Image<'frame>,
}

/// What a [`Denoiser`] is given. Every image has one texel for each lighting sample.
#[non_exhaustive]
pub struct NoisyFrame<'frame> {
    /// One sample of each, in `rgba16f`.
    pub lighting: Lighting<'frame>,
    /// The diffuse colour, in `rgba16f`.
    pub albedo: Image<'frame>,
    /// The normal in the world and then the roughness, in `rgba16f`. It is zero for the background.
    pub normal_roughness: Image<'frame>,
    /// In `rgba32f`: the way to the surface's place on the last frame, in the image's widths and heights; then its
    /// depth, and its depth on the last frame.
    pub motion_depth: Image<'frame>,
    /// As [`Canvas::clip_from_world`](super::Canvas::clip_from_world), without the jitter.
    pub clip_from_world: Mat4,
    /// The same for the last frame.
    pub previous_clip_from_world: Mat4,
    /// How far this frame's samples lie from their pixels' centres, in the world's pixels.
    pub jitter: Vec2,
    /// It changes only when the history is reset.
    pub pre_exposure: f32,
}

/// What a [`Denoiser`] made.
pub struct Answer<'frame> {
    /// Of any size. It is resampled to the lighting's, which a stride of 1 makes the world's.
    pub lighting: Lighting<'frame>,
    /// Whether the built-in history and filter follow.
    pub then_built_in: bool,
}

/// Rewrites `raw` unless the denoiser declines. Returns whether the built-in one is still needed.
pub fn denoise(
    graph: &mut Graph,
    denoiser: &mut dyn Denoiser,
    stage: &Stage,
    gbuffer: &GBuffer,
    raw: &RawSignals,
) -> Result<bool> {
    graph.scope("denoiser", |graph| {
        let frame = export(graph, stage, gbuffer, raw)?;
        let Some(Answer { lighting, then_built_in }) = denoiser.denoise(&mut Passes(graph), &frame)? else {
            return Ok(true);
        };
        let answers = [&lighting.direct, &lighting.bounced, &lighting.specular];
        let constants = ImportLightingConstants { extents: answers.map(|image| image.size().extent) };
        let [direct, bounced, specular] = answers.map(|image| image.raw.clone());
        graph
            .pass("import-lighting", &shaders::IMPORT_LIGHTING)
            .with(stage)
            .with(gbuffer)
            .read("direct_answer", &direct)
            .read("bounced_answer", &bounced)
            .read("specular_answer", &specular)
            .write("raw_direct", &raw.direct)
            .write("raw_bounces", &raw.bounces)
            .write("raw_reflections", &raw.reflections)
            .constants(constants)
            .dispatch(stage.lighting.extent)?;
        Ok(then_built_in)
    })
}

fn export(graph: &mut Graph, stage: &Stage, gbuffer: &GBuffer, raw: &RawSignals) -> Result<NoisyFrame<'static>> {
    let mut images = Vec::new();
    let mut image = |name, format| {
        let (_, image) = images.push_mut((name, graph.image(name, format, stage.lighting)?));
        Result::<_>::Ok(Image::new(image.clone(), stage.lighting))
    };
    let frame = NoisyFrame {
        lighting: Lighting {
            direct: image("noisy_direct", Format::Rgba16Float)?,
            bounced: image("noisy_bounced", Format::Rgba16Float)?,
            specular: image("noisy_specular", Format::Rgba16Float)?,
        },
        albedo: image("albedo", Format::Rgba16Float)?,
        normal_roughness: image("normal_roughness", Format::Rgba16Float)?,
        motion_depth: image("motion_depth", Format::Rgba32Float)?,
        clip_from_world: clip_from_world(&stage.frame.view, Vec2::ONE),
        previous_clip_from_world: clip_from_world(&stage.frame.previous_view, Vec2::ONE),
        jitter: stage.frame.view.jitter,
        pre_exposure: stage.frame.pre_exposure,
    };
    let pass = graph
        .pass("export-lighting", &shaders::EXPORT_LIGHTING)
        .with(stage)
        .with(gbuffer)
        .read("raw_direct", &raw.direct)
        .read("raw_bounces", &raw.bounces)
        .read("raw_reflections", &raw.reflections);
    images.iter().fold(pass, |pass, (name, image)| pass.write(name, image)).dispatch(stage.lighting.extent)?;
    Ok(frame)
}
