//! What a display is sent: the choice of an encoding and its levels, and the passes that only HDR needs.

use std::sync::Arc;

use glam::UVec2;

use super::Levels;
use crate::error::Result;
use crate::gpu::shared::{CalibrationConstants, DISPLAY_HDR10, EncodeConstants};
use crate::gpu::{Encoding, Format, Image, Presentation, shaders};
use crate::graph::{Graph, Size};

/// ITU-R BT.2408's reference white.
const PQ_WHITE_NITS: f32 = 203.0;
const PQ_PEAK_NITS: f32 = 10_000.0;
const SCRGB_UNIT_NITS: f32 = 80.0;
/// A lower white is taken as this, which keeps menus readable.
const LEAST_WHITE_NITS: f32 = 40.0;

/// How a window should present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hdr {
    /// In HDR while the system says that the display is in HDR mode. It never switches a display into it.
    #[default]
    Auto,
    /// In HDR10 if the driver offers it, and otherwise in SDR with a warning.
    Hdr10,
    /// The same for scRGB.
    Scrgb,
    /// In SDR.
    Off,
}

impl Hdr {
    /// Every choice.
    pub const ALL: [Self; 4] = [Self::Auto, Self::Hdr10, Self::Scrgb, Self::Off];

    /// The HDR encodings that would do, best first.
    pub(crate) fn candidates(self, display: Option<Levels>) -> &'static [Encoding] {
        match self {
            Self::Hdr10 => &[Encoding::Hdr10],
            Self::Scrgb => &[Encoding::Scrgb],
            Self::Auto if display.is_some_and(|display| display.is_hdr) => match cfg!(target_os = "linux") {
                // Wayland compositors agree on where PQ's white lies, and less so on scRGB's.
                true => &[Encoding::Hdr10, Encoding::Scrgb],
                // Windows and macOS compose in scRGB.
                false => &[Encoding::Scrgb, Encoding::Hdr10],
            },
            Self::Auto | Self::Off => &[],
        }
    }
}

/// What a display is sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signal {
    /// How its pixels are encoded.
    pub encoding: Encoding,
    /// How bright white and the interface are shown. In SDR this is only nominal.
    pub white_nits: f32,
    /// How bright the brightest light is shown.
    pub peak_nits: f32,
    /// White as it is encoded: in PQ's nits, or in scRGB's units.
    white: f32,
}

impl Signal {
    pub(crate) const SDR: Self =
        Self { encoding: Encoding::Sdr, white_nits: SCRGB_UNIT_NITS, peak_nits: SCRGB_UNIT_NITS, white: 1.0 };

    /// A white or a peak of 0 takes the display's.
    pub(crate) fn hdr(encoding: Encoding, display: Option<Levels>, [white_nits, peak_nits]: [f32; 2]) -> Self {
        let display = display.unwrap_or(Levels::UNKNOWN);
        let white_nits = if white_nits > 0.0 { white_nits.max(LEAST_WHITE_NITS) } else { display.white_nits };
        let peak_nits = if peak_nits > 0.0 { peak_nits } else { display.peak_nits }.max(white_nits);
        let white = match (encoding, display.is_absolute) {
            (Encoding::Hdr10, true) => white_nits,
            (Encoding::Hdr10, false) => PQ_WHITE_NITS * white_nits / display.white_nits,
            (_, true) => white_nits / SCRGB_UNIT_NITS,
            (_, false) => white_nits / display.white_nits,
        };
        Self { encoding, white_nits, peak_nits, white }
    }

    /// The peak over white, which is 1 in SDR.
    pub fn headroom(&self) -> f32 {
        self.peak_nits / self.white_nits
    }

    /// Whether it is HDR10 or scRGB.
    pub fn is_hdr(&self) -> bool {
        self.encoding != Encoding::Sdr
    }

    pub(crate) fn presentation(&self, vsync: bool) -> Presentation {
        let levels = [self.white, (self.white * self.headroom()).min(PQ_PEAK_NITS)];
        Presentation { vsync, encoding: self.encoding, levels }
    }

    /// The image that the world is tone-mapped into and the interface is drawn on.
    pub(super) fn picture(&self, graph: &mut Graph, extent: UVec2) -> Result<Arc<Image>> {
        let (name, format) =
            if self.is_hdr() { ("HDR picture", Format::Rgba16Float) } else { ("picture", Format::Rgba8) };
        graph.filled_image(name, format, Size::fixed(extent))
    }

    /// An HDR picture of patches to set white and peak by.
    pub(crate) fn calibration_picture(&self, graph: &mut Graph, extent: UVec2) -> Result<Arc<Image>> {
        let picture = self.picture(graph, extent)?;
        graph
            .pass("calibration", &shaders::CALIBRATION)
            .features(0)
            .write("picture", &picture)
            .constants(CalibrationConstants { extent, headroom: self.headroom() })
            .dispatch(extent)?;
        Ok(picture)
    }

    /// Turns an HDR picture into what the swapchain takes.
    pub(crate) fn encode(&self, graph: &mut Graph, picture: &Image) -> Result<Arc<Image>> {
        let extent = picture.extent();
        let signal = graph.filled_image("signal", Format::Rgba16Float, Size::fixed(extent))?;
        graph
            .pass("encode", &shaders::ENCODE)
            .features(if self.encoding == Encoding::Hdr10 { DISPLAY_HDR10 } else { 0 })
            .read("picture", picture)
            .write("signal", &signal)
            .constants(EncodeConstants { extent, white: self.white })
            .dispatch(extent)?;
        Ok(signal)
    }
}

impl std::fmt::Display for Signal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let name = match self.encoding {
            Encoding::Sdr => return write!(formatter, "SDR"),
            Encoding::Hdr10 => "HDR10",
            Encoding::Scrgb => "scRGB",
        };
        write!(formatter, "{name}, white {:.0} nits, peak {:.0} nits", self.white_nits, self.peak_nits)
    }
}
