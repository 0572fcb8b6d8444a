//! `alizarin replay capture`

use std::collections::BTreeSet;
use std::path::PathBuf;

use alizarin::Mode;
use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::Source;
use super::film::{Film, Filming, Span, frame_name};
use crate::app::{name_of, picture};
use crate::cli::drawing::one_of;
use crate::cli::progress::Progress;
use crate::files::write_atomically;

const MANIFEST_VERSION: u32 = 1;

/// Save pictures of some ticks, from one continuous playback for each mode
#[derive(Args)]
pub struct Capture {
    #[command(flatten)]
    source: Source,
    /// Such as 490,494,500 or 490:500:2
    #[arg(long, value_name = "TICKS", value_delimiter = ',', required = true)]
    ticks: Vec<Span>,
    /// Each gets a folder of its own
    #[arg(long, value_name = "MODE,...", value_delimiter = ',', default_value = "classic,rtx")]
    #[arg(value_parser = one_of(&[Mode::Classic, Mode::Rtx]))]
    modes: Vec<Mode>,
    /// The folder for the pictures and their manifests
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    filming: Filming,
}

impl Capture {
    pub fn run(self) -> Result<()> {
        let (playback, mut ticks) = (self.source.open()?, BTreeSet::new());
        for span in &self.ticks {
            ticks.extend(span.ticks(&playback.replay)?);
        }
        let ticks = Vec::from_iter(ticks);
        self.filming.drawing.run(Filming::settings(), |options| {
            // A renderer for each, so that a mode's pictures do not depend on which came before it.
            self.modes
                .iter()
                .try_for_each(|&mode| self.capture(self.filming.start(playback.clone(), options)?, mode, &ticks))
        })
    }

    /// The ticks are sorted, and there is at least one.
    fn capture(&self, mut film: Film, mode: Mode, ticks: &[u32]) -> Result<()> {
        let (folder, first, last) = (self.out.join(name_of(&mode)), ticks[0], ticks[ticks.len() - 1]);
        film.prepare_folder(&folder, first)?;
        film.renderer.settings.mode = mode;
        let (progress, history, mut frames) = (Progress::new("capturing"), self.filming.history as usize, Vec::new());
        for (drawn, tick) in film.lead_in(first).chain(first..=last).enumerate() {
            film.draw(tick)?;
            puffin::GlobalProfiler::lock().new_frame();
            progress.set(drawn, history + (last - first) as usize + 1);
            if drawn >= history && ticks.binary_search(&tick).is_ok() {
                picture::save(&mut film.renderer, &folder.join(frame_name(tick)))?;
                let checksum = format!("{:08x}", film.playback.game().checksum());
                frames.push(json!({ "tick": tick, "file": frame_name(tick), "checksum": checksum }));
            }
        }
        let manifest = json!({
            "version": MANIFEST_VERSION,
            "replay": film.playback.replay.name,
            "replay_sha256": film.playback.replay.hash,
            "mode": mode,
            "tracer": film.renderer.status().tracer,
            "size": film.renderer.size(),
            "history": history,
            "ticks": ticks,
            "frames": frames,
        });
        write_atomically(&folder.join("manifest.json"), format!("{manifest:#}\n").as_bytes())?;
        drop(progress);
        log::info!("captured in {}", folder.display());
        Ok(())
    }
}
