//! Rocks, walls and wrecks, which stop bodies and shots.

use glam::Vec2;

use super::math::{nearest_on_segment, unit};
use super::{ARENA_CENTER, ARENA_SIZE, Random};

/// Players start in a clearing of this radius.
const CLEARING: f32 = 120.0;
/// The narrowest way between two obstacles, or an obstacle and the edge.
const PASSAGE: f32 = 90.0;
/// Enough to graze the longest wall.
const MAX_TRACE_STEPS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObstacleKind {
    Rock,
    Wall,
    Wreck,
}

/// Every point within `radius` of a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub center: Vec2,
    /// The segment's direction.
    pub axis: Vec2,
    pub half_length: f32,
    pub radius: f32,
}

impl Obstacle {
    /// Up to `count` obstacles, with room to walk between them.
    pub(super) fn scatter(count: u8, random: &mut Random) -> Vec<Self> {
        let mut placed: Vec<Self> = Vec::new();
        for _ in 0..1000 {
            if placed.len() == usize::from(count) {
                break;
            }
            let (kind, half_length, radius) = match placed.len() % 5 {
                0 => (ObstacleKind::Wreck, 36.0, 27.0),
                1 | 3 => (ObstacleKind::Wall, random.between(36.0, 60.0), 9.0),
                _ => (ObstacleKind::Rock, random.between(0.0, 12.0), random.between(20.0, 32.0)),
            };
            let (reach, axis) = (half_length + radius, random.direction());
            let mut coordinate = || random.between(PASSAGE + reach / 2.0, ARENA_SIZE - PASSAGE - reach / 2.0);
            let center = Vec2::new(coordinate(), coordinate());
            let clear_of = |other: &Self| other.away_from(center).length() > other.radius + reach + PASSAGE;
            if (center - ARENA_CENTER).length() > CLEARING + reach && placed.iter().all(clear_of) {
                placed.push(Self { kind, center, axis, half_length, radius });
            }
        }
        placed
    }

    fn away_from(&self, point: Vec2) -> Vec2 {
        let half = self.axis * self.half_length;
        point - nearest_on_segment(point, self.center - half, self.center + half)
    }

    /// How far a point lies outside it.
    pub fn distance(&self, point: Vec2) -> f32 {
        self.away_from(point).length() - self.radius
    }

    /// Moves a circle out of it, and gives the surface's normal if they touched.
    pub(super) fn expel(&self, position: &mut Vec2, radius: f32) -> Option<Vec2> {
        let reach = self.half_length + self.radius + radius;
        if (*position - self.center).length_squared() > reach * reach {
            return None;
        }
        let depth = radius - self.distance(*position);
        (depth > 0.0).then(|| {
            let normal = unit(self.away_from(*position));
            *position += normal * depth;
            normal
        })
    }

    /// How far a ray travels before it strikes, if that is under `limit`.
    fn stops(&self, origin: Vec2, heading: Vec2, limit: f32) -> Option<f32> {
        if (self.center - origin).perp_dot(heading).abs() > self.half_length + self.radius {
            return None;
        }
        // Sphere tracing: a step as long as the distance to the surface cannot pass through it.
        let mut travelled = 0.0;
        for _ in 0..MAX_TRACE_STEPS {
            if travelled >= limit {
                break;
            }
            let distance = self.distance(origin + heading * travelled);
            if distance < 0.5 {
                return Some(travelled);
            }
            travelled += distance;
        }
        None
    }
}

/// How far a ray travels before an obstacle stops it, if that is under `limit`.
pub fn first_obstacle(obstacles: &[Obstacle], origin: Vec2, heading: Vec2, limit: f32) -> Option<f32> {
    obstacles.iter().filter_map(|obstacle| obstacle.stops(origin, heading, limit)).reduce(f32::min)
}
