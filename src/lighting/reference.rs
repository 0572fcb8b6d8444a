//! The path tracer.

use std::sync::Arc;

use glam::UVec2;

use super::Stage;
use crate::error::Result;
use crate::gpu::shared::ReferenceConstants;
use crate::gpu::{Format, Image, shaders, work};
use crate::graph::Graph;

/// Adds one sample to each pixel's mean. The frame's `history_length` says how many it holds already.
pub fn path_trace(graph: &mut Graph, stage: &Stage) -> Result<Arc<Image>> {
    let mean = graph.image("path-traced mean", Format::Rgba32Float, stage.world)?;
    let extent = stage.world.extent;
    // Each band is a submission, short enough for any driver's watchdog.
    let row_count = (graph.gpu().most_in_a_submission(work::PATH) as u32 / extent.x).clamp(1, extent.y);
    for first_row in (0..extent.y).step_by(row_count as usize) {
        if first_row > 0 {
            graph.commands.finish()?;
        }
        let constants = ReferenceConstants { first_row, row_count, sample_index: stage.frame.history_length };
        graph
            .pass("path-trace", &shaders::REFERENCE)
            .with(stage)
            .write("mean", &mean)
            .constants(constants)
            .dispatch(UVec2::new(extent.x, row_count))?;
    }
    Ok(mean)
}
