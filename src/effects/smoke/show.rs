//! Lights the smoke's columns, and draws them over the world.

use glam::UVec2;

use super::solver::CELLS;
use crate::error::Result;
use crate::gpu::shared::{EffectsViewConstants, SMOKE_BLOCKS};
use crate::gpu::{Format, Image, shaders};
use crate::graph::{Graph, Size};
use crate::lighting::{GBuffer, Stage};

/// `view` is one of the `SHOWS_` constants.
pub fn veil(graph: &mut Graph, stage: &Stage, gbuffer: &GBuffer, composed: &Image, view: u32) -> Result<()> {
    let light = graph.history("smoke light", Format::Rgba16Float, Size::fixed(CELLS))?;
    let marched = graph.filled_image("marched smoke", Format::Rgba16Float, stage.lighting)?;
    let (constants, blocks) = (EffectsViewConstants { view }, UVec2::splat(SMOKE_BLOCKS));
    let presence = graph.image("smoke presence", Format::Rgba8, Size::fixed(blocks))?;
    let pass = graph.pass("smoke-presence", &shaders::SMOKE_PRESENCE).features(0).with(stage);
    pass.write("smoke_presence", &presence).dispatch(blocks)?;
    graph
        .pass("smoke-light", &shaders::SMOKE_LIGHT)
        .with(stage)
        .history("smoke_light", "previous_smoke_light", &light)
        .constants(constants)
        .dispatch(CELLS)?;
    graph
        .pass("smoke-march", &shaders::SMOKE_MARCH)
        .with(stage)
        .with(gbuffer)
        .read("smoke_light", &light.current)
        .read("smoke_presence", &presence)
        .write("marched", &marched)
        .constants(constants)
        .dispatch(stage.lighting.extent)?;
    graph
        .pass("smoke-veil", &shaders::SMOKE_VEIL)
        .with(stage)
        .with(gbuffer)
        .read("marched", &marched)
        .write("composed", composed)
        .dispatch(stage.world.extent)
}
