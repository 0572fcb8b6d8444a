//! The signals that a swapchain can carry.

use ash::vk;

/// How a window's pixels are encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    /// 8-bit sRGB.
    Sdr,
    /// 10-bit, with BT.2020's primaries and the PQ curve.
    Hdr10,
    /// Linear half floats, with sRGB's primaries.
    Scrgb,
}

impl Encoding {
    /// The picture is already encoded, so an `_SRGB` format would encode it twice.
    pub(super) fn format_among(self, offered: &[vk::SurfaceFormatKHR]) -> Option<vk::SurfaceFormatKHR> {
        use vk::{ColorSpaceKHR as Space, Format};
        let (space, formats): (_, &[_]) = match self {
            Self::Sdr => (Space::SRGB_NONLINEAR, &[Format::B8G8R8A8_UNORM, Format::R8G8B8A8_UNORM]),
            Self::Hdr10 => {
                (Space::HDR10_ST2084_EXT, &[Format::A2B10G10R10_UNORM_PACK32, Format::A2R10G10B10_UNORM_PACK32])
            }
            Self::Scrgb => (Space::EXTENDED_SRGB_LINEAR_EXT, &[Format::R16G16B16A16_SFLOAT]),
        };
        offered.iter().copied().find(|offer| offer.color_space == space && formats.contains(&offer.format))
    }
}

/// How a picture is to be shown.
#[derive(Clone, Copy, PartialEq)]
pub struct Presentation {
    pub vsync: bool,
    pub encoding: Encoding,
    /// White and the brightest light, in the signal's own units.
    pub levels: [f32; 2],
}

impl Presentation {
    /// Only HDR10 has any: on scRGB it lifts some compositors' black.
    pub(super) fn metadata(self) -> Option<vk::HdrMetadataEXT<'static>> {
        let (point, [white, peak]) = (|x, y| vk::XYColorEXT { x, y }, self.levels);
        // The renderer's colours lie within BT.709, and saying so spares them any gamut mapping.
        let metadata = vk::HdrMetadataEXT::default()
            .display_primary_red(point(0.64, 0.33))
            .display_primary_green(point(0.30, 0.60))
            .display_primary_blue(point(0.15, 0.06))
            .white_point(point(0.3127, 0.3290))
            .min_luminance(0.005)
            .max_luminance(peak.round())
            .max_content_light_level(peak.round())
            .max_frame_average_light_level(white.min(peak).round());
        (self.encoding == Encoding::Hdr10).then_some(metadata)
    }
}
