//! Light scattered by fog.

use std::sync::Arc;

use super::{GBuffer, Stage, optional_image};
use crate::error::Result;
use crate::gpu::{Format, Image, shaders};
use crate::graph::Graph;

pub fn fog(graph: &mut Graph, stage: &Stage, gbuffer: &GBuffer) -> Result<Arc<Image>> {
    let has_fog = stage.frame.fog_box_count > 0;
    let raw = optional_image(graph, "raw fog", Format::Rgba16Float, stage.lighting, has_fog)?;
    if !has_fog {
        return Ok(raw);
    }
    let light = graph.history("fog light", Format::Rgba16Float, stage.lighting)?;
    graph
        .pass("fog", &shaders::FOG)
        .with(stage)
        .with(gbuffer)
        .write("raw_fog", &raw)
        .dispatch(stage.lighting.extent)?;
    graph
        .pass("fog-filter", &shaders::FOG_FILTER)
        .with(stage)
        .with(gbuffer)
        .read("raw_fog", &raw)
        .history("fog_light", "previous_fog_light", &light)
        .dispatch(stage.lighting.extent)?;
    Ok(light.current)
}
