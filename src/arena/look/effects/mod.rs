//! The fight's effects: what each event leaves on the ground, does to the air, and looks like as light.

mod art;
mod bodies;
mod debris;
mod glows;
mod marks;
mod painter;
mod perks;
mod smoke;

use alizarin::scene::Scene;
use alizarin::scene::effects::{Ground, Smoke, SmokeWall};
pub use art::Art;
pub use bodies::{draw_orb, dress_creature};
use glam::{Vec2, Vec3, Vec3Swizzles};
pub use glows::{draw_campfire, shell};

use super::art::noise::hash;
use super::{HALF_WIDTH, METRES_PER_UNIT, Moment, Stage, to_world};
use crate::arena::sim::{Game, Obstacle};

/// Marks may land this far outside the fence, in metres.
const GROUND_MARGIN: f32 = 1.5;
const GROUND_TEXELS: u32 = 1536;
/// Smoke drifts this far outside it before it leaves.
const GUARD_BAND: f32 = 4.0;

/// What is on its way to the ground, or hangs in the air.
#[derive(Default)]
pub struct Aftermath {
    marks: marks::Marks,
    debris: debris::Debris,
    sprites: smoke::SpriteSmoke,
}

impl Aftermath {
    /// Takes in a tick. Tick 0 starts a run over.
    pub fn observe(&mut self, game: &Game, scene: &mut Scene, art: &Art) {
        let ground = scene.effects.ground.get_or_insert_with(|| {
            let mut ground = Ground::new(Vec2::ZERO, 2.0 * (HALF_WIDTH + GROUND_MARGIN));
            (ground.resolution, ground.textures) = (GROUND_TEXELS, art.remains_textures.clone());
            ground.weathers = true;
            ground
        });
        let air = scene.effects.smoke.get_or_insert_with(|| {
            let mut smoke = Smoke::new(Vec3::ZERO, 2.0 * (HALF_WIDTH + GUARD_BAND));
            // Quicker to thin than the library's, since the player must see through it.
            (smoke.thinning, smoke.albedo, smoke.ember) = (0.34, Vec3::new(0.36, 0.35, 0.34), 1.5);
            smoke.height = 3.4;
            smoke
        });
        if game.tick == 0 {
            *self = Self::default();
            ground.clear();
            air.clear();
            air.walls = game.obstacles.iter().map(wall_of).collect();
        }
        // Each has dice of its own, so that a change to one leaves the others' pictures alone.
        self.debris.observe(game, &mut self.marks, Dice::new(game, 0));
        self.marks.observe(game, ground, art, Dice::new(game, 1));
        smoke::observe(game, air, &mut self.sprites, Dice::new(game, 2));
    }

    /// Call it before anything else adds to the frame's effects.
    pub fn draw(&self, stage: &mut Stage, moment: &Moment) {
        let effects = &mut stage.scene.effects;
        effects.clock = moment.clock;
        effects.glows.clear();
        effects.pressure_fronts.clear();
        effects.ground.iter_mut().for_each(|ground| ground.warm_spots.clear());
        if moment.view.deserted {
            return;
        }
        self.debris.draw(stage, moment);
        if !moment.view.fluid_smoke {
            self.sprites.draw(stage, moment);
        }
        if !moment.view.classic {
            glows::draw(stage, moment);
            perks::draw(stage, moment);
        }
    }
}

/// A point of the arena as the effects take it, in metres.
fn from_above(point: Vec2) -> Vec2 {
    to_world(point, 0.0).xz()
}

fn wall_of(&Obstacle { center, axis, half_length, radius, .. }: &Obstacle) -> SmokeWall {
    let [from, to] = [-half_length, half_length].map(|along| from_above(center + axis * along));
    SmokeWall { from, to, radius: radius * METRES_PER_UNIT }
}

/// Random numbers that depend only on the run and the tick, so that a seek leaves what playing leaves.
struct Dice {
    tick: u32,
    rolls: u32,
}

impl Dice {
    fn new(game: &Game, stream: u32) -> Self {
        Self { tick: game.tick ^ (game.setup.seed as u32).rotate_left(20), rolls: stream << 24 }
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.rolls += 1;
        low + (high - low) * hash(self.tick, self.rolls)
    }

    fn seed(&mut self) -> u32 {
        self.between(0.0, 1e7) as u32
    }

    fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, std::f32::consts::TAU))
    }

    /// A point of a disc around the origin.
    fn within(&mut self, radius: f32) -> Vec2 {
        self.direction() * radius * self.between(0.0, 1.0).sqrt()
    }
}

/// Rules may ask for sizes that no effect can have. The effect is then left out, and the run goes on.
fn tolerate(outcome: Result<(), alizarin::Error>) {
    outcome.unwrap_or_else(|error| log::debug!("{error}"));
}
