//! Draws a replay offscreen, tick by tick, for the subcommands that capture, render and time it.

use std::path::Path;
use std::str::FromStr;

use alizarin::{Options, Renderer, Settings};
use anyhow::Result;
use clap::Args;

use crate::app::game::{self, Screen, Spectacle};
use crate::app::picture;
use crate::app::window::Tessellator;
use crate::arena::Daylight;
use crate::arena::look::View;
use crate::arena::replay::{Playback, Replay};
use crate::cli::drawing::Drawing;
use crate::files::create_folder;

/// The ticks `A`, `A:B` or `A:B:STEP`, with both ends included.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: u32,
    pub last: u32,
    step: u32,
}

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split(':').map(|number| number.trim().parse()).collect::<Result<Vec<u32>, _>>().as_deref() {
            Ok(&[tick]) => Ok(Self { first: tick, last: tick, step: 1 }),
            Ok(&[first, last]) if first <= last => Ok(Self { first, last, step: 1 }),
            Ok(&[first, last, step]) if first <= last && step > 0 => Ok(Self { first, last, step }),
            _ => Err("expected a tick, or a rising range such as 490:500 or 490:500:2"),
        }
    }
}

impl Span {
    pub fn whole(replay: &Replay) -> Self {
        Self { first: 0, last: replay.length(), step: 1 }
    }

    /// Fails if the replay lacks any of them.
    pub fn ticks(self, replay: &Replay) -> Result<Vec<u32>> {
        replay.ensure_has(self.last)?;
        Ok((self.first..=self.last).step_by(self.step as usize).collect())
    }
}

#[derive(Args)]
pub struct Filming {
    /// Ticks to draw before the first that counts, so that the lighting has settled
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    pub history: u32,
    /// Draw the HUD too
    #[arg(long)]
    hud: bool,
    /// The hour of the day, in place of the recorded one
    #[arg(long, value_name = "HOUR")]
    daylight: Option<Daylight>,
    #[command(flatten)]
    pub drawing: Drawing,
}

impl Filming {
    /// The game's own settings, whatever this player has chosen, so that results compare across machines.
    pub fn settings() -> Settings {
        game::Options::default().settings()
    }

    pub fn start(&self, playback: Playback, options: &Options) -> Result<Film> {
        Ok(Film {
            renderer: Renderer::offscreen(self.drawing.offscreen_size(), options)?,
            spectacle: Spectacle::new(playback.game(), self.daylight.unwrap_or(playback.replay.header.daylight)),
            hud: self.hud.then(Default::default),
            history: self.history,
            playback,
        })
    }
}

pub struct Film {
    pub renderer: Renderer,
    pub playback: Playback,
    pub spectacle: Spectacle,
    hud: Option<(egui::Context, Tessellator)>,
    history: u32,
}

impl Film {
    /// The ticks to draw before `first`. Where the replay is too short for them, its start is held.
    pub fn lead_in(&self, first: u32) -> impl Iterator<Item = u32> + use<> {
        (1..=self.history).rev().map(move |before| first.saturating_sub(before))
    }

    /// Makes a folder for pictures, and fails now if the first could not be saved in it.
    pub fn prepare_folder(&self, folder: &Path, first: u32) -> Result<()> {
        create_folder(folder)?;
        picture::check_room(&folder.join(frame_name(first)), self.renderer.size())
    }

    /// Plays to a tick, and draws only that one.
    pub fn draw(&mut self, tick: u32) -> Result<()> {
        let size = self.renderer.size().as_vec2();
        let view = View::of(size, &self.renderer.settings);
        {
            puffin::profile_scope!("frame");
            self.playback.seek(tick, |game| self.spectacle.observe(game))?;
            self.spectacle.look.draw(self.playback.game(), view);
        }
        let scene = self.spectacle.look.scene();
        let Some((context, tessellator)) = &mut self.hud else { return Ok(self.renderer.render(scene)?) };
        let screen_rect = Some(egui::Rect::from_min_max(egui::Pos2::ZERO, size.to_array().into()));
        let output = context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| {
            self.spectacle.draw_hud(&Screen::new(ui.ctx()), self.playback.game(), view, None);
        });
        tessellator.take(context, output)?;
        Ok(self.renderer.render_with_ui(scene, &tessellator.triangles)?)
    }
}

/// The name of a tick's picture.
pub fn frame_name(tick: u32) -> String {
    format!("tick-{tick:06}.png")
}
