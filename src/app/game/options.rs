//! What the player has chosen, kept from launch to launch.

use alizarin::{Hdr, Mode, Preset, Settings};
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
    pub governor: bool,
    pub rendersize: f32,
    pub hdr: Hdr,
    pub white_nits: f32,
    pub peak_nits: f32,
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
            governor: true,
            rendersize: 2.0,
            hdr: Hdr::Auto,
            white_nits: 0.0,
            peak_nits: 0.0,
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
        Ok(self.settings().check()?)
    }
}

impl Options {
    /// The renderer's settings at launch, before any flag.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::from(self.preset);
        (settings.mode, settings.vsync, settings.gamma) = (self.mode, self.vsync, self.gamma);
        settings.smoke = self.fluid_smoke;
        (settings.governor, settings.rendersize, settings.hdr) = (self.governor, self.rendersize, self.hdr);
        (settings.white_nits, settings.peak_nits) = (self.white_nits, self.peak_nits);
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
        fn pass_on<T: PartialEq>(now: T, before: T, setting: &mut T) {
            if now != before {
                *setting = now;
            }
        }
        pass_on(self.vsync, before.vsync, &mut settings.vsync);
        pass_on(self.gamma, before.gamma, &mut settings.gamma);
        pass_on(self.governor, before.governor, &mut settings.governor);
        pass_on(self.rendersize, before.rendersize, &mut settings.rendersize);
        pass_on(self.hdr, before.hdr, &mut settings.hdr);
        pass_on(self.white_nits, before.white_nits, &mut settings.white_nits);
        pass_on(self.peak_nits, before.peak_nits, &mut settings.peak_nits);
    }

    /// How strong flashes and flicker are.
    pub fn flashes(&self) -> f32 {
        if self.reduced_flashes { 0.25 } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz;

    #[test]
    fn a_fuzzed_file_gives_settings_that_can_be_drawn_with() {
        let folder = tempfile::tempdir().unwrap();
        let (path, chosen) = (folder.path().join("settings.toml"), Options { players: 3, ..Options::default() });
        fuzz::run(300, |rng| {
            let values = fuzz::damaged_value(&serde_json::to_value(chosen).unwrap(), &["rtx", "off", "W", ""], rng);
            let bytes = match rng.bool() {
                true => fuzz::damaged_bytes(toml::to_string(&chosen).unwrap().as_bytes(), rng),
                false => toml::to_string(&values).unwrap().into(),
            };
            std::fs::write(&path, bytes).unwrap();
            let options = Options::load(&path);
            assert!(options.settings().check().is_ok() && (1..=4).contains(&options.players));
            options != Options::default()
        });
    }
}
