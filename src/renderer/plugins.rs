//! Where a caller's plug-ins meet the frame.

use super::{Mode, Renderer, Settings};
use crate::plugin::{Denoiser, Overlay, Scales};

/// What warnings call them.
pub const DENOISER: &str = "denoiser";
pub const OVERLAY: &str = "overlay";

#[derive(Default)]
pub struct Plugins {
    pub denoiser: Option<Box<dyn Denoiser>>,
    pub overlay: Option<Box<dyn Overlay>>,
}

impl Renderer {
    /// Puts a denoiser of your own before the built-in one, or takes it away. The history is reset.
    pub fn set_denoiser(&mut self, denoiser: Option<Box<dyn Denoiser>>) {
        self.plugins.denoiser = denoiser;
        self.warnings.forgive(DENOISER);
        self.reset_history();
    }

    /// Draws passes of your own over each frame, or stops.
    pub fn set_overlay(&mut self, overlay: Option<Box<dyn Overlay>>) {
        self.plugins.overlay = overlay;
        self.warnings.forgive(OVERLAY);
    }
}

/// Gives a denoiser a sample of everything at every texel, at the scales that it wants.
pub fn suit_denoiser(settings: &mut Settings, denoiser: &dyn Denoiser) {
    if settings.mode == Mode::Rtx {
        (settings.direct_interval, settings.gi_interval, settings.reflection_interval) = (1, 1, 1);
        if let Some(Scales { world_scale, lighting_stride }) = denoiser.scales() {
            (settings.world_scale, settings.lighting_stride) = (world_scale, lighting_stride);
        }
    }
}
