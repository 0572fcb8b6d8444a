//! Every setting, in one struct that presets, command lines, files and panels all go through.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::display::{Hdr, ToneMap};
use crate::error::{Error, Result};
use crate::lighting::DebugView;

/// How the scene is lit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Ray-traced in real time.
    #[default]
    Rtx,
    /// With no rays: no shadows or bounces, and only the environment in reflections. Each channel saturates at white.
    Classic,
    /// Path-traced. Each frame adds a sample to every pixel, until anything changes.
    Reference,
}

/// A starting point for [`Settings`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Lighting at every pixel.
    Quality,
    /// Lighting at one pixel in four, with sharp shadows.
    #[default]
    Balanced,
    /// A smaller world, upscaled, and fewer rays.
    Performance,
    /// For fast cameras: every bounce traced on each frame, short histories, and overscan.
    Motion,
}

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 4] = [Self::Quality, Self::Balanced, Self::Performance, Self::Motion];
}

/// How a renderer draws. Any of them may change between frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// How the scene is lit.
    pub mode: Mode,
    /// Whether lights cast shadows.
    pub shadows: bool,
    /// Whether light bounces. Without it, only direct light is left, and what mirrors and glass show of it.
    pub gi: bool,
    /// Whether reflections are traced. Without it, every surface but glass reflects its diffuse light.
    pub reflections: bool,
    /// Whether a scene's smoke is solved and drawn, which only [`Mode::Rtx`] does. Turning it off clears the air.
    pub smoke: bool,
    /// Whether lighting is accumulated and filtered.
    pub denoise: bool,
    /// Whether frames are jittered and blended, which smooths edges and upscales.
    pub taa: bool,
    /// The world's resolution over the picture's, from 0.1 to 1. Every pass but the last costs its square.
    pub world_scale: f32,
    /// Pixels of the world from one lighting sample to the next, from 1 to 4. Higher is faster, and blurs reflections.
    pub lighting_stride: u32,
    /// Frames between one lighting sample's rays toward the sampled lights: 1, 2 or 4. Higher is faster, and noisier
    /// in motion. A sample with no history traces on every frame, as do all of them without `gi`.
    pub direct_interval: u32,
    /// The same for diffuse rays.
    pub gi_interval: u32,
    /// The same for reflection rays.
    pub reflection_interval: u32,
    /// The roughest dielectric whose reflection is traced, from 0 to 1; for metals, twice this. Higher costs rays.
    pub reflection_roughness: f32,
    /// Whether the strongest lights' shadow edges are traced at every pixel, whatever the lighting stride.
    pub sharp_shadows: bool,
    /// The most frames that lighting is averaged over, from 1 to 128. Higher is calmer; changes cut it short anyway.
    pub history: u32,
    /// Passes of the spatial filter, from 0 to 4. Each triples its reach.
    pub filter_steps: u32,
    /// How far past each edge the world is drawn, from 0 to 0.25, so that what a turn brings in has a history.
    pub overscan: f32,
    /// Whether exposure follows the picture.
    pub auto_exposure: bool,
    /// In stops, on top of the automatic exposure. Without that, 0 shows 1 nit as white.
    pub exposure: f32,
    /// How bright light is brought into range.
    pub tone_map: ToneMap,
    /// Above 1 lifts the dark parts, from 0.25 to 4.
    pub gamma: f32,
    /// The share of the light past white that spreads into a halo, from 0 to 1. At 0 it costs nothing.
    pub glare: f32,
    /// Caps the world's pixels at those of 1280 by 720 with each side times this, from 0 to 8; 0 is no cap. The
    /// world is then enlarged, and an interface keeps every pixel. A change resets the history.
    pub rendersize: f32,
    /// How a window presents. Classic mode is always SDR.
    pub hdr: Hdr,
    /// How bright white is in HDR, up to 1,000 nits. 0 takes the system's.
    pub white_nits: f32,
    /// How bright the brightest light is in HDR, up to 10,000 nits. 0 takes the system's.
    pub peak_nits: f32,
    /// Whether a window in HDR shows patches to set white and peak by, in place of the world.
    pub calibrate: bool,
    /// Whether a window gives up quality to hold its frame rate. The other settings are the most that it draws.
    pub governor: bool,
    /// The frames a second that the governor steers for, up to 500. 0 takes the display's.
    pub target_fps: f32,
    /// The lowest `world_scale` that the governor may choose, from 0.1 to 1.
    pub least_world_scale: f32,
    /// Whether a window waits for its display.
    pub vsync: bool,
    /// A stage to show in place of the picture.
    pub debug_view: DebugView,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::Rtx,
            shadows: true,
            gi: true,
            reflections: true,
            smoke: true,
            denoise: true,
            taa: true,
            world_scale: 1.0,
            lighting_stride: 2,
            direct_interval: 2,
            gi_interval: 4,
            reflection_interval: 4,
            reflection_roughness: 0.35,
            sharp_shadows: true,
            history: 48,
            filter_steps: 2,
            overscan: 0.0,
            auto_exposure: true,
            exposure: 0.0,
            tone_map: ToneMap::Shoulder,
            gamma: 1.0,
            glare: 0.12,
            rendersize: 0.0,
            hdr: Hdr::Auto,
            white_nits: 0.0,
            peak_nits: 0.0,
            calibrate: false,
            governor: true,
            target_fps: 0.0,
            least_world_scale: 0.4,
            vsync: true,
            debug_view: DebugView::Off,
        }
    }
}

impl From<Preset> for Settings {
    fn from(preset: Preset) -> Self {
        let mut settings = Self::default();
        settings.apply(preset);
        settings
    }
}

impl Settings {
    /// Takes the preset's trade of quality against time, and keeps the other settings.
    pub fn apply(&mut self, preset: Preset) {
        let usual = Self::default();
        let balanced = Self {
            world_scale: usual.world_scale,
            lighting_stride: usual.lighting_stride,
            direct_interval: usual.direct_interval,
            gi_interval: usual.gi_interval,
            reflection_interval: usual.reflection_interval,
            reflection_roughness: usual.reflection_roughness,
            sharp_shadows: usual.sharp_shadows,
            history: usual.history,
            filter_steps: usual.filter_steps,
            overscan: usual.overscan,
            ..*self
        };
        *self = match preset {
            Preset::Balanced => balanced,
            Preset::Quality => Self { lighting_stride: 1, gi_interval: 2, reflection_roughness: 0.55, ..balanced },
            Preset::Performance => Self { world_scale: 0.53, sharp_shadows: false, ..balanced },
            Preset::Motion => Self {
                direct_interval: 1,
                gi_interval: 1,
                reflection_interval: 1,
                history: 16,
                overscan: 0.04,
                ..balanced
            },
        };
    }

    /// Sets one setting from text, such as `set("gi", "false")`. An error changes nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let mut fields = serde_json::to_value(&*self).map_err(|cause| Error::InvalidSetting(cause.to_string()))?;
        let (name, value) = (name.trim().replace('-', "_"), value.trim());
        let Some(field) = fields.get_mut(&name) else {
            let names = fields.as_object().into_iter().flat_map(|fields| fields.keys());
            let nearest =
                names.max_by(|a, b| strsim::jaro_winkler(a, &name).total_cmp(&strsim::jaro_winkler(b, &name)));
            return Err(Error::InvalidSetting(format!(
                "there is no setting `{name}`; did you mean `{}`?",
                nearest.map_or("", |name| name)
            )));
        };
        *field = match (&*field, value) {
            (Value::Bool(_), "on" | "1") => true.into(),
            (Value::Bool(_), "off" | "0") => false.into(),
            (Value::Number(number), _) if number.is_f64() => {
                value.parse::<f64>().ok().filter(|number| number.is_finite()).map_or(value.into(), Value::from)
            }
            _ => serde_json::from_str(value).unwrap_or(value.into()),
        };
        let changed: Self =
            serde_json::from_value(fields).map_err(|cause| Error::InvalidSetting(format!("`{name}`: {cause}")))?;
        changed.check()?;
        *self = changed;
        Ok(())
    }

    /// The values that a numeric setting may take.
    pub fn range(name: &str) -> Option<RangeInclusive<f32>> {
        Self::default().numbers().into_iter().find(|number| number.0 == name).map(|number| number.2)
    }

    fn numbers(&self) -> [(&'static str, f32, RangeInclusive<f32>); 17] {
        [
            ("world_scale", self.world_scale, 0.1..=1.0),
            ("lighting_stride", self.lighting_stride as f32, 1.0..=4.0),
            ("direct_interval", self.direct_interval as f32, 1.0..=4.0),
            ("gi_interval", self.gi_interval as f32, 1.0..=4.0),
            ("reflection_interval", self.reflection_interval as f32, 1.0..=4.0),
            ("reflection_roughness", self.reflection_roughness, 0.0..=1.0),
            ("history", self.history as f32, 1.0..=128.0),
            ("filter_steps", self.filter_steps as f32, 0.0..=4.0),
            ("overscan", self.overscan, 0.0..=0.25),
            ("exposure", self.exposure, -40.0..=40.0),
            ("gamma", self.gamma, 0.25..=4.0),
            ("glare", self.glare, 0.0..=1.0),
            ("rendersize", self.rendersize, 0.0..=8.0),
            ("white_nits", self.white_nits, 0.0..=1000.0),
            ("peak_nits", self.peak_nits, 0.0..=10_000.0),
            ("target_fps", self.target_fps, 0.0..=500.0),
            ("least_world_scale", self.least_world_scale, 0.1..=1.0),
        ]
    }

    /// Whether every setting is within its range.
    pub fn check(&self) -> Result<()> {
        for (name, value, range) in self.numbers() {
            if name.ends_with("_interval") && ![1.0, 2.0, 4.0].contains(&value) {
                return Err(Error::InvalidSetting(format!("`{name}` is {value}, and must be 1, 2 or 4")));
            } else if !range.contains(&value) {
                return Err(Error::InvalidSetting(format!(
                    "`{name}` is {value}, and must be from {} to {}",
                    range.start(),
                    range.end()
                )));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_sets_each_kind_of_value() {
        let mut settings = Settings::default();
        for (name, value) in
            [("gi", "false"), ("taa", "off"), ("world-scale", ".5"), ("history", " 8"), ("debug_view", "bvh-cost")]
        {
            settings.set(name, value).unwrap();
        }
        let expected = Settings {
            gi: false,
            taa: false,
            world_scale: 0.5,
            history: 8,
            debug_view: DebugView::BvhCost,
            ..Settings::default()
        };
        assert_eq!(settings, expected);
    }

    #[test]
    fn a_refusal_names_the_cause_and_changes_nothing() {
        let mut settings = Settings::default();
        for (name, value, expected) in [
            ("shadow", "on", "did you mean `shadows`"),
            ("gi_interval", "3", "1, 2 or 4"),
            ("world_scale", "2", "from 0.1 to 1"),
            ("exposure", "NaN", "`exposure`"),
            ("mode", "fast", "`rtx`, `classic`, `reference`"),
        ] {
            let message = settings.set(name, value).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
        assert_eq!(settings, Settings::default());
    }

    #[test]
    fn a_preset_is_valid_and_keeps_the_other_settings() {
        for preset in Preset::ALL {
            let mut settings = Settings { exposure: 2.0, ..Preset::Motion.into() };
            settings.apply(preset);
            assert_eq!(settings, Settings { exposure: 2.0, ..preset.into() });
            assert_eq!(settings.check(), Ok(()));
        }
    }
}
