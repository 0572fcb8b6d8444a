//! The stages that turn a resident scene into linear light, one file each.

mod bounces;
mod cache;
mod compose;
mod denoise;
mod direct;
mod fog;
mod key_shadows;
mod light_grid;
#[cfg(test)]
mod lobe_tests;
mod ray_plan;
mod reference;
mod reflections;
mod surfaces;
mod upscale;
mod view;
mod visibility;

pub use bounces::bounces;
pub use cache::RadianceCache;
pub use compose::{DebugView, compose, show};
pub use denoise::{Denoising, RawSignals, Signals, denoise};
pub use direct::direct;
pub use fog::fog;
pub use key_shadows::key_shadows;
pub use light_grid::LightGrid;
pub use ray_plan::RayPlan;
pub use reference::path_trace;
pub use reflections::reflections;
pub use surfaces::GBuffer;
pub use upscale::{Upscaling, upscale};
pub use view::{jitter, view};
pub use visibility::Rasterizer;

use std::sync::Arc;

use glam::UVec2;

use crate::error::Result;
use crate::gpu::shared::{FEATURE_GROUND, Frame};
use crate::gpu::{Format, Image};
use crate::graph::{Bundle, Graph, Pass, Size};
use crate::resident::ResidentScene;

/// What every stage of one frame may read.
pub struct Stage<'a> {
    pub scene: &'a ResidentScene,
    pub grid: &'a LightGrid,
    /// What `effects/inputs.hlsli` declares.
    pub effects: &'a dyn Bundle,
    pub frame: &'a Frame,
    /// Of the G-buffer.
    pub world: Size,
    /// Of the traced signals.
    pub lighting: Size,
    /// Whether it has no history, and may take its time to make up for that.
    pub fills_cache: bool,
}

impl Bundle for Stage<'_> {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        self.effects.bind(pass.with(self.scene).with(self.grid))
    }
}

impl Stage<'_> {
    /// Whether passes with nothing to do run all the same, so that the first shot of a fight waits for no compiler.
    fn runs_idle_passes(&self) -> bool {
        self.frame.history_length == 0 && self.scene.features() & FEATURE_GROUND != 0
    }
}

/// An image that shrinks to one texel on a frame that has no use for it, though a shader still names it.
fn optional_image(
    graph: &mut Graph,
    name: &'static str,
    format: Format,
    size: Size,
    is_used: bool,
) -> Result<Arc<Image>> {
    graph.image(name, format, if is_used { size } else { Size::fixed(UVec2::ONE) })
}
