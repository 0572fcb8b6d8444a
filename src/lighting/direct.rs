//! Direct light from the sampled lights.

use std::sync::Arc;

use super::{GBuffer, Stage};
use crate::error::Result;
use crate::gpu::{Format, Image, shaders};
use crate::graph::Graph;

pub fn direct(graph: &mut Graph, stage: &Stage, gbuffer: &GBuffer) -> Result<Arc<Image>> {
    let raw = graph.image("raw direct", Format::Rg32Uint, stage.lighting)?;
    let has_lights = stage.frame.has_sampled_lights != 0;
    if has_lights || stage.runs_idle_passes() {
        let reservoirs = graph.history("reservoirs", Format::Rgba32Uint, stage.lighting)?;
        graph
            .pass("direct", &shaders::DIRECT)
            .with(stage)
            .with(gbuffer)
            .history("reservoirs", "previous_reservoirs", &reservoirs)
            .write("raw_direct", &raw)
            .dispatch(stage.lighting.extent * u32::from(has_lights))?;
    }
    Ok(raw)
}
