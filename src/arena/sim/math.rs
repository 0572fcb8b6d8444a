//! Plane geometry that gives the same bits everywhere.
//!
//! glam's `Vec2` is plain scalar code, so its operators, `dot`, `perp` and `length` are exact IEEE 754.
//! Angles go through `libm`, never through the platform's library.

use glam::Vec2;

/// The unit vector at `angle` radians from +X.
pub fn direction(angle: f32) -> Vec2 {
    Vec2::new(libm::cosf(angle), libm::sinf(angle))
}

/// `vector` turned by `angle` radians.
pub fn turned(vector: Vec2, angle: f32) -> Vec2 {
    let turn = direction(angle);
    vector * turn.x + vector.perp() * turn.y
}

/// `vector` at length 1, or +X when it has no direction.
pub fn unit(vector: Vec2) -> Vec2 {
    let length = vector.length();
    if length > 1e-6 { vector * (1.0 / length) } else { Vec2::X }
}

/// `value` moved `step` closer to zero.
pub fn run_down(value: f32, step: f32) -> f32 {
    if value > step { value - step } else { 0.0 }
}

/// The point of the segment from `start` to `end` that lies nearest to `point`.
pub fn nearest_on_segment(point: Vec2, start: Vec2, end: Vec2) -> Vec2 {
    let along = end - start;
    start + along * ((point - start).dot(along) / (along.length_squared() + 1e-6)).clamp(0.0, 1.0)
}

/// How far a ray travels before it is inside a circle, if it ever is.
pub fn ray_enters_circle(origin: Vec2, heading: Vec2, center: Vec2, radius: f32) -> Option<f32> {
    let offset = center - origin;
    let (along, across) = (offset.dot(heading), offset.perp_dot(heading));
    let half_chord_squared = radius * radius - across * across;
    if half_chord_squared < 0.0 {
        return None;
    }
    let half_chord = half_chord_squared.sqrt();
    (along + half_chord >= 0.0).then(|| run_down(along, half_chord))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_enters_circles_ahead_and_around_it_but_not_behind_or_beside() {
        let enters = |x, y| ray_enters_circle(Vec2::ZERO, Vec2::X, Vec2::new(x, y), 5.0);
        assert_eq!(enters(20.0, 3.0), Some(16.0));
        assert_eq!(enters(-2.0, 0.0), Some(0.0));
        assert_eq!(enters(-6.0, 0.0), None);
        assert_eq!(enters(20.0, 6.0), None);
    }
}
