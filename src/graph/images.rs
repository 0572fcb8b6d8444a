//! The images that the graph keeps from frame to frame.

use std::collections::HashMap;
use std::sync::Arc;

use glam::UVec2;

use crate::error::Result;
use crate::gpu::{Commands, Format, Image};

/// An image that no frame has used for this long is freed.
const IDLE_FRAMES: u64 = 600;

/// The part of an image that this frame uses, and the most that any will, so a change of resolution is free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    /// The texels in use, from the top left corner.
    pub extent: UVec2,
    /// The texels that are allocated.
    pub capacity: UVec2,
}

impl Size {
    /// One that uses all its texels.
    pub fn fixed(extent: UVec2) -> Self {
        Self { extent, capacity: extent }
    }

    /// One texel for each block of this many across.
    pub fn divided(self, divisor: u32) -> Self {
        let divide = |size: UVec2| size.map(|side| side.div_ceil(divisor));
        Self { extent: divide(self.extent), capacity: divide(self.capacity) }
    }
}

pub struct History {
    pub current: Arc<Image>,
    /// All zero when absent: on the first frame, after a reset, and if the last frame did not ask for it.
    pub previous: Arc<Image>,
}

struct Entry {
    image: Arc<Image>,
    last_used: u64,
}

#[derive(Default)]
pub(super) struct Images {
    /// By name, and for a history by which of its two it is.
    entries: HashMap<(&'static str, u64), Entry>,
    last_written: HashMap<&'static str, u64>,
    frame: u64,
    /// Whether released images may still hold their memory.
    has_released: bool,
}

impl Images {
    pub fn transient(
        &mut self,
        commands: &mut Commands,
        name: &'static str,
        format: Format,
        size: Size,
    ) -> Result<Arc<Image>> {
        self.get(commands, (name, 0), format, size)
    }

    pub fn history(
        &mut self,
        commands: &mut Commands,
        name: &'static str,
        format: Format,
        size: Size,
    ) -> Result<History> {
        let current = self.get(commands, (name, self.frame % 2), format, size)?;
        let previous = self.get(commands, (name, 1 - self.frame % 2), format, size)?;
        let is_fresh = self.last_written.insert(name, self.frame).is_some_and(|frame| frame + 1 == self.frame);
        if !is_fresh {
            commands.clear_image(&previous);
        }
        Ok(History { current, previous })
    }

    pub fn forget(&mut self) {
        self.last_written.clear();
    }

    pub fn release(&mut self) {
        *self = Self { has_released: self.has_released || !self.entries.is_empty(), ..Self::default() };
    }

    pub fn end_frame(&mut self) {
        self.frame += 1;
        self.entries.retain(|_, entry| entry.last_used + IDLE_FRAMES > self.frame);
    }

    fn get(
        &mut self,
        commands: &mut Commands,
        key: (&'static str, u64),
        format: Format,
        size: Size,
    ) -> Result<Arc<Image>> {
        commands.check()?;
        if std::mem::take(&mut self.has_released) {
            // Or a resize would need memory for both sizes.
            commands.finish()?;
        }
        let fits = |image: &Arc<Image>| image.format() == format && image.extent().cmpge(size.capacity).all();
        let kept = self.entries.remove(&key).map(|entry| entry.image).filter(fits);
        let is_new = kept.is_none();
        let image = kept.map_or_else(|| Image::new(commands.gpu(), key.0, size.capacity, format).map(Arc::new), Ok)?;
        // A texel that no pass writes may still be read with a weight of zero, which must not find a NaN there.
        if is_new && format != Format::Depth {
            commands.clear_image(&image);
        }
        self.entries.insert(key, Entry { image: image.clone(), last_used: self.frame });
        Ok(image)
    }
}
