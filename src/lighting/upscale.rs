//! Temporal anti-aliasing and upscaling.

use glam::{UVec2, Vec2};

use super::{GBuffer, Stage};
use crate::error::Result;
use crate::gpu::shared::UpscaleConstants;
use crate::gpu::{Format, Image, shaders};
use crate::graph::{Graph, History, Size};

pub struct Upscaling {
    pub extent: UVec2,
    /// The share of the world's picture that is shown.
    pub crop: Vec2,
    /// 1 keeps no history.
    pub history_frames: u32,
}

/// Returns the picture, and the last one, which nothing reads again.
pub fn upscale(
    graph: &mut Graph,
    stage: &Stage,
    gbuffer: &GBuffer,
    composed: &Image,
    upscaling: Upscaling,
) -> Result<History> {
    let Upscaling { extent, crop, history_frames } = upscaling;
    let resolved = graph.filled_history("resolved", Format::Rgba16Float, Size::fixed(extent))?;
    let weights = graph.filled_history("resolved weights", Format::R32Float, Size::fixed(extent))?;
    graph
        .pass("upscale", &shaders::UPSCALE)
        .with(stage)
        .with(gbuffer)
        .read("composed", composed)
        .history("resolved", "previous_resolved", &resolved)
        .history("weights", "previous_weights", &weights)
        .constants(UpscaleConstants { extent, crop, least_weight: 1.0 / history_frames as f32 })
        .dispatch(extent)?;
    Ok(resolved)
}
