//! What the player has chosen, kept from launch to launch.

use alizarin::{Mode, Preset, Settings};
use serde::{Deserialize, Serialize};

use super::bindings::Bindings;
use super::store::Stored;
use crate::arena::Daylight;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub mode: Mode,
    pub preset: Preset,
    pub fluid_smoke: bool,
    pub fullscreen: bool,
    pub vsync: bool,
    /// Frames a second, or 0 for no limit.
    pub frame_cap: u16,
    pub volume: f32,
    pub gamma: f32,
    pub shake: f32,
    pub reduced_flashes: bool,
    pub players: usize,
    pub daylight: Daylight,
    pub keys: Bindings,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            mode: Mode::Rtx,
            preset: Preset::Balanced,
            fluid_smoke: true,
            fullscreen: false,
            vsync: true,
            frame_cap: 0,
            volume: 0.7,
            gamma: 1.0,
            shake: 1.0,
            reduced_flashes: false,
            players: 1,
            daylight: Daylight::default(),
            keys: Bindings::default(),
        }
    }
}

impl Stored for Options {
    const VERSION: u32 = 1;

    fn check(&self) -> anyhow::Result<()> {
        let players = self.players as f32;
        let numbers = [
            ("volume", self.volume, 0.0, 1.0),
            ("shake", self.shake, 0.0, 1.0),
            ("gamma", self.gamma, 0.5, 2.5),
            ("players", players, 1.0, 4.0),
        ];
        for (name, value, low, high) in numbers {
            anyhow::ensure!((low..=high).contains(&value), "`{name}` is {value}, and must be from {low} to {high}");
        }
        Ok(())
    }
}

impl Options {
    /// The renderer's settings at launch, before any flag.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::from(self.preset);
        (settings.mode, settings.vsync, settings.gamma) = (self.mode, self.vsync, self.gamma);
        settings.smoke = self.fluid_smoke;
        // The art is lit for one exposure, and a blast must brighten the picture, not darken the rest of it.
        settings.auto_exposure = false;
        settings
    }

    /// Passes on only what differs from `before`, so that flags and the console keep their say over the rest.
    pub fn apply_changes(&self, before: &Self, settings: &mut Settings) {
        if self.preset != before.preset {
            settings.apply(self.preset);
        }
        if self.fluid_smoke != before.fluid_smoke {
            settings.smoke = self.fluid_smoke;
        }
        if self.vsync != before.vsync {
            settings.vsync = self.vsync;
        }
        if self.gamma != before.gamma {
            settings.gamma = self.gamma;
        }
    }

    /// How strong flashes and flicker are.
    pub fn flashes(&self) -> f32 {
        if self.reduced_flashes { 0.25 } else { 1.0 }
    }
}
