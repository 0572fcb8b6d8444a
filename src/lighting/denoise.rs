//! Temporal accumulation, then an edge-aware filter.

use std::sync::Arc;

use super::{GBuffer, Stage};
use crate::error::Result;
use crate::gpu::shared::{AccumulateConstants, FilterConstants};
use crate::gpu::{Format, Image, shaders};
use crate::graph::Graph;

/// One sample of each signal.
pub struct RawSignals {
    pub direct: Arc<Image>,
    pub bounces: Arc<Image>,
    pub bounce_interval: u32,
    pub reflections: Arc<Image>,
    pub reflection_interval: u32,
}

/// The default leaves the samples raw.
#[derive(Default)]
pub struct Denoising {
    pub history_frames: u32,
    pub filter_steps: u32,
}

pub fn denoise(
    graph: &mut Graph,
    stage: &Stage,
    gbuffer: &GBuffer,
    raw: &RawSignals,
    denoising: Denoising,
) -> Result<Arc<Image>> {
    let mut history = |name| graph.history(name, Format::Rgba16Float, stage.lighting);
    let (direct, bounced, specular, ages) =
        (history("direct")?, history("bounced")?, history("specular")?, history("ages")?);
    let mut signals = graph.image("signals", Format::Rgba32Uint, stage.lighting)?;
    let mut spare = graph.image("spare signals", Format::Rgba32Uint, stage.lighting)?;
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
        .history("ages", "previous_ages", &ages)
        .write("signals", &signals)
        .constants(AccumulateConstants {
            bounce_interval: raw.bounce_interval,
            reflection_interval: raw.reflection_interval,
            most_age: denoising.history_frames as f32,
        })
        .dispatch(stage.lighting.extent)?;

    for step in 0..denoising.filter_steps {
        graph
            .pass("filter", &shaders::FILTER)
            .with(stage)
            .with(gbuffer)
            .read("noisy_signals", &signals)
            .write("signals", &spare)
            .constants(FilterConstants { step: 1 << step })
            .dispatch(stage.lighting.extent)?;
        std::mem::swap(&mut signals, &mut spare);
    }
    Ok(signals)
}
