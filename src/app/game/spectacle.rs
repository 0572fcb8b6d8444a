//! A run as its players see it: the world and the HUD.

use super::ui::hud::{self, Hud};
use super::ui::screen::Screen;
use crate::arena::Daylight;
use crate::arena::look::{Look, View};
use crate::arena::sim::Game;

pub struct Spectacle {
    pub look: Look,
    hud: Hud,
}

impl Spectacle {
    pub fn new(game: &Game, daylight: Daylight) -> Self {
        Self { look: Look::new(game, daylight), hud: Hud::default() }
    }

    /// Takes in a tick. It must see every one, drawn or not. Tick 0 starts a run over.
    pub fn observe(&mut self, game: &Game) {
        self.look.observe(game);
        self.hud.observe(game);
    }

    /// Draws the HUD over the last frame of the look. The first player's cursor is at `pointer`, if there is one.
    pub fn draw_hud(&self, screen: &Screen, game: &Game, view: View, pointer: Option<egui::Pos2>) {
        let lens = self.look.lens(view.aspect_ratio);
        self.hud.draw(screen, game, &lens, view.flashes);
        for player in 0..game.players.len() {
            hud::draw_cursor(screen, game, &lens, player, pointer.filter(|_| player == 0));
        }
    }
}
