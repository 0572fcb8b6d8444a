//! Exposure and tone mapping.

use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::Signal;
use super::glare::Glare;
use crate::error::Result;
use crate::gpu::shared::{DISPLAY_ENLARGES, DISPLAY_GLARES, DISPLAY_OVERLAYS, ExposureConstants, ToneMapConstants};
use crate::gpu::{Commands, Format, Image, shaders};
use crate::graph::{Bundle, Graph, Pass, Size};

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
    /// Cut off at the display's peak.
    Clip,
}

#[derive(Clone, Copy)]
pub struct Grade {
    /// Multiplies the stored light, after the meter's exposure if there is one.
    pub gain: f32,
    pub is_metered: bool,
    pub curve: ToneMap,
    pub gamma: f32,
}

pub struct ToneMapper {
    exposure: Arc<Image>,
    metered_frames: u32,
}

/// A frame's light with its exposure settled, from which a picture can be made for any display.
pub struct Exposed {
    pub world: Arc<Image>,
    /// A caller's drawing, of the picture's size.
    pub overlay: Option<Arc<Image>>,
    exposure: Arc<Image>,
    pub(super) grade: Grade,
    pub(super) glare: Option<Glare>,
}

impl ToneMapper {
    pub fn new(commands: &Commands) -> Result<Self> {
        let exposure = Image::new(commands.gpu(), "exposure", UVec2::ONE, Format::R32Float)?;
        Ok(Self { exposure: exposure.into(), metered_frames: 0 })
    }

    pub fn reset(&mut self) {
        self.metered_frames = 0;
    }

    pub fn expose(&mut self, graph: &mut Graph, world: Arc<Image>, grade: Grade) -> Result<Exposed> {
        self.metered_frames = if grade.is_metered { self.metered_frames.saturating_add(1) } else { 0 };
        if grade.is_metered {
            let adaptation = if self.metered_frames <= SETTLING_FRAMES { 1.0 } else { ADAPTATION };
            let pass = graph
                .pass("exposure", &shaders::EXPOSURE)
                .features(0)
                .read("world", &world)
                .write("exposure", &self.exposure);
            pass.constants(ExposureConstants { extent: world.extent(), adaptation }).dispatch(UVec2::ONE)?;
        }
        Ok(Exposed { world, overlay: None, exposure: self.exposure.clone(), grade, glare: None })
    }
}

impl Exposed {
    /// Returns the picture in sRGB's encoding: 8-bit for SDR, and otherwise half floats that go on past white.
    pub fn tone_map(&self, graph: &mut Graph, extent: UVec2, signal: &Signal) -> Result<Arc<Image>> {
        let (picture, world_extent) = (signal.picture(graph, extent)?, self.world.extent());
        let shader = if signal.is_hdr() { &shaders::TONE_MAP_HDR } else { &shaders::TONE_MAP };
        let glares = if self.glare.is_some() { DISPLAY_GLARES } else { 0 };
        let enlarges = if world_extent == extent { 0 } else { DISPLAY_ENLARGES };
        let overlays = if self.overlay.is_some() { DISPLAY_OVERLAYS } else { 0 };
        let glare = self.glare.as_ref();
        // Even unread, the image must be of a format that every device can filter.
        let no_glare = graph.image("no glare", Format::Rgba16Float, Size::fixed(UVec2::ONE))?;
        graph
            .pass("tone-map", shader)
            .features(glares | enlarges | overlays)
            .with(self)
            .read("glare", glare.map_or(&no_glare, |glare| &glare.image))
            .read("overlay", self.overlay.as_ref().unwrap_or(&self.exposure))
            .write("picture", &picture)
            .constants(ToneMapConstants {
                extent,
                world_extent,
                glare_scale: glare.map_or(Vec2::ZERO, |glare| glare.coverage / extent.as_vec2()),
                gain: self.grade.gain,
                uses_metered_exposure: self.grade.is_metered.into(),
                headroom: signal.headroom(),
                curve: self.grade.curve as u32,
                gamma: self.grade.gamma,
            })
            .dispatch(extent)?;
        Ok(picture)
    }
}

impl Bundle for Exposed {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        pass.read("world", &self.world).read("exposure", &self.exposure)
    }
}
