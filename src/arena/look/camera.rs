//! The camera that follows the players, and the mapping between its picture and the arena.

use alizarin::scene::{Camera, Projection};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::art::noise::clouds;
use super::{METRES_PER_UNIT, Moment, View, to_world};
use crate::arena::sim::{ARENA_CENTER, ARENA_SIZE, Event, Game};

/// Down from level: steep enough to aim by, and shallow enough to show bodies and their shadows.
const PITCH: f32 = 56.0f32.to_radians();
const VERTICAL_FOV: f32 = 26.0f32.to_radians();
/// Half of the ground in view for one player, in units across and down the picture.
const HALF_VIEW: Vec2 = vec2(370.0, 250.0);
/// A team sees more.
const TEAM_ZOOM: f32 = 1.25;
/// The cursor points at this height, between a spider's back and a zombie's chest.
const AIM_HEIGHT: f32 = 0.8;

#[derive(Clone, Copy, Default)]
struct Framing {
    focus: Vec2,
    zoom: f32,
}

/// Moves once a tick, so that a replay is framed alike at any frame rate.
#[derive(Default)]
pub struct Rig {
    previous: Framing,
    current: Framing,
    /// From 0 to 1. Its square is the shake, so small knocks stay small.
    trauma: f32,
}

impl Rig {
    pub fn observe(&mut self, game: &Game) {
        let wanted = frame(game).unwrap_or(self.current);
        if game.tick == 0 {
            *self = Self { previous: wanted, current: wanted, trauma: 0.0 };
        }
        self.previous = self.current;
        self.current.focus += (wanted.focus - self.current.focus) * 0.1;
        self.current.zoom += (wanted.zoom - self.current.zoom) * 0.04;
        let knocks = game.events.iter().map(|event| match *event {
            Event::Explosion { nuclear: true, .. } => 1.0,
            Event::Explosion { radius, .. } => 0.25 + radius / 350.0,
            Event::PlayerHurt { shielded: false, .. } | Event::BossArrived { .. } => 0.55,
            Event::Fired { weapon, .. } => 0.16 + 0.35 * game.rules.weapons[weapon].interval.min(1.0),
            _ => 0.0,
        });
        self.trauma = knocks.fold(self.trauma - 1.3 * game.step_seconds, f32::max).clamp(0.0, 1.0);
    }

    /// Half of the metres that the picture spans from top to bottom, at the height aimed at.
    fn half_height(&self, view: View) -> f32 {
        let zoom = self.previous.zoom + (self.current.zoom - self.previous.zoom) * view.blend;
        // A narrow window keeps the width in view instead of the height.
        (HALF_VIEW.y * PITCH.sin()).max(HALF_VIEW.y / view.aspect_ratio) * zoom * METRES_PER_UNIT
    }

    pub fn pixels_a_metre(&self, view: View) -> f32 {
        0.5 * view.rows / self.half_height(view)
    }

    pub fn camera(&self, moment: &Moment) -> Camera {
        let Moment { view, .. } = moment;
        let drift = (Vec2::from_angle(view.idle * 0.08) - Vec2::X) * 45.0;
        let focus = self.previous.focus.lerp(self.current.focus, view.blend) + drift;
        let wobble = |axis: f32| clouds(vec2(moment.cycles(0.1) * 220.0, axis), 1, 0) * 2.0 - 1.0;
        let shake = vec3(wobble(0.0), 0.0, wobble(9.0))
            * (0.5 * self.trauma * self.trauma * view.shake * (-view.idle * 4.0).exp());
        let target = to_world(focus, AIM_HEIGHT) + shake;
        let back = vec3(0.0, PITCH.sin(), PITCH.cos()) * self.half_height(*view) / (VERTICAL_FOV / 2.0).tan();
        let projection = Projection::Perspective { vertical_fov: VERTICAL_FOV };
        Camera { projection, near: 1.0, ..Camera::looking_at(target + back, target) }
    }
}

/// What shows every living player, leaning toward where they aim.
fn frame(game: &Game) -> Option<Framing> {
    let living = game.players.iter().filter(|player| player.is_alive() || game.tick == 0);
    let places = living.map(|player| player.position + player.aim.clamp_length_max(250.0) * 0.16);
    let (low, high) = places.map(|place| (place, place)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let least = if game.players.len() > 1 { TEAM_ZOOM } else { 1.0 };
    let zoom = (((high - low) / 2.0 + 130.0) / HALF_VIEW).max_element().max(least);
    let slack = (ARENA_SIZE / 2.0 + 110.0 - HALF_VIEW * zoom).max(Vec2::splat(40.0));
    Some(Framing { focus: low.midpoint(high).clamp(ARENA_CENTER - slack, ARENA_CENTER + slack), zoom })
}

/// Converts between the arena and a picture, which spans -1 to 1 rightward and upward.
#[derive(Clone, Copy)]
pub struct Lens {
    pub camera: Camera,
    pub aspect_ratio: f32,
}

impl Lens {
    /// The point of the arena that a point of the picture aims at.
    pub fn aim(&self, point: Vec2) -> Vec2 {
        let (origin, direction) = self.camera.ray(point, self.aspect_ratio);
        let hit = origin + direction * ((AIM_HEIGHT - origin.y) / direction.y.min(-0.01));
        hit.xz() / METRES_PER_UNIT + ARENA_CENTER
    }

    /// Where a point of the arena shows, at a number of metres above the height aimed at.
    pub fn project(&self, point: Vec2, lift: f32) -> Vec2 {
        let seen: Vec3 = self.camera.rotation.inverse() * (to_world(point, AIM_HEIGHT + lift) - self.camera.position);
        seen.xy() / (-seen.z * (VERTICAL_FOV / 2.0).tan()) / vec2(self.aspect_ratio, 1.0)
    }
}
