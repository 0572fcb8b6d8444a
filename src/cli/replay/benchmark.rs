//! `alizarin replay benchmark`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Source;
use super::film::{Filming, Span};
use crate::cli::play::Lighting;
use crate::cli::print;
use crate::cli::progress::Progress;
use crate::cli::stats::{Stats, Stopwatch};
use crate::files::check_writable;

/// Time drawing a replay offscreen, one frame a tick
#[derive(Args)]
pub struct Benchmark {
    #[command(flatten)]
    source: Source,
    /// The ticks to time [default: all]
    #[arg(long, value_name = "A:B")]
    ticks: Option<Span>,
    /// Write the run's sizes and times as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    lighting: Lighting,
    #[command(flatten)]
    filming: Filming,
}

impl Benchmark {
    pub fn run(self) -> Result<()> {
        let playback = self.source.open()?;
        let ticks = self.ticks.unwrap_or(Span::whole(&playback.replay)).ticks(&playback.replay)?;
        self.stats.as_deref().map(check_writable).transpose()?;
        let stats = self.filming.drawing.run(self.lighting.applied_to(Filming::settings()), |options| {
            let mut film = self.filming.start(playback, options)?;
            let (progress, mut stopwatch) = (Progress::new("timing"), Stopwatch::start());
            let history = self.filming.history as usize;
            for (drawn, tick) in film.lead_in(ticks[0]).chain(ticks.iter().copied()).enumerate() {
                film.draw(tick)?;
                stopwatch.frame_rendered(&film.renderer);
                progress.set(drawn, history + ticks.len());
            }
            stopwatch.finish(&mut film.renderer, film.spectacle.look.scene(), &[])
        })?;
        self.stats.iter().try_for_each(|path| stats.save(path))?;
        let Stats { size: [width, height], frames, device, frame_ms, .. } = &stats;
        let (median, p95) = (frame_ms.median, frame_ms.p95);
        Ok(print(&format!(
            "{frames} frames of {width}x{height} on {device}: median {median:.2} ms, 95th percentile {p95:.2} ms"
        ))?)
    }
}
