//! `alizarin replay render`

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use alizarin::Renderer;
use anyhow::{Context, Result, ensure};
use clap::Args;

use super::Source;
use super::film::{Film, Filming, Span, frame_name};
use crate::app::picture;
use crate::arena::sim::TICKS_PER_SECOND;
use crate::cli::lighting::Lighting;
use crate::cli::progress::Progress;
use crate::files::{check_writable, names_folder, replace};

/// Most players need even sides, and colours that are converted and tagged alike.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p";

/// Make a video of a replay, or a picture of every tick
#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    source: Source,
    /// A video, which takes ffmpeg; or, with no extension or a final slash, a folder for PNGs
    #[arg(long, value_name = "FILE.mp4|DIR")]
    out: PathBuf,
    /// The ticks to show. 0:600:2 shows ten seconds at 30 frames a second [default: all]
    #[arg(long, value_name = "A:B[:STEP]")]
    ticks: Option<Span>,
    #[command(flatten)]
    lighting: Lighting,
    #[command(flatten)]
    filming: Filming,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let (playback, out) = (self.source.open()?, &self.out);
        let ticks = self.ticks.unwrap_or(Span::whole(&playback.replay)).ticks(&playback.replay)?;
        self.filming.drawing.run(self.lighting.applied_to(Filming::settings()), |options| {
            let mut film = self.filming.start(playback, options)?;
            if out.extension().is_some() && !names_folder(out) {
                check_writable(out)?;
                let made = replace(out, |draft| encode(&mut film, &ticks, draft.path()));
                return made.with_context(|| format!("cannot make {}", out.display()));
            }
            film.prepare_folder(out, ticks[0])?;
            shoot(&mut film, &ticks, |renderer, tick| picture::save(renderer, &out.join(frame_name(tick))))
        })?;
        log::info!("rendered {} frames to {}", ticks.len(), out.display());
        Ok(())
    }
}

fn shoot(film: &mut Film, ticks: &[u32], mut keep: impl FnMut(&mut Renderer, u32) -> Result<()>) -> Result<()> {
    film.lead_in(ticks[0]).try_for_each(|tick| film.draw(tick))?;
    let progress = Progress::new("rendering");
    for (drawn, &tick) in ticks.iter().enumerate() {
        film.draw(tick)?;
        puffin::GlobalProfiler::lock().new_frame();
        keep(&mut film.renderer, tick)?;
        progress.set(drawn + 1, ticks.len());
    }
    Ok(())
}

fn encode(film: &mut Film, ticks: &[u32], draft: &Path) -> Result<()> {
    // The prefix keeps ffmpeg from taking the path for a protocol or an option.
    let target = OsString::from_iter(["file:".as_ref(), draft.as_os_str()]);
    let (size, step) = (film.renderer.size(), ticks.get(1).map_or(1, |second| second - ticks[0]));
    let mut ffmpeg = Command::new("ffmpeg")
        .args(["-loglevel", "error", "-xerror", "-y", "-f", "rawvideo", "-pixel_format", "rgba"])
        .args(["-video_size", &format!("{}x{}", size.x, size.y), "-framerate", &format!("{TICKS_PER_SECOND}/{step}")])
        .args(["-i", "-", "-vf", FILTERS, "-colorspace", "bt709", "-crf", "18"])
        .arg(target)
        .stdin(Stdio::piped())
        .spawn()
        .context("cannot run ffmpeg; install it, or give --out a folder for PNGs")?;
    let mut input = ffmpeg.stdin.take().expect("its input is piped");
    let shot = shoot(film, ticks, |renderer, _| Ok(input.write_all(&renderer.capture()?)?));
    drop(input);
    let status = ffmpeg.wait()?;
    ensure!(status.success(), "ffmpeg failed with {status}");
    shot
}
