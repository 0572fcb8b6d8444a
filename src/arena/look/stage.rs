//! Lets each frame say what is there, while the scene keeps a handle for as long as a thing lives.

use std::collections::hash_map::Entry;

use alizarin::scene::{Handle, Instance, Light, Scene, Store};
use foldhash::HashMap;

/// Names one thing from frame to frame: its kind, and a number within that kind.
pub type Key = (&'static str, u32);

#[derive(Default)]
pub struct Stage {
    pub scene: Scene,
    instances: Cast<Instance>,
    lights: Cast<Light>,
}

impl Stage {
    /// Shows an instance in this frame.
    pub fn show(&mut self, key: Key, instance: Instance) {
        self.instances.set(&mut self.scene.instances, key, instance);
    }

    /// Shines a light in this frame.
    pub fn shine(&mut self, key: Key, light: Light) {
        if light.intensity > 0.0 {
            self.lights.set(&mut self.scene.lights, key, light);
        }
    }

    /// Removes whatever this frame did not mention.
    pub fn end_frame(&mut self) {
        self.instances.sweep(&mut self.scene.instances);
        self.lights.sweep(&mut self.scene.lights);
    }
}

/// The items of one store, each with whether this frame has mentioned it.
struct Cast<T>(HashMap<Key, (Handle<T>, bool)>);

impl<T> Default for Cast<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T: PartialEq> Cast<T> {
    fn set(&mut self, store: &mut Store<T>, key: Key, item: T) {
        match self.0.entry(key) {
            Entry::Vacant(entry) => drop(entry.insert((store.add(item), true))),
            Entry::Occupied(entry) => {
                let (handle, mentioned) = entry.into_mut();
                debug_assert!(!*mentioned, "{key:?} is shown twice");
                *mentioned = true;
                // A mutable borrow alone would make the renderer upload it again.
                if store.get(*handle) != Ok(&item) {
                    *store.get_mut(*handle).expect("only the stage removes its items") = item;
                }
            }
        }
    }

    fn sweep(&mut self, store: &mut Store<T>) {
        let mut gone: Vec<_> = self.0.extract_if(|_, (_, mentioned)| !std::mem::take(mentioned)).collect();
        // Freed slots are reused in order, so a map's random order would make pictures differ between runs.
        gone.sort_unstable_by_key(|(key, _)| *key);
        for (_, (handle, _)) in gone {
            store.remove(handle).expect("only the stage removes its items");
        }
    }
}
