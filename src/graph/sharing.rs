//! Memory that a frame's resources take turns in.
//!
//! A resource needs its memory for as long as anything holds it. A rehearsal shows which are held at once, and only
//! those get separate bytes. Where a real frame holds one for longer, the next to want its bytes is turned away.
//!
//! Each name has a place for even frames and one for odd frames. Those of a history are its two images.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::packing::{overlap, pack, pieces};
use super::resource::{Resource, Shape};
use crate::error::Result;
use crate::gpu::{Block, Commands, Gpu, Needs};

/// How long a resource's contents matter, beyond the time that it is held.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Life {
    Transient,
    /// From the last frame.
    Inherited,
    /// To the next frame.
    Bequeathed,
}

impl Life {
    /// Which of its name's two places it has on a frame.
    pub fn side(self, frame: u64) -> bool {
        frame.is_multiple_of(2) == (self == Self::Inherited)
    }
}

/// The most that rehearsals have asked of a name.
struct Want {
    name: &'static str,
    shape: Shape,
    needs: Needs,
    is_history: bool,
}

struct Place {
    name: &'static str,
    side: bool,
    bytes: Range<u64>,
    resource: Resource,
}

#[derive(Default)]
pub(super) struct Sharing {
    wants: Vec<Want>,
    /// Two names that have been held at once, and whether on the same side.
    rivals: HashSet<(&'static str, &'static str, bool)>,
    /// What the rehearsal under way has been given.
    stand_ins: Vec<(&'static str, Life, Resource)>,
    /// Whether the places are for fewer wants or rivals than are known.
    is_outdated: bool,
    places: Vec<Place>,
}

impl Sharing {
    /// Notes a request, and answers it with a resource that has no memory.
    pub fn rehearse(&mut self, gpu: &Arc<Gpu>, name: &'static str, shape: Shape, life: Life) -> Result<Resource> {
        let stand_in = Resource::unplaced(gpu, name, shape)?;
        if !self.wants.iter().any(|want| want.name == name && want.shape.holds(shape)) {
            let (needs, is_history) = (stand_in.needs().in_whole_pages(gpu), life != Life::Transient);
            self.wants.retain(|want| want.name != name);
            self.wants.push(Want { name, shape, needs, is_history });
            self.is_outdated = true;
        }
        for (other, others_life, resource) in &self.stand_ins {
            if resource.is_held() || life == Life::Inherited || *others_life == Life::Bequeathed {
                let is_same_side = life.side(0) == others_life.side(0);
                self.is_outdated |= self.rivals.insert((name, other, is_same_side));
                self.rivals.insert((other, name, is_same_side));
            }
        }
        self.stand_ins.push((name, life, stand_in.clone()));
        Ok(stand_in)
    }

    /// Lays the memory out anew if the rehearsal has shown anything new. All contents are lost then.
    pub fn end_rehearsal(&mut self, commands: &mut Commands) -> Result<()> {
        self.stand_ins.clear();
        if !self.is_outdated {
            return Ok(());
        }
        if !std::mem::take(&mut self.places).is_empty() {
            // Or there would be memory for both layouts.
            commands.finish()?;
        }
        self.places = self.lay_out(commands.gpu())?;
        self.is_outdated = false;
        Ok(())
    }

    fn lay_out(&self, gpu: &Arc<Gpu>) -> Result<Vec<Place>> {
        // A resource that can use none of the others' memory types is left out.
        let (mut items, mut types, mut alignment) = (Vec::new(), u32::MAX, 1);
        for want in &self.wants {
            if types & want.needs.types != 0 {
                (types, alignment) = (types & want.needs.types, alignment.max(want.needs.alignment));
                items.extend([(want, false), (want, true)]);
            }
        }
        // Histories lie side by side in the frame's order, so those that are idle at any moment leave one long gap.
        items.sort_by_key(|&(want, side)| match want.is_history {
            true => (false, side, Reverse(0)),
            false => (true, false, Reverse(want.needs.bytes)),
        });
        let sizes = Vec::from_iter(items.iter().map(|(want, _)| want.needs.bytes.next_multiple_of(alignment)));
        let ranges = pack(&sizes, |a, b| {
            let [(a, a_side), (b, b_side)] = [items[a], items[b]];
            self.rivals.contains(&(a.name, b.name, a_side == b_side))
        });
        let mut places = Vec::new();
        for piece in pieces(&ranges) {
            let needs = Needs { bytes: piece.end - piece.start, alignment, types };
            let block = Block::new(gpu, "the frame's images", needs)?;
            for (&(want, side), bytes) in items.iter().zip(&ranges).filter(|(_, bytes)| overlap(bytes, &piece)) {
                let resource = Resource::placed(gpu, want.name, want.shape, block.clone(), bytes.start - piece.start)?;
                places.push(Place { name: want.name, side, bytes: bytes.clone(), resource });
            }
        }
        Ok(places)
    }

    /// The resource in a name's place, with any bits in it, unless it will not do or its bytes are in use.
    pub fn take(&self, commands: &mut Commands, name: &str, side: bool, shape: Shape) -> Option<Resource> {
        let place = self.places.iter().find(|place| (place.side, place.name) == (side, name))?;
        let is_in_use = self.places.iter().any(|other| overlap(&other.bytes, &place.bytes) && other.resource.is_held());
        (place.resource.shape().holds(shape) && !is_in_use).then(|| {
            place.resource.take_over(commands);
            place.resource.clone()
        })
    }
}
