//! `alizarin render`.

use std::path::PathBuf;

use alizarin::scene::Camera;
use alizarin::{Mode, Options, Renderer, Settings};
use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::drawing::Drawing;
use super::progress::Progress;
use super::staging::{self, Staging};
use super::stats::{Stats, Stopwatch};
use crate::app::picture;
use crate::app::stage::{Stage, Surroundings};
use crate::files::check_writable;

const FRAMES_PER_SECOND: f32 = 60.0;

/// Draw a scene to a PNG or an EXR, with no display
#[derive(clap::Args)]
pub struct Render {
    #[arg(help = staging::scene_help())]
    scene: PathBuf,
    /// A PNG is exposed and tone-mapped; an EXR is linear, in nits
    #[arg(long, value_name = "FILE.png|.exr")]
    #[arg(value_parser = PathBufValueParser::new().try_map(|path| picture::format(&path).map(|_| path)))]
    out: PathBuf,
    /// Frames to draw at 60 a second, of which the last is saved; or samples a pixel [default: 48, or 256]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: Option<u32>,
    /// Path-trace one moment
    #[arg(long)]
    reference: bool,
    /// Write the run's sizes and times as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    staging: Staging,
    #[command(flatten)]
    drawing: Drawing,
}

impl Render {
    pub fn run(self) -> Result<()> {
        self.stats.iter().chain([&self.out]).try_for_each(|path| check_writable(path))?;
        let (stage, camera) = self.staging.open(&self.scene, Surroundings::Sky)?;
        let mut settings = Settings::default();
        settings.exposure = stage.exposure();
        settings.mode = if self.reference { Mode::Reference } else { Mode::Rtx };
        let stats = self.drawing.run(settings, |options| self.draw(stage, camera, options))?;
        let Stats { size: [width, height], frames, device, frame_ms, .. } = &stats;
        log::info!(
            "{}: {width}x{height}, {frames} frames of {:.1} ms on {device}",
            self.out.display(),
            frame_ms.median
        );
        Ok(())
    }

    fn draw(&self, mut stage: Stage, camera: Option<usize>, options: &Options) -> Result<Stats> {
        let size = self.drawing.offscreen_size();
        let framing = Camera::framing(stage.bounds, size.x as f32 / size.y as f32);
        let is_reference = options.settings.mode == Mode::Reference;
        let frames = self.frames.unwrap_or(if is_reference { 256 } else { 48 });

        let mut renderer = Renderer::offscreen(size, options)?;
        picture::check_room(&self.out, size)?;
        let (progress, mut stopwatch) = (Progress::new("rendering"), Stopwatch::start());
        for frame in 0..frames {
            if frame == 0 || !is_reference {
                let seconds = self.staging.time + frame as f32 / FRAMES_PER_SECOND;
                stage.pose(seconds);
                stage.scene.camera = camera.and_then(|index| stage.camera(index, seconds)).unwrap_or(framing);
            }
            renderer.render(&stage.scene)?;
            stopwatch.frame_rendered(&renderer);
            progress.set(frame as usize, frames as usize);
        }
        let stats = stopwatch.finish(&mut renderer, &stage.scene, stage.warnings())?;
        picture::save(&mut renderer, &self.out)?;
        self.stats.iter().try_for_each(|path| stats.save(path))?;
        Ok(stats)
    }
}
