//! The key lights' shadows at the lighting resolution.

use std::sync::Arc;

use super::{GBuffer, Stage};
use crate::error::Result;
use crate::gpu::{Format, Image, shaders};
use crate::graph::Graph;

pub fn key_shadows(graph: &mut Graph, stage: &Stage, gbuffer: &GBuffer) -> Result<Arc<Image>> {
    let shadows = graph.history("key shadows", Format::Rgba32Uint, stage.lighting)?;
    let lights = &stage.frame.key_lights[..stage.frame.key_light_count as usize];
    if lights.is_empty() {
        return Ok(shadows.current);
    }
    let is_any_soft = lights.iter().any(|light| light.radius > 0.0);
    let traced = if is_any_soft {
        graph.image("traced shadows", Format::Rgba32Uint, stage.lighting)?
    } else {
        shadows.current.clone()
    };

    graph
        .pass("coarse-shadows", &shaders::COARSE_SHADOWS)
        .with(stage)
        .with(gbuffer)
        .write("shadows", &traced)
        .dispatch(stage.lighting.divided(2).extent)?;
    let disputed = graph.work_list("disputed texels", stage.lighting)?;
    graph
        .pass("shadow-votes", &shaders::SHADOW_VOTES)
        .with(stage)
        .with(gbuffer)
        .read("previous_shadows", &shadows.previous)
        .write("shadows", &traced)
        .write("disputed_texels", &disputed)
        .dispatch(stage.lighting.extent)?;
    graph
        .pass("fine-shadows", &shaders::FINE_SHADOWS)
        .with(stage)
        .with(gbuffer)
        .write("shadows", &traced)
        .dispatch_over(&disputed)?;
    if is_any_soft {
        graph
            .pass("penumbra", &shaders::PENUMBRA)
            .with(stage)
            .with(gbuffer)
            .read("traced_shadows", &traced)
            .read("previous_shadows", &shadows.previous)
            .write("shadows", &shadows.current)
            .dispatch(stage.lighting.extent)?;
    }
    Ok(shadows.current)
}
