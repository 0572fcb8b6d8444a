//! Creatures, living and dead.

use std::collections::VecDeque;

use alizarin::scene::Instance;
use glam::{Affine3A, Vec2, Vec3, vec3};

use super::art::noise::{hash, smoothstep};
use super::art::species::cycle_length;
use super::effects::dress_creature;
use super::lights::lamp;
use super::{METRES_PER_UNIT, Moment, Stage, facing, to_world};
use crate::arena::sim::{Breed, Creature, Death, Event, Game};

/// The radius, in units, that the species are modelled at.
pub const MODEL_RADIUS: f32 = 12.0;
const FLASH: Vec3 = vec3(0.13, 0.03, 0.015);
const FALL_SECONDS: f32 = 0.45;
const SINK_SECONDS: f32 = 2.0;
/// The oldest corpses sink into the ground beyond this many.
const MOST_CORPSES: usize = 60;
/// How fast a corpse's slide wears off, per second.
const FRICTION: f32 = 6.0;

fn place(position: Vec2, heading: Vec2, radius: f32, height: f32) -> Affine3A {
    let size = radius / MODEL_RADIUS;
    Affine3A::from_scale_rotation_translation(Vec3::splat(size), facing(heading), to_world(position, height * size))
}

/// The breed's colour, a little different for each creature.
fn tint(breed: &Breed, id: u32) -> Vec3 {
    let variation = vec3(hash(id, 1), hash(id, 2), hash(id, 3)) * 0.22 + 0.72 + 0.25 * hash(id, 4);
    Vec3::from(breed.tint).max(Vec3::ZERO) * variation
}

pub fn draw_living(stage: &mut Stage, moment: &Moment) {
    moment.game.creatures.iter().for_each(|creature| draw_creature(stage, moment, creature));
}

fn draw_creature(stage: &mut Stage, moment: &Moment, creature: &Creature) {
    let (game, id) = (moment.game, creature.id);
    let (breed, position) = (&game.rules.breeds[creature.breed], moment.between(creature.previous, creature.position));
    let emerged = smoothstep(0.0, game.rules.world.emerge_seconds.max(0.01), creature.age);
    let cycle = cycle_length(breed.species) / METRES_PER_UNIT * breed.radius.max(1.0) / MODEL_RADIUS;
    let model = moment.models.body(breed.species).walk(moment.detail).looped(creature.stride / cycle + emerged);
    let mut body = model.at(place(position, creature.heading, creature.radius, 1.8 * (emerged - 1.0)));
    // A flash mostly brightens the hide, which keeps its shape where a flat glow would lose it.
    let flash = creature.flash * creature.flash * moment.view.flashes;
    body.tint = tint(breed, id) * (1.0 + 3.5 * flash);
    body.opacity = 1.0 - breed.stealth.clamp(0.0, 1.0) * (1.0 - creature.flash);
    body.glow = FLASH * flash;
    if creature.burning > 0.0 {
        let heat = creature.burning.min(1.0) * (0.75 + 0.25 * moment.wave(5.0, hash(id, 5)) * moment.view.flashes);
        // Classic mode has no flames to show it by.
        body.tint *= vec3(0.6, 0.4, 0.3);
        body.glow += if moment.view.classic { vec3(0.6, 0.13, 0.01) } else { vec3(0.07, 0.008, 0.0) } * heat;
        stage.shine(("burning", id), lamp(to_world(position, 2.0), 0.3, vec3(1.0, 0.4, 0.1), 3.0 * heat));
    }
    if !moment.view.classic {
        dress_creature(stage, moment, creature, &mut body);
    } else if game.is_frozen() {
        (body.tint, body.opacity) = (body.tint * vec3(0.6, 1.1, 1.9), 1.0);
        body.glow += vec3(0.03, 0.09, 0.17);
    } else if game.progress.traits.monster_vision > 0.0 {
        body.opacity = 1.0;
        body.glow += vec3(0.1, 0.016, 0.006);
    }
    // A shadow would give a hidden creature away.
    body.casts_shadow = body.opacity > 0.5;
    if body.casts_shadow {
        let size = Vec2::splat(creature.radius * METRES_PER_UNIT * 2.0 * emerged);
        moment.blob_shadow(stage, ("creature shadow", id), position, creature.heading, size);
    }
    stage.show(("creature", id), body);
}

/// Where a body is, which way it lies and its colour, a number of seconds after its death.
pub fn fallen(death: &Death, breed: &Breed, age: f32) -> (Vec2, Vec2, Vec3) {
    let slide = death.push.clamp_length_max(420.0) * (1.0 - (-FRICTION * age).exp()) / FRICTION;
    let twist = Vec2::from_angle((hash(death.id, 6) - 0.5) * 2.0 * smoothstep(0.0, FALL_SECONDS, age));
    // The dead dull quickly, so that the living stand out among them.
    let dulled = if death.burning { Vec3::splat(0.08) } else { vec3(0.34, 0.22, 0.2) };
    let tint = tint(breed, death.id) * Vec3::ONE.lerp(dulled, smoothstep(0.1, 1.5, age));
    (death.position + slide, twist.rotate(death.heading), tint)
}

struct Corpse {
    death: Death,
    /// On the run's clock.
    died: f64,
    sinking_since: Option<f64>,
}

/// The fallen, oldest first.
#[derive(Default)]
pub struct Corpses(VecDeque<Corpse>);

impl Corpses {
    pub fn observe(&mut self, game: &Game) {
        for event in &game.events {
            if let Event::Killed(death @ Death { shattered: false, .. }) = *event {
                self.0.push_back(Corpse { death, died: game.clock, sinking_since: None });
            }
        }
        let surplus = self.0.len().saturating_sub(MOST_CORPSES);
        self.0.iter_mut().take(surplus).for_each(|corpse| _ = corpse.sinking_since.get_or_insert(game.clock));
        let sunk =
            |corpse: &mut Corpse| corpse.sinking_since.is_some_and(|since| game.clock - since > SINK_SECONDS.into());
        while self.0.pop_front_if(sunk).is_some() {}
    }

    pub fn draw(&self, stage: &mut Stage, moment: &Moment) {
        for &Corpse { death, died, sinking_since } in &self.0 {
            let (breed, age) = (&moment.game.rules.breeds[death.breed], moment.since(died));
            let (position, heading, tint) = fallen(&death, breed, age);
            let sunk = sinking_since.map_or(0.0, |since| moment.since(since) / SINK_SECONDS);
            let place = place(position, heading, death.radius, -0.05 - 0.45 * sunk);
            let glow = FLASH * (smoothstep(0.1, 0.0, age) * moment.view.flashes);
            let body = moment.models.body(breed.species).death.once(age / FALL_SECONDS).at(place);
            // The key that it had in life keeps its motion continuous.
            stage.show(("creature", death.id), Instance { tint, glow, ..body });
            if age < FALL_SECONDS {
                let size = Vec2::splat(death.radius * METRES_PER_UNIT * 2.0 * (1.0 - age / FALL_SECONDS));
                moment.blob_shadow(stage, ("creature shadow", death.id), position, death.heading, size);
            }
        }
    }
}
