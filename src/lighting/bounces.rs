//! Diffuse bounces, and the reservoirs that aim them.

use super::{GBuffer, RadianceCache, RayPlan, Stage};
use crate::error::Result;
use crate::gpu::shared::SPOT_BLOCK;
use crate::gpu::{Format, shaders};
use crate::graph::Graph;

pub fn bounces(
    graph: &mut Graph,
    stage: &Stage,
    gbuffer: &GBuffer,
    cache: &mut RadianceCache,
    plan: &RayPlan,
) -> Result<()> {
    let (frame, blocks) = (stage.frame, stage.lighting.divided(SPOT_BLOCK));
    if frame.has_bounces == 0 {
        return Ok(());
    }
    let spots = graph.history("bright spots", Format::Rgba32Uint, blocks)?;
    let trace = |graph: &mut Graph, cache: &RadianceCache| {
        graph
            .pass("bounces", &shaders::BOUNCES)
            .with(stage)
            .with(gbuffer)
            .with(cache)
            .read("previous_bright_spots", &spots.previous)
            .write("raw_bounces", &plan.raw.bounces)
            .dispatch_over(&plan.bounces)
    };
    trace(graph, cache)?;
    if frame.has_cache == 0 {
        return Ok(());
    }
    if stage.fills_cache {
        cache.fill(graph, stage)?;
        trace(graph, cache)?;
    }
    cache.update(graph, stage)?;
    graph
        .pass("bounce-resolve", &shaders::BOUNCE_RESOLVE)
        .with(stage)
        .with(cache)
        .write("raw_bounces", &plan.raw.bounces)
        .dispatch_over(&plan.bounces)?;

    let reservoirs = graph.history("bounce reservoirs", Format::Rgba32Uint, blocks)?;
    graph
        .pass("bounce-reuse", &shaders::BOUNCE_REUSE)
        .with(stage)
        .with(gbuffer)
        .with(cache)
        .read("raw_bounces", &plan.raw.bounces)
        .write("bright_spots", &spots.current)
        .history("bounce_reservoirs", "previous_bounce_reservoirs", &reservoirs)
        .dispatch(blocks.extent)
}
