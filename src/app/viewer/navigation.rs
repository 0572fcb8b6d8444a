//! A camera that orbits a point, or flies and carries that point along.

use alizarin::glam::{EulerRot, Quat, Vec2, Vec3};
use alizarin::scene::{Bounds, Camera, Projection};

/// Radians for a drag across the window's height.
const TURN_RATE: f32 = 4.0;
const STEEPEST: f32 = 1.56;

pub struct Navigator {
    pub camera: Camera,
    /// To the point that it orbits, straight ahead.
    distance: f32,
    /// The scene's size, which sets the flying speed and the limits of zooming.
    scale: f32,
}

impl Navigator {
    /// Starts from a camera, and orbits the point ahead of it that lies as deep as the middle of `bounds`.
    pub fn new(camera: Camera, bounds: Bounds) -> Self {
        let (center, scale) = match bounds.size().length() {
            size if size.is_normal() => (bounds.center(), size),
            _ => (Vec3::ZERO, 1.0),
        };
        let depth = (center - camera.position).dot(camera.rotation * Vec3::NEG_Z);
        Self { camera, distance: depth.max(0.1 * scale), scale }
    }

    /// Drags are in window heights, rightward and downward.
    pub fn orbit(&mut self, drag: Vec2) {
        let pivot = self.pivot();
        self.look(drag);
        self.camera.position += pivot - self.pivot();
    }

    /// Turns where it stands.
    pub fn look(&mut self, drag: Vec2) {
        let ahead = self.camera.rotation * Vec3::NEG_Z;
        let right = self.camera.rotation * Vec3::X;
        let yaw = (-right.z).atan2(right.x) - drag.x * TURN_RATE;
        let pitch = (ahead.y.clamp(-1.0, 1.0).asin() - drag.y * TURN_RATE).clamp(-STEEPEST, STEEPEST);
        self.camera.rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
    }

    /// Slides so that the orbited point follows the drag.
    pub fn pan(&mut self, drag: Vec2) {
        let height = match self.camera.projection {
            Projection::Perspective { vertical_fov } => 2.0 * self.distance * (vertical_fov / 2.0).tan(),
            Projection::Orthographic { height } => height,
        };
        self.camera.position += self.camera.rotation * Vec3::new(-drag.x, drag.y, 0.0) * height;
    }

    /// Makes the orbited point look `factor` times as large.
    pub fn zoom(&mut self, factor: f32) {
        let zoomed = |length: f32| (length / factor).clamp(1e-4 * self.scale, 100.0 * self.scale);
        match &mut self.camera.projection {
            Projection::Orthographic { height } => *height = zoomed(*height),
            Projection::Perspective { .. } => {
                let distance = zoomed(self.distance);
                self.camera.position += self.camera.rotation * Vec3::Z * (distance - self.distance);
                (self.distance, self.camera.near) = (distance, 1e-3 * distance);
            }
        }
    }

    /// Moves right, up and back for so many seconds each. Up is the world's.
    pub fn fly(&mut self, seconds: Vec3) {
        let step = self.camera.rotation * seconds.with_y(0.0) + Vec3::Y * seconds.y;
        self.camera.position += step * (0.6 * self.distance).max(0.02 * self.scale);
    }

    fn pivot(&self) -> Vec3 {
        self.camera.position + self.camera.rotation * Vec3::NEG_Z * self.distance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facing_a_box() -> Navigator {
        let bounds = Bounds { min: Vec3::ZERO, max: Vec3::splat(2.0) };
        Navigator::new(Camera::looking_at(Vec3::new(4.0, 2.0, 5.0), Vec3::ONE), bounds)
    }

    #[test]
    fn orbiting_and_zooming_keep_the_middle_in_view_and_the_camera_upright() {
        let (mut navigator, mut rng) = (facing_a_box(), fastrand::Rng::with_seed(3));
        let start = navigator.camera;
        navigator.orbit(Vec2::ZERO);
        assert!(navigator.camera.position.abs_diff_eq(start.position, 1e-4));
        for _ in 0..100 {
            navigator.orbit(Vec2::new(rng.f32(), rng.f32()) - 0.5);
            navigator.zoom(0.8 + 0.45 * rng.f32());
            let (origin, direction) = navigator.camera.ray(Vec2::ZERO, 1.0);
            assert!((Vec3::ONE - origin).normalize().abs_diff_eq(direction, 1e-3));
            assert!((navigator.camera.rotation * Vec3::Y).y > 0.0);
        }
    }

    #[test]
    fn panning_keeps_the_middle_under_the_pointer() {
        let mut navigator = facing_a_box();
        navigator.pan(Vec2::new(0.25, 0.1));
        let (origin, direction) = navigator.camera.ray(Vec2::new(0.5, -0.2), 1.0);
        assert!((Vec3::ONE - origin).normalize().abs_diff_eq(direction, 1e-5));
    }
}
