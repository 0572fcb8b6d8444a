//! A renderer's window, and the signal that suits its display.

use std::sync::Arc;

use super::warnings::Warnings;
use super::{Mode, Settings, WarningCode};
use crate::display::{Hdr, Levels, Probe, Signal};
use crate::gpu::{Encoding, Gpu, Surface, Swapchain};

pub struct Presenter {
    pub swapchain: Swapchain,
    probe: Probe,
    display: Option<Levels>,
    encoding: Encoding,
}

impl Presenter {
    pub fn new(gpu: &Arc<Gpu>, surface: Surface) -> Self {
        let probe = Probe::new(surface.window.clone());
        Self { swapchain: Swapchain::new(gpu, surface), probe, display: None, encoding: Encoding::Sdr }
    }

    /// What to send on this frame.
    pub fn signal(&mut self, settings: &Settings, warnings: &mut Warnings) -> Signal {
        let (display, mode) = (self.probe.levels(), |display: Option<Levels>| display.map(|display| display.is_hdr));
        if mode(std::mem::replace(&mut self.display, display)) != mode(display) {
            self.swapchain.refresh_formats();
        }
        let is_sdr = settings.mode == Mode::Classic || !settings.debug_view.shows_light();
        let candidates = if is_sdr { Hdr::Off } else { settings.hdr }.candidates(display);
        let offered = candidates.iter().copied().find(|&encoding| self.swapchain.offers(encoding));
        if let (None, Some(&wanted)) = (offered, candidates.first()) {
            let name = if wanted == Encoding::Hdr10 { "HDR10" } else { "scRGB" };
            warnings.raise(
                WarningCode::HdrNotOffered,
                name,
                "it is not offered for this window, which presents in SDR",
            );
        }
        let chosen = [settings.white_nits, settings.peak_nits];
        let signal = offered.map_or(Signal::SDR, |encoding| Signal::hdr(encoding, display, chosen));
        if std::mem::replace(&mut self.encoding, signal.encoding) != signal.encoding {
            log::info!("presenting in {signal}");
        }
        signal
    }
}
