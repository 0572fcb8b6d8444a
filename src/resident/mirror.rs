//! The GPU's copy of a scene's store, and a table with one row for each of its slots.

use bytemuck::Pod;

use crate::error::Result;
use crate::gpu::{Buffer, Commands};
use crate::scene::{Handle, Store};

struct Copied<R> {
    identity: u64,
    revision: u64,
    resident: R,
}

pub struct Mirror<R> {
    slots: Vec<Option<Copied<R>>>,
    /// The store's revision when this last matched it.
    revision: u64,
}

impl<R> Default for Mirror<R> {
    fn default() -> Self {
        Self { slots: Vec::new(), revision: 0 }
    }
}

/// An item whose copy is missing or out of date.
pub struct Change<'a, T> {
    pub handle: Handle<T>,
    pub item: &'a T,
    revision: u64,
}

impl<R> Mirror<R> {
    pub fn is_current<T>(&self, store: &Store<T>) -> bool {
        self.revision == store.revision()
    }

    /// Drops the copies of removed items, and returns them with their slots.
    pub fn prune<T>(&mut self, store: &Store<T>) -> Vec<(usize, R)> {
        let mut identities = vec![0; self.slots.len().max(store.slot_count())];
        store.iter().for_each(|(handle, _)| identities[handle.slot()] = handle.identity());
        self.slots.resize_with(identities.len(), || None);
        let slots = self.slots.iter_mut().zip(identities).enumerate();
        slots
            .filter_map(|(slot, (copy, identity))| {
                Some((slot, copy.take_if(|copy| copy.identity != identity)?.resident))
            })
            .collect()
    }

    /// The items that have changed, and those whose copies `is_outdated` for another reason. Prune first.
    pub fn changes<'a, T>(&self, store: &'a Store<T>, is_outdated: impl Fn(&T, &R) -> bool) -> Vec<Change<'a, T>> {
        let is_current = |change: &Change<T>| {
            let copy = self.slots[change.handle.slot()].as_ref();
            copy.is_some_and(|copy| copy.revision == change.revision && !is_outdated(change.item, &copy.resident))
        };
        store
            .revisions()
            .map(|(handle, revision, item)| Change { handle, item, revision })
            .filter(|change| !is_current(change))
            .collect()
    }

    pub fn take<T>(&mut self, change: &Change<T>) -> Option<R> {
        Some(self.slots[change.handle.slot()].take()?.resident)
    }

    pub fn put<T>(&mut self, change: &Change<T>, resident: R) {
        self.slots[change.handle.slot()] =
            Some(Copied { identity: change.handle.identity(), revision: change.revision, resident });
    }

    /// Call once every change has been put.
    pub fn finish<T>(&mut self, store: &Store<T>) {
        self.revision = store.revision();
    }

    /// Differs after each update that finished.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// An item's copy, and the revision that it was made from.
    pub fn get<T>(&self, handle: Handle<T>) -> Option<(&R, u64)> {
        let copy = self.slots.get(handle.slot())?.as_ref().filter(|copy| copy.identity == handle.identity())?;
        Some((&copy.resident, copy.revision))
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &R)> {
        (0..).zip(&self.slots).filter_map(|(slot, copy)| Some((slot, &copy.as_ref()?.resident)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut R> {
        self.slots.iter_mut().flatten().map(|copy| &mut copy.resident)
    }
}

/// Rows on the GPU, of which only the span that has changed is uploaded. It never shrinks.
pub struct Table<T> {
    name: &'static str,
    rows: Vec<T>,
    changed: Option<(usize, usize)>,
    buffer: Buffer,
}

impl<T: Pod + PartialEq> Table<T> {
    pub fn new(commands: &Commands, name: &'static str, capacity: usize) -> Result<Self> {
        Ok(Self { name, rows: Vec::new(), changed: None, buffer: Buffer::array::<T>(commands.gpu(), name, capacity)? })
    }

    pub fn get(&self, slot: usize) -> T {
        self.rows.get(slot).copied().unwrap_or_else(T::zeroed)
    }

    /// Returns whether the row is different.
    pub fn set(&mut self, slot: usize, row: T) -> bool {
        let first = slot.min(self.rows.len());
        let is_different = self.rows.get(slot) != Some(&row);
        if is_different {
            self.rows.resize(self.rows.len().max(slot + 1), T::zeroed());
            self.rows[slot] = row;
            self.changed = Some(self.changed.map_or((first, slot), |(low, high)| (low.min(first), high.max(slot))));
        }
        is_different
    }

    pub fn upload(&mut self, commands: &mut Commands) -> Result<()> {
        if size_of_val(&self.rows[..]) as u64 > self.buffer.size() {
            commands.upload_growing(&mut self.buffer, self.name, &self.rows)?;
        } else if let Some((low, high)) = self.changed {
            commands.upload(&self.buffer, (low * size_of::<T>()) as u64, &self.rows[low..=high])?;
        }
        self.changed = None;
        Ok(())
    }

    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }
}
