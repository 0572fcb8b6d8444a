//! Saves what a renderer last drew.

use std::io::Cursor;
use std::path::Path;

use alizarin::Renderer;
use alizarin::glam::UVec2;
use alizarin::image::{DynamicImage, ImageFormat};
use anyhow::{Context, Result};

use crate::files::{self, write_atomically};

pub fn format(path: &Path) -> Result<ImageFormat> {
    let format = ImageFormat::from_path(path).ok();
    format
        .filter(|format| [ImageFormat::Png, ImageFormat::OpenExr].contains(format))
        .context("its name must end in .png or .exr")
}

/// The extension of a screenshot that is asked for with these keys held.
pub fn screenshot_extension(modifiers: egui::Modifiers) -> &'static str {
    if modifiers.shift { "exr" } else { "png" }
}

/// Fails unless a picture of this size is sure to fit there, however badly it compresses.
pub fn check_room(path: &Path, size: UVec2) -> Result<()> {
    let pixel_bytes = if format(path)? == ImageFormat::Png { 3 } else { 12 };
    files::check_room(path, pixel_bytes * (size + 16).as_u64vec2().element_product())
}

/// A PNG of the picture, or an EXR of its light in nits.
pub fn save(renderer: &mut Renderer, path: &Path) -> Result<()> {
    let (format, mut bytes) = (format(path)?, Cursor::new(Vec::new()));
    match format {
        ImageFormat::Png => DynamicImage::from(renderer.capture()?).into_rgb8().write_to(&mut bytes, format)?,
        _ => renderer.capture_linear()?.write_to(&mut bytes, format)?,
    }
    write_atomically(path, bytes.get_ref())
}
