//! Decodes textures and panoramas, within the limits.

use std::io::Cursor;
use std::path::Path;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::{UVec2, Vec3};
use image::{DynamicImage, ImageReader, RgbaImage};

use super::blob::Blob;
use super::load_error::{Fault, Result, ensure, limit};
use super::{EnvironmentMap, LoadError, limits};

/// Nearly every image gives its size within this many bytes.
const HEADER_BYTES: usize = 1 << 20;

/// An image's size, if it is within the limit. Nothing is decoded.
pub(super) fn measure(image: &Blob) -> Result<UVec2> {
    let size_in = |blob: &Blob| {
        let bytes = blob.read()?;
        match basis(&bytes) {
            Some(transcoder) => Ok(transcoder?.base_dimensions()),
            None => image_reader(&bytes)?.into_dimensions().map_err(Fault::invalid),
        }
    };
    let header = image.part(0, HEADER_BYTES);
    let size = UVec2::from(size_in(&header).or_else(|fault| match is_known(&header.read()?) {
        true => size_in(image),
        false => Err(fault),
    })?);
    ensure!(size.min_element() > 0, "it has no pixels");
    limit(size.max_element().into(), limits::IMAGE_SIDE.into(), "pixels a side")?;
    Ok(size)
}

/// Decodes an image that has been measured.
pub(super) fn decode(image: &Blob, size: UVec2) -> Result<DynamicImage> {
    let bytes = image.read()?;
    let decoded = match basis(&bytes) {
        Some(transcoder) => {
            let rgba = transcoder?.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(not_basis)?;
            RgbaImage::from_raw(size.x, size.y, rgba).map(DynamicImage::from)
        }
        None => {
            ensure!(!is_cut_jpeg(&bytes), "its JPEG data is cut short");
            Some(image_reader(&bytes)?.decode().map_err(Fault::invalid)?)
        }
    };
    let decoded = decoded.filter(|image| UVec2::new(image.width(), image.height()) == size);
    decoded.ok_or_else(|| Fault::invalid("it is not the size that its header gives"))
}

const KTX2: &[u8] = b"\xabKTX 20";

fn is_known(bytes: &[u8]) -> bool {
    bytes.starts_with(KTX2) || image::guess_format(bytes).is_ok()
}

fn basis(bytes: &[u8]) -> Option<Result<Transcoder<'_>>> {
    bytes.starts_with(KTX2).then(|| {
        // The transcoder trusts the places and sizes of the global data and the first level. A texel takes one byte.
        let numbers = bytes.get(64..104).unwrap_or_default().as_chunks().0;
        let most = 2 * u64::from(limits::IMAGE_SIDE).pow(2);
        ensure!(numbers.iter().all(|&number| u64::from_le_bytes(number) <= most), "its KTX2 header is corrupt");
        Transcoder::new(bytes).map_err(not_basis)
    })
}

fn not_basis(error: basisu::Error) -> Fault {
    Fault::invalid(format_args!("its KTX2 data is corrupt, or is not Basis Universal ({error:?})"))
}

/// The decoder would fill the rest with grey. Segments are skipped up to the first scan, since a thumbnail ends too.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let Some(mut rest) = bytes.strip_prefix(&[0xff, 0xd8]) else { return false };
    while let [0xff, marker @ ..=0xfe, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).rev().any(|marker| marker == END_OF_IMAGE)
}

fn image_reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(Fault::invalid)?;
    ensure!(reader.format().is_some(), "it is not an image in a known format");
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(limits::DECODED_BYTES / 2);
    reader.limits(allowed);
    Ok(reader)
}

impl EnvironmentMap {
    /// Loads an equirectangular panorama: Radiance `.hdr` or OpenEXR as it is, and PNG, JPEG or WebP as sRGB.
    ///
    /// Negative and NaN values become 0. Infinity, which a sun can reach in half floats, becomes their largest value.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let load = || -> Result<Self> {
            let file = Blob::file(path.as_ref())?;
            let size = measure(&file)?;
            let image = decode(&file, size)?;
            let is_linear = matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
            let radiance = |value: f32| match value {
                _ if !is_linear => srgb_to_linear(value),
                f32::INFINITY => half::f16::MAX.to_f32(),
                _ => value.max(0.0),
            };
            let pixels = image.into_rgb32f().pixels().map(|pixel| Vec3::from(pixel.0.map(radiance))).collect();
            Ok(Self { size, pixels })
        };
        load().map_err(|fault| fault.in_file(path.as_ref()))
    }
}

fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}
