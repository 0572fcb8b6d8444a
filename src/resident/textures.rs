//! Textures on the GPU.

use std::borrow::Cow;

use super::invalid;
use super::mirror::Mirror;
use crate::error::Result;
use crate::gpu::{BoundTexture, Commands, Format, Image};
use crate::scene::{Handle, Store, Texture};

#[derive(Default)]
pub struct Textures(Mirror<BoundTexture>);

impl Textures {
    /// Returns whether any has changed.
    pub fn update(&mut self, commands: &mut Commands, store: &Store<Texture>) -> Result<bool> {
        if self.0.is_current(store) {
            return Ok(false);
        }
        self.0.prune(store);
        for change in self.0.changes(store, |_, _| false) {
            let texture = change.item;
            texture.check().map_err(|cause| invalid(change.handle, &texture.name, cause))?;
            let most = commands.gpu().largest_image_side();
            if texture.size.max_element() > most {
                return Err(invalid(change.handle, &texture.name, format!("this GPU allows sides of at most {most}")));
            }
            let (format, texels) = narrowest(texture);
            let image = Image::texture(commands.gpu(), &texture.name, texture.size, format, true)?;
            self.0.put(&change, BoundTexture::new(commands, image, &texels)?);
            commands.limit_staging()?;
        }
        self.0.finish(store);
        Ok(true)
    }

    pub fn get(&self, handle: Handle<Texture>) -> Option<&BoundTexture> {
        Some(self.0.get(handle)?.0)
    }

    pub(super) fn revision(&self) -> u64 {
        self.0.revision()
    }
}

/// The smallest format that loses nothing of a texture, and its texels in that.
fn narrowest(texture: &Texture) -> (Format, Cow<'_, [u8]>) {
    match texture.srgb {
        false if texture.pixels.iter().all(|pixel| pixel[2..] == [u8::MAX; 2]) => {
            (Format::Rg8, texture.pixels.iter().flat_map(|&[red, green, ..]| [red, green]).collect())
        }
        false => (Format::Rgba8, texture.pixels.as_flattened().into()),
        true => (Format::Rgba8Srgb, texture.pixels.as_flattened().into()),
    }
}
