//! Exposure and tone mapping.

use std::sync::Arc;

use glam::UVec2;

use crate::error::Result;
use crate::gpu::shared::{ExposureConstants, ToneMapConstants};
use crate::gpu::{Commands, Format, Image, shaders};
use crate::graph::{Graph, Size};

/// The share of the way to the metered exposure that a frame goes.
const ADAPTATION: f32 = 0.06;
/// Lighting is still filling in for this many frames, so they take the metered exposure at once.
const SETTLING_FRAMES: u32 = 8;

/// How light brighter than white is brought into the display's range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToneMap {
    /// Unchanged up to 0.7, then rolled off with its hue kept, and drifting toward a white core.
    #[default]
    Shoulder,
    /// A filmic curve with more contrast.
    Aces,
    /// Cut off at white.
    Clip,
}

pub struct Grade {
    /// Multiplies the stored light, after the meter's exposure if there is one.
    pub gain: f32,
    pub is_metered: bool,
    pub curve: ToneMap,
    pub gamma: f32,
}

pub struct ToneMapper {
    exposure: Image,
    metered_frames: u32,
}

impl ToneMapper {
    pub fn new(commands: &Commands) -> Result<Self> {
        Ok(Self { exposure: Image::new(commands.gpu(), "exposure", UVec2::ONE, Format::R32Float)?, metered_frames: 0 })
    }

    pub fn reset(&mut self) {
        self.metered_frames = 0;
    }

    /// Returns the encoded picture.
    pub fn map(&mut self, graph: &mut Graph, world: &Image, extent: UVec2, grade: Grade) -> Result<Arc<Image>> {
        self.metered_frames = if grade.is_metered { self.metered_frames.saturating_add(1) } else { 0 };
        if grade.is_metered {
            let adaptation = if self.metered_frames <= SETTLING_FRAMES { 1.0 } else { ADAPTATION };
            let pass = graph
                .pass("exposure", &shaders::EXPOSURE)
                .features(0)
                .read("world", world)
                .write("exposure", &self.exposure);
            pass.constants(ExposureConstants { extent, adaptation }).dispatch(UVec2::ONE)?;
        }
        let picture = graph.image("picture", Format::Rgba8, Size::fixed(extent))?;
        graph
            .pass("tone-map", &shaders::TONE_MAP)
            .features(0)
            .read("world", world)
            .read("exposure", &self.exposure)
            .write("picture", &picture)
            .constants(ToneMapConstants {
                extent,
                gain: grade.gain,
                uses_metered_exposure: grade.is_metered.into(),
                headroom: 1.0,
                curve: grade.curve as u32,
                gamma: grade.gamma,
            })
            .dispatch(extent)?;
        Ok(picture)
    }
}
