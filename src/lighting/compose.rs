//! The picture at the world's resolution, or one stage of it.

use std::sync::Arc;

use super::{GBuffer, Signals, Stage};
use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{Format, Image, shaders};
use crate::graph::{Bundle, Graph, Pass};

/// A stage of the frame to show in place of the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DebugView {
    /// The picture itself.
    #[default]
    #[serde(alias = "shaded")]
    Off,
    /// Diffuse colour plus head-on reflectance.
    Albedo,
    /// Shading normals in the world.
    Normals,
    /// World position, repeating every metre.
    Position,
    /// What surfaces emit.
    Emissive,
    /// All diffuse light, as on white surfaces.
    Irradiance,
    /// Only the diffuse light that has bounced or come from the sky.
    Bounces,
    /// Highlights and reflections.
    Specular,
    /// Motion since the last frame; grey is still.
    Motion,
    /// The picture from one frame's samples, with no filter or history.
    Raw,
    /// The compute tracer's work for each camera ray, from black to white at 200 steps.
    BvhCost,
    /// The normal of the ground under any blood.
    SubstrateNormal,
    /// The normal of wet blood, ice or any other coat.
    FluidNormal,
    /// How fresh blood is, from black when dry to white.
    Freshness,
    /// How deep blood is.
    BloodDepth,
    /// Highlights and reflections, as they add to the picture.
    Reflections,
    /// The diffuse light straight from the lights.
    Direct,
    /// The same, with no shadows.
    DirectUnshadowed,
    /// The share of that light that shadows leave; blue where there is none.
    Visibility,
    /// The roughness of a surface's sharpest layer.
    Roughness,
    /// The relief of the marks on the ground.
    Height,
    /// Blood in red, remains in green, brass in blue and ice in cyan.
    Materials,
    /// The diffuse light from the sky and from bounces, as it adds to the picture.
    Ambient,
    /// The picture without the diffuse light straight from the lights.
    NoDirect,
    /// The smoke's opacity.
    SmokeDensity,
    /// The smoke's heat, from black through red and yellow to white.
    SmokeHeat,
    /// The air's direction as hue, and its speed as brightness.
    SmokeFlow,
    /// What smoke scatters of the lights, without the sky.
    SmokeLight,
}

impl DebugView {
    /// Every view.
    #[rustfmt::skip]
    pub const ALL: [Self; 28] = {
        use DebugView::*;
        [
            Off, SubstrateNormal, FluidNormal, Freshness, BloodDepth, Reflections, Direct, DirectUnshadowed, Visibility,
            Albedo, Roughness, Height, Materials, Ambient, NoDirect, SmokeDensity, SmokeHeat, SmokeFlow, SmokeLight,
            Normals, Position, Emissive, Irradiance, Bounces, Specular, Motion, Raw, BvhCost,
        ]
    };

    /// Whether it shows light, which is exposed and tone-mapped, and not data.
    pub(crate) fn shows_light(self) -> bool {
        use DebugView::*;
        matches!(self, Off | Raw | Emissive | Irradiance | Bounces | Specular)
            || matches!(self, Reflections | Direct | DirectUnshadowed | Ambient | NoDirect | SmokeLight)
    }

    /// Its number in `debug_view.trace.hlsl`, if that draws it.
    pub(crate) fn shader_view(self) -> Option<u32> {
        Some(match self {
            Self::Albedo => VIEW_ALBEDO,
            Self::Normals => VIEW_NORMALS,
            Self::Position => VIEW_POSITION,
            Self::Emissive => VIEW_EMISSIVE,
            Self::Irradiance => VIEW_IRRADIANCE,
            Self::Bounces => VIEW_BOUNCES,
            Self::Specular => VIEW_SPECULAR,
            Self::Motion => VIEW_MOTION,
            Self::BvhCost => VIEW_BVH_COST,
            _ => return None,
        })
    }
}

/// What `pixel_light.hlsli` reads, and the picture that is made of it.
struct Inputs<'a> {
    stage: &'a Stage<'a>,
    gbuffer: &'a GBuffer,
    signals: &'a Signals,
    shadows: &'a Image,
    composed: &'a Image,
}

impl Bundle for Inputs<'_> {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        let pass = pass.with(self.stage).with(self.gbuffer).with(self.signals);
        pass.read("shadows", self.shadows).write("composed", self.composed)
    }
}

/// With `sharp_shadows`, the edges of the key lights' shadows are traced again at every pixel.
pub fn compose(
    graph: &mut Graph,
    stage: &Stage,
    gbuffer: &GBuffer,
    signals: &Signals,
    [shadows, fog]: [&Image; 2],
    sharp_shadows: bool,
) -> Result<Arc<Image>> {
    let composed = graph.filled_image("composed", Format::Rgba16Float, stage.world)?;
    let traces = graph.features & FEATURE_RAYS != 0;
    let traces_edges = traces && sharp_shadows && stage.frame.lighting_stride > 1 && stage.frame.key_light_count > 0;
    // Past a quarter of the pixels, edges are left as soft as the lighting's resolution.
    let edges = graph.work_list("shadow edges", stage.world.divided(2))?;
    let inputs = Inputs { stage, gbuffer, signals, shadows, composed: &composed };
    graph
        .pass("compose", &shaders::COMPOSE)
        .with(&inputs)
        .read("fog_light", fog)
        .write("shadow_edges", &edges)
        .constants(ComposeConstants { lists_edges: traces_edges.into() })
        .dispatch(stage.world.extent)?;
    if traces_edges {
        graph
            .pass("shadow-edges", &shaders::SHADOW_EDGES)
            .with(&inputs)
            .read("fog_light", fog)
            .dispatch_over(&edges)?;
    }
    Ok(composed)
}

pub fn show(
    graph: &mut Graph,
    stage: &Stage,
    gbuffer: &GBuffer,
    signals: &Signals,
    shadows: &Image,
    view: u32,
) -> Result<Arc<Image>> {
    let composed = graph.filled_image("composed", Format::Rgba16Float, stage.world)?;
    graph
        .pass("debug-view", &shaders::DEBUG_VIEW)
        .with(&Inputs { stage, gbuffer, signals, shadows, composed: &composed })
        .constants(DebugViewConstants { view })
        .dispatch(stage.world.extent)?;
    Ok(composed)
}
