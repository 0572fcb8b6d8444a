//! Temporal accumulation, then an edge-aware filter.

use std::sync::Arc;

use super::{GBuffer, RayPlan, Stage};
use crate::error::Result;
use crate::gpu::shared::{AccumulateConstants, FilterConstants};
use crate::gpu::{Format, Image, shaders};
use crate::graph::{Bundle, Graph, Pass};

/// One sample of each signal.
pub struct RawSignals {
    pub direct: Arc<Image>,
    pub bounces: Arc<Image>,
    pub reflections: Arc<Image>,
}

/// The default leaves the samples raw.
#[derive(Default)]
pub struct Denoising {
    pub history_frames: u32,
    pub filter_steps: u32,
}

/// The signals once they are smooth. `lighting/signals.hlsli` has the layouts.
pub struct Signals {
    light: Arc<Image>,
    bounce_shapes: Arc<Image>,
}

impl Signals {
    fn new(graph: &mut Graph, stage: &Stage, [light, shapes]: [&'static str; 2]) -> Result<Self> {
        Ok(Self {
            light: graph.image(light, Format::Rgba32Uint, stage.lighting)?,
            bounce_shapes: graph.image(shapes, Format::R32Uint, stage.lighting)?,
        })
    }
}

impl Bundle for Signals {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        pass.write("signals", &self.light).write("bounce_shapes", &self.bounce_shapes)
    }
}

pub fn denoise(
    graph: &mut Graph,
    stage: &Stage,
    gbuffer: &GBuffer,
    plan: RayPlan,
    denoising: Denoising,
) -> Result<Signals> {
    // The braces drop the rest of the plan, whose memory the signals take.
    let RayPlan { raw, ages, .. } = { plan };
    let mut history = |name| graph.filled_history(name, Format::Rgba16Float, stage.lighting);
    let (direct, bounced, specular) = (history("direct")?, history("bounced")?, history("specular")?);
    let (shape, levels) = (history("bounce shape")?, history("direct levels")?);
    let mut signals = Signals::new(graph, stage, ["signals", "bounce shapes"])?;
    graph
        .pass("accumulate", &shaders::ACCUMULATE)
        .with(stage)
        .with(gbuffer)
        .read("raw_direct", &raw.direct)
        .read("raw_bounces", &raw.bounces)
        .read("raw_reflections", &raw.reflections)
        .history("direct_history", "previous_direct_history", &direct)
        .history("bounced_history", "previous_bounced_history", &bounced)
        .history("specular_history", "previous_specular_history", &specular)
        .history("levels", "previous_levels", &levels)
        .history("ages", "previous_ages", &ages)
        .history("shape_history", "previous_shape_history", &shape)
        .with(&signals)
        .constants(AccumulateConstants { most_age: denoising.history_frames as f32 })
        .dispatch(stage.lighting.extent)?;
    drop(raw);

    let mut spare = Signals::new(graph, stage, ["spare signals", "spare bounce shapes"])?;
    for step in 0..denoising.filter_steps {
        graph
            .pass("filter", &shaders::FILTER)
            .with(stage)
            .with(gbuffer)
            .read("ages", &ages.current)
            .read("noisy_signals", &signals.light)
            .read("noisy_bounce_shapes", &signals.bounce_shapes)
            .with(&spare)
            .constants(FilterConstants { reach: 3i32.pow(step) })
            .dispatch(stage.lighting.extent)?;
        std::mem::swap(&mut signals, &mut spare);
    }
    Ok(signals)
}
