//! Reads files and decodes images, within the limits.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use glam::{UVec2, Vec3};
use image::{DynamicImage, ImageReader};

use super::load_error::{Fault, Result, ensure, limit};
use super::{EnvironmentMap, LoadError, limits};

/// The first `most` bytes of an ordinary file. A device or a pipe is not even opened, since that can block.
pub(super) fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let metadata = path.metadata().map_err(Fault::unreadable)?;
    if !metadata.is_file() {
        return Err(Fault::unreadable("it is not an ordinary file"));
    }
    let length = metadata.len().min(most);
    limit(length, limits::FILE_BYTES, "bytes")?;
    let mut bytes = Vec::with_capacity(length as usize);
    File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes)).map_err(Fault::unreadable)?;
    Ok(bytes)
}

fn image_reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(Fault::invalid)?;
    ensure!(reader.format().is_some(), "it is not an image in a known format");
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(limits::DECODED_BYTES / 2);
    reader.limits(allowed);
    Ok(reader)
}

/// Refuses an image that is empty or too large.
pub(super) fn allowed_size(size: impl Into<UVec2>) -> Result<UVec2> {
    let size = size.into();
    ensure!(size.min_element() > 0, "it has no pixels");
    limit(size.max_element().into(), limits::IMAGE_SIDE.into(), "pixels a side")?;
    Ok(size)
}

/// An image's size, from its header alone.
pub(super) fn image_size(bytes: &[u8]) -> Result<UVec2> {
    allowed_size(image_reader(bytes)?.into_dimensions().map_err(Fault::invalid)?)
}

pub(super) fn decode_image(bytes: &[u8]) -> Result<DynamicImage> {
    image_reader(bytes)?.decode().map_err(Fault::invalid)
}

impl EnvironmentMap {
    /// Loads an equirectangular panorama: Radiance `.hdr` or OpenEXR as it is, and PNG, JPEG or WebP as sRGB.
    ///
    /// Negative and NaN values become 0. Infinity, which a sun can reach in half floats, becomes their largest value.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let load = || -> Result<Self> {
            let bytes = read(path.as_ref(), u64::MAX)?;
            let size = image_size(&bytes)?;
            let image = decode_image(&bytes)?;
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
