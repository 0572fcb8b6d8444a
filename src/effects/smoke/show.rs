//! Lights the smoke's columns, and draws them over the world.

use super::solver::CELLS;
use crate::error::Result;
use crate::gpu::shared::EffectsViewConstants;
use crate::gpu::{Format, Image, shaders};
use crate::graph::{Graph, Size};
use crate::lighting::{GBuffer, Stage};

/// `view` is one of the `SHOWS_` constants.
pub fn veil(graph: &mut Graph, stage: &Stage, gbuffer: &GBuffer, composed: &Image, view: u32) -> Result<()> {
    let light = graph.history("smoke light", Format::Rgba16Float, Size::fixed(CELLS))?;
    let marched = graph.image("marched smoke", Format::Rgba16Float, stage.lighting)?;
    let constants = EffectsViewConstants { view };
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
