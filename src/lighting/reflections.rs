//! Glossy reflections and rough glass.

use std::sync::Arc;

use super::{GBuffer, RadianceCache, Stage};
use crate::error::Result;
use crate::gpu::shared::{ReflectionConstants, ReflectionListConstants};
use crate::gpu::{Format, Image, shaders};
use crate::graph::Graph;

/// Traces one lighting texel in every `interval`.
pub fn reflections(
    graph: &mut Graph,
    stage: &Stage,
    gbuffer: &GBuffer,
    cache: &RadianceCache,
    interval: u32,
) -> Result<Arc<Image>> {
    let raw = graph.image("raw reflections", Format::Rg32Uint, stage.lighting)?;
    let listed = graph.work_list(stage.lighting)?;
    graph
        .pass("reflection-list", &shaders::REFLECTION_LIST)
        .with(stage)
        .with(gbuffer)
        .write("reflecting", &listed)
        .write("raw_reflections", &raw)
        .constants(ReflectionListConstants { interval })
        .dispatch(stage.traced_extent(interval))?;
    graph
        .pass("reflections", &shaders::REFLECTIONS)
        .with(stage)
        .with(gbuffer)
        .with(cache)
        .write("raw_reflections", &raw)
        .constants(ReflectionConstants { interval })
        .dispatch_over(&listed)?;
    Ok(raw)
}
