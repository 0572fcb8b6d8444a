//! How the game looks: its state, turned into a [`Scene`]. It only reads the game.
//!
//! A unit of the arena is [`METRES_PER_UNIT`]. The arena's middle is the origin, with east along +X and south along +Z.

mod art;
mod bonuses;
mod camera;
mod creatures;
mod effects;
mod lights;
mod models;
mod players;
mod setting;
mod sprites;
mod stage;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use alizarin::scene::{Instance, Scene};
use alizarin::{Mode, Settings};
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

pub use art::emblems;
use art::sculpt::Detail;
pub use camera::Lens;
use camera::Rig;
use creatures::Corpses;
use effects::Aftermath;
use models::Models;
pub use players::PLAYER_COLORS;
use stage::{Key, Stage};

use super::Daylight;
use super::sim::{ARENA_CENTER, ARENA_SIZE, Event, Game};

pub const METRES_PER_UNIT: f32 = 1.0 / 32.0;
/// From the arena's middle to its edge, in metres.
const HALF_WIDTH: f32 = ARENA_SIZE / 2.0 * METRES_PER_UNIT;
/// The height at which shots fly, in metres.
const SHOT_HEIGHT: f32 = art::soldier::GUN_MOUNT.y;
/// Any smaller, and a fine creature's triangles would cover only a pixel or two.
const FINE_PIXELS_A_METRE: f32 = 34.0;
/// Events are remembered for this long.
const MEMORY_SECONDS: f64 = lights::BLAST_SECONDS as f64;

/// A point of the arena, a number of metres above the ground.
fn to_world(point: Vec2, height: f32) -> Vec3 {
    let flat = (point - ARENA_CENTER) * METRES_PER_UNIT;
    vec3(flat.x, height, flat.y)
}

/// Turns a model to face along a direction of the arena.
fn facing(heading: Vec2) -> Quat {
    Quat::from_rotation_y(heading.x.atan2(heading.y))
}

/// How one frame is to be shown.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// From 0, the tick before the last, to 1, the last.
    pub blend: f32,
    pub aspect_ratio: f32,
    /// The picture's height, in pixels.
    pub rows: f32,
    /// No rays will be traced, so shadows are blobs.
    pub classic: bool,
    /// The renderer solves smoke, so no sprites stand in for it.
    pub fluid_smoke: bool,
    /// Scales the camera's shake.
    pub shake: f32,
    /// Scales flashes and flicker.
    pub flashes: f32,
    /// Only the place and its dead, as behind the main menu.
    pub deserted: bool,
    /// Seconds on top of the run's clock, in which fires burn on and the camera drifts.
    pub idle: f32,
}

impl View {
    /// The last tick with everything on, for a renderer with these settings and a picture of this many pixels.
    pub fn of(size: Vec2, settings: &Settings) -> Self {
        let classic = settings.mode == Mode::Classic;
        Self {
            blend: 1.0,
            aspect_ratio: size.x / size.y,
            rows: size.y,
            classic,
            fluid_smoke: settings.smoke && !classic,
            shake: 1.0,
            flashes: 1.0,
            deserted: false,
            idle: 0.0,
        }
    }
}

pub struct Look {
    stage: Stage,
    models: Models,
    daylight: Daylight,
    rig: Rig,
    corpses: Corpses,
    aftermath: Aftermath,
    /// The latest events, each with a number and the time at which its tick began.
    recent: VecDeque<(Event, u32, f64)>,
    events_seen: u32,
}

impl Look {
    /// Bakes the art, and starts on a run at tick 0.
    pub fn new(game: &Game, daylight: Daylight) -> Self {
        let mut stage = Stage::default();
        let models = Models::bake(&mut stage.scene);
        let (rig, corpses, aftermath, recent) = Default::default();
        let mut look = Self { stage, models, daylight, rig, corpses, aftermath, recent, events_seen: 0 };
        look.observe(game);
        look
    }

    pub fn set_daylight(&mut self, daylight: Daylight) {
        self.daylight = daylight;
    }

    /// Takes in a tick. It must see every one, drawn or not. Tick 0 starts a run over.
    pub fn observe(&mut self, game: &Game) {
        if game.tick == 0 {
            (self.corpses, self.recent, self.events_seen) = Default::default();
        }
        while self.recent.pop_front_if(|(.., time)| game.clock - *time > MEMORY_SECONDS).is_some() {}
        for &event in &game.events {
            self.events_seen = self.events_seen.wrapping_add(1);
            self.recent.push_back((event, self.events_seen, game.clock - f64::from(game.step_seconds)));
        }
        self.rig.observe(game);
        self.corpses.observe(game);
        self.aftermath.observe(game, &mut self.stage.scene, &self.models.effects);
    }

    /// The scene of the game that was last observed.
    pub fn draw(&mut self, game: &Game, view: View) -> &Scene {
        puffin::profile_function!();
        let Self { stage, models, daylight, recent, .. } = self;
        let clock = game.clock + f64::from(view.idle - (1.0 - view.blend) * game.step_seconds);
        let detail = if self.rig.pixels_a_metre(view) < FINE_PIXELS_A_METRE { Detail::Coarse } else { Detail::Fine };
        let moment = Moment { game, view, clock, daylight: *daylight, detail, models, recent };
        stage.scene.camera = self.rig.camera(&moment);
        self.aftermath.draw(stage, &moment);
        setting::draw(stage, &moment);
        self.corpses.draw(stage, &moment);
        if !view.deserted {
            creatures::draw_living(stage, &moment);
            players::draw(stage, &moment);
            bonuses::draw(stage, &moment);
            lights::shine(stage, &moment);
            if view.classic {
                sprites::draw(stage, &moment);
            }
        }
        stage.end_frame();
        &stage.scene
    }

    /// The last frame drawn.
    pub fn scene(&self) -> &Scene {
        &self.stage.scene
    }

    /// The camera of the last frame drawn.
    pub fn lens(&self, aspect_ratio: f32) -> Lens {
        Lens { camera: self.stage.scene.camera, aspect_ratio }
    }
}

/// All that one frame is drawn from.
struct Moment<'a> {
    game: &'a Game,
    view: View,
    /// The run's clock, between ticks.
    clock: f64,
    daylight: Daylight,
    /// Of the living creatures.
    detail: Detail,
    models: &'a Models,
    recent: &'a VecDeque<(Event, u32, f64)>,
}

/// A recent event.
#[derive(Clone, Copy)]
struct Happening<'a> {
    event: &'a Event,
    /// Unique among recent events.
    id: u32,
    /// In seconds.
    age: f32,
}

impl Moment<'_> {
    /// Where a moving thing is now.
    fn between(&self, previous: Vec2, current: Vec2) -> Vec2 {
        previous.lerp(current, self.view.blend)
    }

    fn since(&self, time: f64) -> f32 {
        (self.clock - time).max(0.0) as f32
    }

    /// How far something with this frequency is through its cycle, precise however long the run.
    fn cycles(&self, hertz: f64) -> f32 {
        (self.clock * hertz).rem_euclid(1.0) as f32
    }

    /// A sine wave on the run's clock, ahead by a share of its cycle.
    fn wave(&self, hertz: f64, lead: f32) -> f32 {
        ((self.cycles(hertz) + lead) * std::f32::consts::TAU).sin()
    }

    /// Oldest first.
    fn happenings(&self) -> impl Iterator<Item = Happening<'_>> {
        self.recent.iter().map(|(event, id, time)| Happening { event, id: *id, age: self.since(*time) })
    }

    /// Classic mode's shadow, with radii in metres across and along the heading.
    fn blob_shadow(&self, stage: &mut Stage, key: Key, position: Vec2, heading: Vec2, radii: Vec2) {
        if self.view.classic && radii.min_element() > 0.0 {
            let (size, center) = (vec3(radii.x, 1.0, radii.y), to_world(position, 0.02));
            let place = Affine3A::from_scale_rotation_translation(size, facing(heading), center);
            stage.show(key, Instance { opacity: 0.7, casts_shadow: false, ..self.models.spot.at(place) });
        }
    }
}
