//! Which lighting texels trace which rays on this frame.

use super::{GBuffer, RawSignals, Stage};
use crate::error::Result;
use crate::gpu::{Format, shaders};
use crate::graph::{Graph, History, WorkList};

pub struct RayPlan {
    pub(super) direct: WorkList,
    pub(super) bounces: WorkList,
    pub(super) reflections: WorkList,
    pub(super) reservoirs: History,
    /// What the rays will find.
    pub raw: RawSignals,
    pub(super) ages: History,
}

impl RayPlan {
    pub fn new(graph: &mut Graph, stage: &Stage, gbuffer: &GBuffer) -> Result<Self> {
        let plan = Self {
            direct: graph.work_list("direct rays", stage.lighting)?,
            bounces: graph.work_list("bounce rays", stage.lighting)?,
            reflections: graph.work_list("reflection rays", stage.lighting)?,
            reservoirs: graph.history("reservoirs", Format::Rgba32Uint, stage.lighting)?,
            ages: graph.filled_history("ages", Format::Rgba16Float, stage.lighting)?,
            raw: RawSignals {
                direct: graph.image("raw direct", Format::Rg32Uint, stage.lighting)?,
                bounces: graph.image("raw bounces", Format::Rgba32Uint, stage.lighting)?,
                reflections: graph.image("raw reflections", Format::Rg32Uint, stage.lighting)?,
            },
        };
        graph
            .pass("ray-plan", &shaders::RAY_PLAN)
            .with(stage)
            .with(gbuffer)
            .write("guide", gbuffer.guide())
            .read("previous_ages", &plan.ages.previous)
            .history("reservoirs", "previous_reservoirs", &plan.reservoirs)
            .write("raw_reflections", &plan.raw.reflections)
            .write("direct_rays", &plan.direct)
            .write("bounce_rays", &plan.bounces)
            .write("reflection_rays", &plan.reflections)
            .dispatch(stage.lighting.extent)?;
        Ok(plan)
    }
}
