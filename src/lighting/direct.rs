//! Direct light from the sampled lights.

use super::{GBuffer, RayPlan, Stage};
use crate::error::Result;
use crate::gpu::shaders;
use crate::graph::Graph;

pub fn direct(graph: &mut Graph, stage: &Stage, gbuffer: &GBuffer, plan: &RayPlan) -> Result<()> {
    if stage.frame.has_sampled_lights == 0 && !stage.runs_idle_passes() {
        return Ok(());
    }
    graph
        .pass("direct", &shaders::DIRECT)
        .with(stage)
        .with(gbuffer)
        .history("reservoirs", "previous_reservoirs", &plan.reservoirs)
        .write("raw_direct", &plan.raw.direct)
        .dispatch_over(&plan.direct)
}
