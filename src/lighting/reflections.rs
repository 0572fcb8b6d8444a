//! Glossy reflections and rough glass.

use super::{GBuffer, RadianceCache, RayPlan, Stage};
use crate::error::Result;
use crate::gpu::shaders;
use crate::graph::Graph;

pub fn reflections(
    graph: &mut Graph,
    stage: &Stage,
    gbuffer: &GBuffer,
    cache: &RadianceCache,
    plan: &RayPlan,
) -> Result<()> {
    graph
        .pass("reflections", &shaders::REFLECTIONS)
        .with(stage)
        .with(gbuffer)
        .with(cache)
        .write("raw_reflections", &plan.raw.reflections)
        .dispatch_over(&plan.reflections)
}
