//! The key lights' shadows at the lighting resolution.

use std::sync::Arc;

use super::{GBuffer, Stage};
use crate::error::Result;
use crate::gpu::shared::KeyShadowConstants;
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

    // One light's rays cost about what voting on them would.
    let has_coarse_pass = lights.len() > 1 || stage.frame.lighting_stride == 1;
    for (label, interval) in [("coarse-shadows", 4), ("shadows", 1)].into_iter().skip(usize::from(!has_coarse_pass)) {
        graph
            .pass(label, &shaders::KEY_SHADOWS)
            .with(stage)
            .with(gbuffer)
            .read("previous_shadows", &shadows.previous)
            .write("shadows", &traced)
            .constants(KeyShadowConstants { interval, has_coarse_pass: has_coarse_pass.into() })
            .dispatch(stage.traced_extent(interval))?;
    }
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
