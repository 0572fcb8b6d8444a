//! The table of lights: which are key lights, what has changed, and where the light grid lies.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::instances::Mover;
use super::light_shapes::{Key, Source};
use super::materials::bits;
use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{Buffer, Commands};
use crate::graph::{Bundle, Pass};
use crate::scene::Bounds;

/// A key light costs rays at every pixel, so a weaker one than this share of the local lights is left to sampling.
const KEY_SHARE: f32 = 0.06;
/// How much a key light is favoured for being one already, so that two lights do not keep trading places.
const INCUMBENCY: f32 = 1.5;
const FRESH_FRAMES: u32 = 4;
/// More cost more than they take off the noise.
const MOST_CANDIDATES: u32 = 8;
const MOST_MOVERS: usize = 64;

#[derive(Clone, Copy)]
struct Entry {
    source: Source,
    /// Lights keep their slots, since reservoirs remember them by slot.
    slot: usize,
    is_key: bool,
    fresh_until: u32,
}

impl Entry {
    fn is_sampled(&self) -> bool {
        !self.is_key && self.source.data.kind != LIGHT_NONE
    }
}

pub struct Lights {
    entries: HashMap<Key, Entry>,
    vacant: Vec<usize>,
    slot_count: usize,
    change_count: usize,
    lights: Buffer,
    proxies: Buffer,
    changes: Buffer,
}

impl Lights {
    pub fn new(commands: &Commands) -> Result<Self> {
        let (entries, vacant, gpu) = (HashMap::new(), Vec::new(), commands.gpu());
        Ok(Self {
            lights: Buffer::array::<LightData>(gpu, "lights", 512)?,
            proxies: Buffer::array::<LightProxy>(gpu, "light proxies", 512)?,
            changes: Buffer::array::<LightChange>(gpu, "light changes", 1024)?,
            entries,
            vacant,
            slot_count: 1,
            change_count: 0,
        })
    }

    /// Returns whether any light has changed.
    pub fn update(
        &mut self,
        commands: &mut Commands,
        sources: impl Iterator<Item = Source>,
        movers: &[Mover],
        scene_bounds: Bounds,
        frame: &mut Frame,
    ) -> Result<bool> {
        let sources: Vec<_> = sources.map(|source| source.scaled(frame.pre_exposure)).collect();
        let keys = self.choose_keys(&sources);
        frame.key_light_count = keys.len() as u32;
        frame.key_lights.iter_mut().zip(&keys).for_each(|(slot, &index)| *slot = sources[index].data);

        let mut earlier = std::mem::replace(&mut self.entries, HashMap::with_capacity(sources.len()));
        let (mut rows, mut changes, mut has_changed) = (Vec::new(), Vec::new(), false);
        for (index, &source) in sources.iter().enumerate() {
            let before = earlier.remove(&source.key);
            let slot = before.map_or_else(|| self.vacant_slot(), |before| before.slot);
            let mut entry = Entry {
                source,
                slot,
                is_key: keys.contains(&index),
                fresh_until: before.map_or(0, |before| before.fresh_until),
            };
            has_changed |= before.is_none_or(|before| before.source != source);
            if let Some(change) = change(before.as_ref(), Some(&entry)) {
                if change.share - change.lost_share > 0.3 {
                    entry.fresh_until = frame.index + FRESH_FRAMES;
                }
                changes.push(change);
            }
            let flags = source.proxy.flags
                | bits([(entry.is_sampled(), PROXY_SAMPLED), (frame.index < entry.fresh_until, PROXY_FRESH)]);
            if entry.is_sampled() {
                (frame.has_sampled_lights, frame.light_candidates) =
                    (1, (frame.light_candidates + 2).min(MOST_CANDIDATES));
            }
            rows.push((
                slot,
                LightData { is_new: before.is_none().into(), ..source.data },
                LightProxy { flags, ..source.proxy },
            ));
            self.entries.insert(source.key, entry);
        }
        // In order, since a map's own differs from run to run.
        let mut removed: Vec<_> = earlier.into_values().collect();
        removed.sort_by_key(|entry| entry.slot);
        self.vacant.extend(removed.iter().map(|entry| entry.slot));
        changes.extend(removed.iter().filter_map(|entry| change(Some(entry), None)));
        changes.extend(mover_changes(movers));
        // With no history there is nothing for a change to cut short.
        changes.truncate(if frame.history_length == 0 { 0 } else { usize::MAX });

        let (mut lights, mut proxies) =
            (vec![LightData::default(); self.slot_count], vec![LightProxy::default(); self.slot_count]);
        rows.into_iter().for_each(|(slot, light, proxy)| (lights[slot], proxies[slot]) = (light, proxy));
        commands.upload_growing(&mut self.lights, "lights", &lights)?;
        commands.upload_growing(&mut self.proxies, "light proxies", &proxies)?;
        commands.upload_growing(&mut self.changes, "light changes", &changes)?;
        self.change_count = changes.len();

        let local =
            proxies.iter().filter(|proxy| proxy.strength > 0.0).chain(changes.iter().map(|change| &change.proxy));
        let local = local.filter(|proxy| proxy.flags & (PROXY_DIRECTIONAL | PROXY_EVERYWHERE) == 0);
        place_grid(Bounds::around(local.map(|proxy| proxy.position)), scene_bounds, frame);
        Ok(has_changed || !removed.is_empty())
    }

    fn vacant_slot(&mut self) -> usize {
        self.vacant.pop().unwrap_or_else(|| {
            self.slot_count += 1;
            self.slot_count - 1
        })
    }

    /// Directional lights first, then the strongest points and spots.
    fn choose_keys(&self, sources: &[Source]) -> Vec<usize> {
        let local_power: f32 = sources.iter().filter(|source| !source.is_distant()).map(Source::power).sum();
        let rank = |(index, source): (usize, &Source)| {
            let favour = if self.entries.get(&source.key).is_some_and(|entry| entry.is_key) { INCUMBENCY } else { 1.0 };
            match source.data.kind {
                LIGHT_DIRECTIONAL => Some((true, source.proxy.strength * favour, index)),
                LIGHT_POINT => {
                    Some((false, source.power() * favour, index)).filter(|rank| rank.1 >= KEY_SHARE * local_power)
                }
                _ => None,
            }
        };
        let mut ranked: Vec<_> = sources.iter().enumerate().filter_map(rank).collect();
        ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let mut keys: Vec<_> = ranked.iter().take(MAX_KEY_LIGHTS as usize).map(|rank| rank.2).collect();
        // An order that does not depend on strength lets the shadows' history stay with its light.
        keys.sort_unstable();
        keys
    }

    pub fn table_lengths(&self) -> (u32, u32) {
        (self.slot_count as u32, self.change_count as u32)
    }
}

impl Bundle for Lights {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        pass.read("lights", &self.lights).read("light_proxies", &self.proxies).read("light_changes", &self.changes)
    }
}

fn change(before: Option<&Entry>, after: Option<&Entry>) -> Option<LightChange> {
    let latest = after.or(before)?;
    let light = |entry: Option<&Entry>| {
        entry.map_or(Vec3::ZERO, |entry| entry.source.data.intensity.normalize_or_zero() * entry.source.proxy.strength)
    };
    let (old, new) = (light(before), light(after));
    let strength = old.length().max(new.length()).max(f32::MIN_POSITIVE);
    let mut change = LightChange {
        proxy: LightProxy { strength, ..latest.source.proxy },
        share: old.distance(new) / strength,
        lost_share: (old.length() - new.length()).max(0.0) / strength,
        movement: 0.0,
        effect: Vec2::new(
            f32::from(before.into_iter().chain(after).any(Entry::is_sampled)),
            f32::from(latest.source.data.illumination_gain > 0.0),
        ),
    };
    if let Some((before, after)) = before.zip(after) {
        let (from, to) = (before.source.proxy, after.source.proxy);
        let turn = from.axis.distance(to.axis);
        change.movement = from.position.distance(to.position) + (from.radius - to.radius).abs();
        change.share += turn * if after.source.is_distant() { 2.0 } else { to.cone.x.sqrt() };
        change.share +=
            (before.source.data.shape - after.source.data.shape).length() / (1.0 + after.source.data.shape.length());
        if before.is_key != after.is_key {
            // The same light, handed from one pass to another.
            change.effect.y = f32::from(change.share > 0.3);
            change.share = 1.0;
        }
    }
    change.lost_share *= change.effect.y;
    (change.share + change.movement > 0.0).then_some(change)
}

fn mover_changes(movers: &[Mover]) -> impl Iterator<Item = LightChange> {
    let describe = |mover: &Mover| LightChange {
        proxy: LightProxy {
            position: mover.bounds.center(),
            radius: 0.3 * mover.bounds.size().length(),
            ..LightProxy::default()
        },
        movement: mover.movement,
        ..LightChange::default()
    };
    let mut ranked = Vec::from_iter(movers.iter().map(|mover| mover.bounds.size().length() * mover.movement).zip(0..));
    if ranked.len() > MOST_MOVERS {
        ranked.select_nth_unstable_by(MOST_MOVERS, |a: &(f32, usize), b| b.0.total_cmp(&a.0));
    }
    ranked.into_iter().take(MOST_MOVERS).map(move |(_, index)| describe(&movers[index]))
}

/// Lays the grid over the part of the scene around what `interest` holds and what the camera sees of it.
fn place_grid(interest: Bounds, scene: Bounds, frame: &mut Frame) {
    let camera = frame.view.position;
    let mut bounds = Bounds::around([camera]);
    if !interest.is_empty() && !scene.is_empty() {
        let margin = camera.distance(camera.clamp(interest.min, interest.max)) + 0.1 * interest.size().length();
        bounds = Bounds::around(
            [interest.min - margin, interest.max + margin].map(|corner| corner.clamp(scene.min, scene.max)),
        );
    }
    let size = bounds.size();
    let cells = |cell_size: f32| (size / cell_size).ceil().max(Vec3::ONE);
    let mut cell_size = (size.max_element() / 48.0).max(1e-9);
    while cells(cell_size).element_product() > GRID_MAX_CELLS as f32 {
        cell_size *= 1.05;
    }
    (frame.grid_origin, frame.grid_cell_size, frame.grid_cells) = (bounds.min, cell_size, cells(cell_size).as_uvec3());
}
