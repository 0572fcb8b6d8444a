//! Turns a glTF image (PNG, JPEG, WebP or Basis Universal in KTX2) into textures.

use glam::UVec2;

use super::schema::Whole;
use super::source::Source;
use crate::scene::blob::Blob;
use crate::scene::load_error::{Fault, Result};
use crate::scene::{Texture, images};

/// What a material reads from an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    Color,
    Data,
    /// Roughness in G, from the glossiness in A and a factor for it, in 255ths.
    RoughnessFromGlossiness(u8),
}

/// An image that has been found and measured, but not decoded.
pub struct Encoded<'a> {
    pub size: UVec2,
    blob: Blob<'a>,
    /// Its file, if it has one of its own.
    file: Option<&'a str>,
    name: String,
}

impl<'a> Encoded<'a> {
    pub fn new(source: &'a Source, index: Whole) -> Result<Self> {
        let list = &source.document.images;
        list.with(index, |image| {
            let blob = match (image.buffer_view, &image.uri) {
                (Some(view), _) => source.locate_view(view)?,
                (None, Some(uri)) => source.locate(uri)?,
                (None, None) => return Err(Fault::invalid("it has no data")),
            };
            let file = image.uri.as_deref().filter(|_| blob.is_in_file());
            let size = images::measure(&blob).map_err(|fault| in_file(fault, file))?;
            Ok(Self { size, blob, file, name: list.name(index) })
        })
    }

    /// A texture for each usage.
    pub fn decode(self, usages: &[Usage]) -> Result<Vec<Texture>> {
        let image = images::decode(&self.blob, self.size).map_err(|fault| in_file(fault, self.file))?;
        let rgba = image.into_rgba8().into_raw();
        let pixels = bytemuck::try_cast_vec(rgba).unwrap_or_else(|(_, rgba)| rgba.as_chunks().0.to_vec());
        let copies = std::iter::repeat_n(pixels, usages.len());
        let textures = copies.zip(usages).map(|(mut pixels, &usage): (Vec<[u8; 4]>, _)| {
            if let Usage::RoughnessFromGlossiness(factor) = usage {
                let roughness = |glossiness| 255 - ((u32::from(glossiness) * u32::from(factor) + 127) / 255) as u8;
                pixels.iter_mut().for_each(|pixel| *pixel = [0, roughness(pixel[3]), 0, 255]);
            }
            Texture { name: self.name.clone(), size: self.size, pixels, srgb: usage == Usage::Color }
        });
        Ok(textures.collect())
    }
}

fn in_file(fault: Fault, file: Option<&str>) -> Fault {
    file.iter().fold(fault, |fault, file| fault.within(file.escape_debug()))
}
