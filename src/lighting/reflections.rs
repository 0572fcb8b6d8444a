//! Glossy reflections and rough glass.

use std::sync::Arc;

use super::{GBuffer, RadianceCache, Stage};
use crate::error::Result;
use crate::gpu::shared::ReflectionConstants;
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
    graph
        .pass("reflections", &shaders::REFLECTIONS)
        .with(stage)
        .with(gbuffer)
        .with(cache)
        .write("raw_reflections", &raw)
        .constants(ReflectionConstants { interval })
        .dispatch(stage.traced_extent(interval))?;
    Ok(raw)
}
