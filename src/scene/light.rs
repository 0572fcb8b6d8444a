//! Lights.

use glam::Vec3;

/// Where a light is, and which way it shines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightShape {
    /// Shines evenly all around.
    Point {
        /// Its centre.
        position: Vec3,
        /// Larger gives softer shadows and wider highlights.
        radius: f32,
    },
    /// Shines in a cone, with glTF's falloff.
    Spot {
        /// Its centre.
        position: Vec3,
        /// Larger gives softer shadows and wider highlights.
        radius: f32,
        /// The cone's axis.
        direction: Vec3,
        /// The angle from the axis at which it starts to fade, in radians.
        inner_angle: f32,
        /// The angle from the axis at which it ends, in radians.
        outer_angle: f32,
    },
    /// Infinitely far, like the sun.
    Directional {
        /// The way that its light travels.
        direction: Vec3,
        /// In radians. Larger gives softer shadows.
        angular_radius: f32,
    },
    /// A beam: a line of point lights that brightens from tail to head, with one more at the head.
    Segment {
        /// Its dim end.
        tail: Vec3,
        /// Its bright end.
        head: Vec3,
        /// The radius of each of its points.
        radius: f32,
        /// The line's brightness at the tail over that at the head, from 0 to 1.
        tail_brightness: f32,
        /// The share of the intensity that sits in the point at the head, from 0 to 1.
        head_share: f32,
    },
    /// A circle of point lights.
    Ring {
        /// The circle's centre.
        center: Vec3,
        /// Perpendicular to the circle's plane.
        axis: Vec3,
        /// The circle's radius.
        ring_radius: f32,
        /// The radius of each of its points.
        radius: f32,
    },
}

/// A light. It shows in highlights but has no visible body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it is.
    pub shape: LightShape,
    /// Multiplies the intensity.
    pub color: Vec3,
    /// Lux for a directional light, and otherwise candela, summed over the whole shape.
    pub intensity: f32,
    /// The distance at which it has faded smoothly to nothing. Physically, infinite.
    pub range: f32,
    /// Scales what it gives to diffuse surfaces and fog. Physically, 1.
    pub illumination_gain: f32,
    /// Scales its highlights. Physically, 1.
    pub reflection_gain: f32,
}

impl Light {
    /// A physical light of any shape.
    pub fn new(shape: LightShape, color: Vec3, intensity: f32) -> Self {
        Self { shape, color, intensity, range: f32::INFINITY, illumination_gain: 1.0, reflection_gain: 1.0 }
    }

    /// A point light with no radius.
    pub fn point(position: Vec3, color: Vec3, candela: f32) -> Self {
        Self::new(LightShape::Point { position, radius: 0.0 }, color, candela)
    }

    /// A directional light with hard shadows, travelling along `direction`.
    pub fn directional(direction: Vec3, color: Vec3, lux: f32) -> Self {
        Self::new(LightShape::Directional { direction, angular_radius: 0.0 }, color, lux)
    }
}
