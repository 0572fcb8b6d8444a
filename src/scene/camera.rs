//! The point of view.

use glam::{Mat3, Quat, Vec3};

/// How a camera maps the world onto the picture. The picture's shape sets the horizontal extent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// The angle from the picture's bottom to its top, in radians.
        vertical_fov: f32,
    },
    /// Parallel rays.
    Orthographic {
        /// The distance from the picture's bottom to its top, in metres.
        height: f32,
    },
}

/// A camera. Unrotated, it looks along -Z with +Y up. It sees to any distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// Its lens.
    pub projection: Projection,
    /// Nothing nearer than this is drawn.
    pub near: f32,
}

impl Camera {
    /// A perspective camera at `position` that faces `target`, upright.
    pub fn looking_at(position: Vec3, target: Vec3) -> Self {
        let back = (position - target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        Self {
            position,
            rotation: Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)),
            projection: Projection::Perspective { vertical_fov: 45f32.to_radians() },
            near: (position.distance(target) * 1e-3).max(1e-6),
        }
    }

    /// The origin and direction of the ray through a point of the picture, which spans -1 to 1 rightward and upward.
    pub fn ray(&self, point: glam::Vec2, aspect_ratio: f32) -> (Vec3, Vec3) {
        let across = Vec3::new(point.x * aspect_ratio, point.y, 0.0);
        match self.projection {
            Projection::Perspective { vertical_fov } => {
                (self.position, (self.rotation * (across * (vertical_fov / 2.0).tan() - Vec3::Z)).normalize())
            }
            Projection::Orthographic { height } => {
                (self.position + self.rotation * (across * height / 2.0), self.rotation * Vec3::NEG_Z)
            }
        }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::looking_at(Vec3::new(0.0, 1.0, 4.0), Vec3::ZERO)
    }
}
