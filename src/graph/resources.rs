//! The images and buffers that passes ask for by name, and the histories among them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::UVec2;

use super::resource::{Resource, Shape};
use super::sharing::{Life, Sharing};
use crate::error::Result;
use crate::gpu::{Commands, Format, Image};

/// A resource that no rehearsal has asked for is freed once no frame has used it for this long.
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

#[derive(Clone, Copy)]
pub(super) struct Request {
    pub name: &'static str,
    pub shape: Shape,
    /// Whether it may come with any bits in it, and so may share memory.
    pub may_share: bool,
}

/// A resource with memory of its own.
struct Unshared {
    resource: Resource,
    last_frame: u64,
}

#[derive(Default)]
pub(super) struct Resources {
    sharing: Sharing,
    /// By name, and for a history by which of its two it is.
    unshared: HashMap<(&'static str, bool), Unshared>,
    /// Each history's newest image, and the frame that wrote it.
    newest: HashMap<&'static str, (Resource, u64)>,
    frame: u64,
    is_rehearsing: bool,
    /// Whether released resources may still hold their memory.
    has_released: bool,
}

impl Resources {
    pub fn transient(&mut self, commands: &mut Commands, request: Request) -> Result<Resource> {
        self.get(commands, request, Life::Transient)
    }

    pub fn history(&mut self, commands: &mut Commands, request: Request) -> Result<History> {
        let follows = |(image, frame): &(Resource, u64)| frame + 1 == self.frame && image.shape().holds(request.shape);
        let previous = match self.newest.remove(request.name).filter(follows) {
            Some((image, _)) => image.into_image(),
            None => {
                let image = self.get(commands, request, Life::Inherited)?.into_image();
                commands.clear_image(&image);
                image
            }
        };
        let current = self.get(commands, request, Life::Bequeathed)?;
        self.newest.insert(request.name, (current.clone(), self.frame));
        Ok(History { current: current.into_image(), previous })
    }

    pub fn forget(&mut self) {
        self.newest.clear();
    }

    pub fn release(&mut self) {
        *self = Self { has_released: self.has_released || !self.unshared.is_empty(), ..Self::default() };
    }

    pub fn begin_rehearsal(&mut self) {
        self.is_rehearsing = true;
        self.forget();
    }

    pub fn end_rehearsal(&mut self, commands: &mut Commands) -> Result<()> {
        self.is_rehearsing = false;
        self.forget();
        self.sharing.end_rehearsal(commands)
    }

    pub fn end_frame(&mut self) {
        self.newest.retain(|_, (_, frame)| *frame == self.frame);
        self.unshared.retain(|_, unshared| unshared.last_frame > self.frame);
        self.frame += 1;
    }

    fn get(&mut self, commands: &mut Commands, request: Request, life: Life) -> Result<Resource> {
        let (Request { name, shape, may_share }, side) = (request, life.side(self.frame));
        commands.check()?;
        if std::mem::take(&mut self.has_released) {
            // Or a resize would need memory for both sizes.
            commands.finish()?;
        }
        if may_share && self.is_rehearsing {
            return self.sharing.rehearse(commands.gpu(), name, shape, life);
        } else if may_share && let Some(resource) = self.sharing.take(commands, name, side, shape) {
            return Ok(resource);
        }

        let key = (name, side && life != Life::Transient);
        let mut unshared = match self.unshared.remove(&key).filter(|kept| kept.resource.shape().holds(shape)) {
            Some(kept) => kept,
            None => Unshared { resource: blank(commands, name, shape)?, last_frame: 0 },
        };
        let last_frame = if self.is_rehearsing { u64::MAX } else { self.frame + IDLE_FRAMES };
        unshared.last_frame = unshared.last_frame.max(last_frame);
        Ok(self.unshared.entry(key).insert_entry(unshared).get().resource.clone())
    }
}

fn blank(commands: &mut Commands, name: &str, shape: Shape) -> Result<Resource> {
    let resource = Resource::new(commands.gpu(), name, shape)?;
    if let Resource::Image(image) = &resource
        && image.format() != Format::Depth
    {
        commands.clear_image(image);
    }
    Ok(resource)
}
