//! `alizarin replay benchmark`

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Source;
use super::film::{Filming, Span};
use crate::app::game::{other_mode, warm_up_other_mode};
use crate::cli::lighting::Lighting;
use crate::cli::print;
use crate::cli::progress::Progress;
use crate::cli::stats::{Spread, Stats, Stopwatch};
use crate::files::check_writable;

/// Time drawing a replay offscreen, one frame a tick
#[derive(Args)]
pub struct Benchmark {
    #[command(flatten)]
    source: Source,
    /// The ticks to time. Several moments, as in 60:90,400:430, each get their own warm-up [default: all]
    #[arg(long, value_name = "A:B", value_delimiter = ',')]
    ticks: Vec<Span>,
    /// Switch between rtx and classic at every Nth tick, as F4 does
    #[arg(long, value_name = "N")]
    switch_every: Option<NonZeroU32>,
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
        let spans = if self.ticks.is_empty() { vec![Span::whole(&playback.replay)] } else { self.ticks };
        let moments = spans.iter().map(|span| span.ticks(&playback.replay)).collect::<Result<Vec<_>>>()?;
        self.stats.as_deref().map(check_writable).transpose()?;
        let stats = self.filming.drawing.run(self.lighting.applied_to(Filming::settings()), |options| {
            let mut film = self.filming.start(playback, options)?;
            let (progress, mut stopwatch) = (Progress::new("timing"), Stopwatch::start());
            let frames = Vec::from_iter(moments.iter().flat_map(|ticks| {
                let warm_up = film.lead_in(ticks[0]).map(|tick| (tick, false));
                warm_up.chain(ticks.iter().map(|&tick| (tick, true)))
            }));
            let is_profiled = puffin::are_scopes_on();
            for (drawn, &(tick, counts)) in frames.iter().enumerate() {
                puffin::set_scopes_on(is_profiled && counts);
                if counts && self.switch_every.is_some_and(|interval| tick % interval == 0) {
                    film.renderer.settings.mode = other_mode(film.renderer.settings.mode);
                }
                film.draw(tick)?;
                if drawn == 0 && self.switch_every.is_some() {
                    warm_up_other_mode(&mut film.renderer, film.spectacle.look.scene())?;
                }
                stopwatch.frame_rendered(&film.renderer);
                if !counts {
                    stopwatch.discount_frame();
                }
                progress.set(drawn, frames.len());
            }
            stopwatch.finish(&mut film.renderer, film.spectacle.look.scene(), &[])
        })?;
        self.stats.iter().try_for_each(|path| stats.save(path))?;
        let Stats { size: [width, height], frames, device, frame_ms, .. } = &stats;
        let Spread { median, p95, worst } = frame_ms;
        Ok(print(&format!(
            "{frames} frames of {width}x{height} on {device}: median {median:.2} ms, 95th percentile {p95:.2} ms, \
             worst {worst:.2} ms"
        ))?)
    }
}
