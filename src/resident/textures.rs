//! Textures on the GPU.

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
            let format = if texture.srgb { Format::Rgba8Srgb } else { Format::Rgba8 };
            let image = Image::texture(commands.gpu(), &texture.name, texture.size, format, true)?;
            self.0.put(&change, BoundTexture::new(commands, image, texture.pixels.as_flattened())?);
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
