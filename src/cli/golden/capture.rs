//! Draws the moments into a folder.

use std::collections::BTreeSet;
use std::path::Path;

use alizarin::glam::UVec2;
use alizarin::{Mode, Options, Renderer};
use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValuesParser;

use super::moments::{MOMENTS, Moment};
use super::{Picture, SUMMARY, Summary};
use crate::app::{game, name_of, picture};
use crate::arena::look::{Look, View};
use crate::arena::sim::{Game, TICKS_PER_SECOND};
use crate::cli::drawing::{Drawing, one_of};
use crate::cli::progress::Progress;
use crate::cli::stats::Spread;
use crate::files::{create_folder, write_atomically};

/// Smoke is only solved by frames, so tiny ones are drawn this often through this many ticks before a moment.
const SMOKE_INTERVAL: u32 = 50;
const SMOKE_TICKS: u32 = 5 * TICKS_PER_SECOND;
const SMOKE_FRAME: UVec2 = UVec2::new(16, 9);

#[derive(Args)]
pub struct Shooting {
    /// Only these moments
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(MOMENTS.iter().map(|moment| moment.name)))]
    only: Vec<String>,
    /// A picture of each moment is saved in each of these
    #[arg(long, value_name = "MODE,...", value_delimiter = ',', default_value = "classic,rtx")]
    #[arg(value_parser = one_of(&[Mode::Classic, Mode::Rtx]))]
    modes: Vec<Mode>,
    /// Ticks to draw before a moment, so that the lighting has settled
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..=600))]
    history: u32,
    /// Also save these ticks, counted from each moment, to see it move
    #[arg(long, value_name = "TICKS", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=3600))]
    after: Vec<u32>,
    #[command(flatten)]
    drawing: Drawing,
}

impl Shooting {
    /// Runs `shoot` with the game's own settings, whatever this player has chosen, under the flags.
    pub fn run<T>(&self, shoot: impl FnOnce(&Options) -> Result<T>) -> Result<T> {
        self.drawing.run(game::Options::default().settings(), shoot)
    }

    pub fn capture(&self, options: &Options, folder: &Path) -> Result<Summary> {
        create_folder(folder)?;
        let size = self.drawing.offscreen_size();
        let (mut renderer, mut look, mut pictures) = (Renderer::offscreen(size, options)?, None, Vec::new());
        let moments =
            MOMENTS.iter().filter(|moment| self.only.is_empty() || self.only.iter().any(|name| name == moment.name));
        let shots: Vec<_> = moments.flat_map(|moment| self.modes.iter().map(move |&mode| (moment, mode))).collect();
        let progress = Progress::new("capturing");
        for (done, &(moment, mode)) in shots.iter().enumerate() {
            progress.set(done, shots.len());
            renderer.settings.mode = mode;
            let mut game = moment.start()?;
            let look = look.get_or_insert_with(|| Look::new(&game, moment.daylight));
            look.set_daylight(moment.daylight);
            look.observe(&game);
            for offset in BTreeSet::from_iter([0].iter().chain(&self.after).copied()) {
                let suffix = if offset > 0 { format!("+{offset}") } else { String::new() };
                let name = format!("{}-{}{suffix}", moment.name, name_of(&mode));
                let path = folder.join(format!("{name}.png"));
                picture::check_room(&path, size)?;
                let gpu_ms = self.draw(&mut renderer, look, &mut game, moment, moment.tick + offset)?;
                picture::save(&mut renderer, &path)?;
                pictures.push(Picture { name, gpu_ms });
            }
        }
        renderer.settings.mode = Mode::Rtx;
        let status = renderer.status();
        let summary = Summary { device: status.device.name.clone(), tracer: name_of(&status.tracer), pictures };
        write_atomically(&folder.join(SUMMARY), format!("{:#}\n", serde_json::to_value(&summary)?).as_bytes())?;
        Ok(summary)
    }

    /// Plays a moment's run on to a tick. Returns the median GPU time of the frames that lead to it.
    fn draw(
        &self,
        renderer: &mut Renderer,
        look: &mut Look,
        game: &mut Game,
        moment: &Moment,
        last: u32,
    ) -> Result<f64> {
        let (size, first) = (renderer.size(), last.saturating_sub(self.history));
        let view = View::of(size.as_vec2(), &renderer.settings);
        if game.tick < first || game.tick == 0 {
            renderer.resize(SMOKE_FRAME)?;
            while game.tick < first {
                moment.step(game);
                look.observe(game);
                if !view.classic && game.tick.is_multiple_of(SMOKE_INTERVAL) && game.tick + SMOKE_TICKS > first {
                    renderer.render(look.draw(game, view))?;
                }
            }
            renderer.resize(size)?;
            renderer.reset_history();
            renderer.render(look.draw(game, view))?;
        }
        let mut times = Vec::new();
        while game.tick < last {
            moment.step(game);
            look.observe(game);
            renderer.render(look.draw(game, view))?;
            puffin::GlobalProfiler::lock().new_frame();
            times.push(renderer.status().gpu_ms());
        }
        // A frame's time comes with the next frame, or with a capture.
        renderer.capture()?;
        Ok(Spread::of(times.into_iter().skip(1).chain([renderer.status().gpu_ms()]).map(f64::from)).median)
    }
}
