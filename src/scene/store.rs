//! A list whose items have handles and remember when they last changed.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

/// Stamps are unique in the process, so a handle or a revision of one scene never passes for another's.
pub(super) fn next_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Names one item of a [`Store`]. It goes stale when the item is removed.
pub struct Handle<T> {
    slot: u32,
    identity: u64,
    item: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    /// Where the item lies in its store, and so in the renderer's tables.
    pub(crate) fn slot(self) -> usize {
        self.slot as usize
    }

    /// Tells it from every other item that has had, or will have, its slot.
    pub(crate) fn identity(self) -> u64 {
        self.identity
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl<T> Eq for Handle<T> {}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} #{}", kind::<T>(), self.slot)
    }
}

fn kind<T>() -> &'static str {
    std::any::type_name::<T>().rsplit("::").next().unwrap_or_default()
}

/// A handle was used after its item was removed, or with another scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this {kind} was removed, or belongs to another scene")]
pub struct StaleHandle {
    kind: &'static str,
}

#[derive(Clone, Debug)]
struct Entry<T> {
    identity: u64,
    revision: u64,
    item: T,
}

/// The meshes, materials, lights or other items of a scene.
///
/// Adding, removing or mutably borrowing an item marks it as changed, and the renderer uploads only those.
#[derive(Clone, Debug)]
pub struct Store<T> {
    slots: Vec<Option<Entry<T>>>,
    vacant: Vec<u32>,
    revision: u64,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), vacant: Vec::new(), revision: next_stamp() }
    }
}

impl<T> Store<T> {
    /// Adds an item.
    pub fn add(&mut self, item: T) -> Handle<T> {
        self.revision = next_stamp();
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some(Entry { identity: self.revision, revision: self.revision, item });
        Handle { slot, identity: self.revision, item: PhantomData }
    }

    /// Removes an item and gives it back.
    pub fn remove(&mut self, handle: Handle<T>) -> Result<T, StaleHandle> {
        let slot = self.slots.get_mut(handle.slot());
        let entry = slot.and_then(|slot| slot.take_if(|entry| entry.identity == handle.identity));
        let entry = entry.ok_or_else(Self::stale)?;
        self.vacant.push(handle.slot);
        self.revision = next_stamp();
        Ok(entry.item)
    }

    /// Borrows an item.
    pub fn get(&self, handle: Handle<T>) -> Result<&T, StaleHandle> {
        let entry = self.slots.get(handle.slot()).and_then(Option::as_ref);
        entry.filter(|entry| entry.identity == handle.identity).map(|entry| &entry.item).ok_or_else(Self::stale)
    }

    /// Borrows an item to change it.
    pub fn get_mut(&mut self, handle: Handle<T>) -> Result<&mut T, StaleHandle> {
        let entry = self.slots.get_mut(handle.slot()).and_then(Option::as_mut);
        let entry = entry.filter(|entry| entry.identity == handle.identity).ok_or_else(Self::stale)?;
        self.revision = next_stamp();
        entry.revision = self.revision;
        Ok(&mut entry.item)
    }

    /// Replaces an item if the new one differs. One that has been removed stays removed.
    pub(super) fn update(&mut self, handle: Handle<T>, change: impl FnOnce(&T) -> T)
    where
        T: PartialEq,
    {
        let changed = self.get(handle).ok().and_then(|old| Some(change(old)).filter(|new| new != old));
        if let Some(changed) = changed
            && let Ok(item) = self.get_mut(handle)
        {
            *item = changed;
        }
    }

    /// Every item, with its handle.
    pub fn iter(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        self.revisions().map(|(handle, _, item)| (handle, item))
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every item, with a stamp that differs whenever the item may.
    pub(crate) fn revisions(&self) -> impl Iterator<Item = (Handle<T>, u64, &T)> {
        self.slots.iter().zip(0..).filter_map(|(entry, slot)| {
            let entry = entry.as_ref()?;
            Some((Handle { slot, identity: entry.identity, item: PhantomData }, entry.revision, &entry.item))
        })
    }

    /// A stamp that differs whenever anything in the store may.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// A stamp that differs whenever this item may.
    pub(crate) fn revision_of(&self, handle: Handle<T>) -> u64 {
        self.slots.get(handle.slot()).and_then(Option::as_ref).map_or(0, |entry| entry.revision)
    }

    /// One more than the highest slot ever used.
    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    fn stale() -> StaleHandle {
        StaleHandle { kind: kind::<T>() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_edits_match_a_plain_list_and_removed_handles_stay_stale() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut store = Store::default();
        let (mut live, mut removed) = (Vec::new(), Vec::new());
        for value in 0..2000 {
            let before = store.revision();
            match rng.u8(0..3) {
                0 if !live.is_empty() => {
                    let (handle, expected) = live.swap_remove(rng.usize(..live.len()));
                    assert_eq!(store.remove(handle), Ok(expected));
                    removed.push(handle);
                }
                1 if !live.is_empty() => {
                    let index = rng.usize(..live.len());
                    live[index].1 = value;
                    *store.get_mut(live[index].0).unwrap() = value;
                }
                _ => live.push((store.add(value), value)),
            }
            assert_ne!(store.revision(), before);
            assert_eq!(store.len(), live.len());
        }
        assert!(live.iter().all(|(handle, value)| store.get(*handle) == Ok(value)));
        assert!(removed.iter().all(|&handle| store.get_mut(handle).is_err() && store.remove(handle).is_err()));
    }

    #[test]
    fn a_handle_of_another_store_is_refused() {
        let (mut first, mut second) = (Store::default(), Store::default());
        let handle = first.add(1);
        second.add(2);
        assert_eq!(second.get(handle).unwrap_err().to_string(), "this i32 was removed, or belongs to another scene");
    }
}
