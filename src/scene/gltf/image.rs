//! Turns a glTF image (PNG, JPEG, WebP or Basis Universal in KTX2) into textures.

use std::borrow::Cow;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::UVec2;

use super::schema::Whole;
use super::source::Source;
use crate::scene::load_error::{Fault, Result, ensure};
use crate::scene::{Texture, files};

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
    bytes: Cow<'a, [u8]>,
    name: String,
}

impl<'a> Encoded<'a> {
    pub fn new(source: &'a Source, index: Whole) -> Result<Self> {
        let images = &source.document.images;
        images.with(index, |image| {
            let bytes: Cow<[u8]> = match (image.buffer_view, &image.uri) {
                (Some(view), _) => source.view(view)?.into(),
                (None, Some(uri)) => source.fetch(uri, u64::MAX)?.into(),
                (None, None) => return Err(Fault::invalid("it has no data")),
            };
            let size = match basis(&bytes) {
                Some(transcoder) => files::allowed_size(transcoder?.base_dimensions())?,
                None => files::image_size(&bytes)?,
            };
            Ok(Self { size, bytes, name: images.name(index) })
        })
    }

    /// A texture for each usage.
    pub fn decode(self, usages: &[Usage]) -> Result<Vec<Texture>> {
        let rgba = match basis(&self.bytes) {
            Some(transcoder) => transcoder?.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(not_basis)?,
            None => files::decode_image(&self.bytes)?.into_rgba8().into_raw(),
        };
        ensure!(rgba.len() == 4 * self.size.element_product() as usize, "it is not the size that its header gives");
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

fn basis(bytes: &[u8]) -> Option<Result<Transcoder<'_>>> {
    bytes.starts_with(b"\xabKTX 20").then(|| Transcoder::new(bytes).map_err(not_basis))
}

fn not_basis(error: basisu::Error) -> Fault {
    Fault::invalid(format_args!("its KTX2 data is corrupt, or is not Basis Universal ({error:?})"))
}
