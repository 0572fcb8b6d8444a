//! Keyframed animation, and the nodes that it moves.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3};

/// One of a model's animations.
#[derive(Clone, Debug)]
pub struct Animation {
    /// What the file calls it, or its number.
    pub name: String,
    /// The time of its last keyframe, in seconds.
    pub duration: f32,
    pub(super) channels: Vec<Channel>,
}

/// How one property changes.
#[derive(Clone, Debug)]
pub(super) struct Channel {
    /// A node, or a place in a posture's values.
    pub target: usize,
    pub property: Property,
    pub curve: Curve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
    /// Numbers of a material, a light or a camera.
    Value,
}

impl Property {
    /// The numbers in one value, if that is fixed.
    pub fn width(self) -> Option<usize> {
        match self {
            Self::Translation | Self::Scale => Some(3),
            Self::Rotation => Some(4),
            Self::MorphWeights | Self::Value => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

/// At least one keyframe. A cubic spline's has three values: in-tangent, value and out-tangent.
#[derive(Clone, Debug)]
pub(super) struct Curve {
    pub interpolation: Interpolation,
    /// Never decreasing.
    pub times: Vec<f32>,
    /// The numbers in one value.
    pub width: usize,
    pub values: Vec<f32>,
}

impl Curve {
    /// The keyframes on either side of a time, and the share of the way between them.
    fn span(&self, time: f32) -> (usize, usize, f32) {
        let next = self.times.partition_point(|&key| key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let share = if from == to { 0.0 } else { (time - self.times[from]) / (self.times[to] - self.times[from]) };
        (from, to, share)
    }

    fn value(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    /// The value's numbers at a time.
    fn sample(&self, time: f32) -> impl Fn(usize) -> f32 {
        let (from, to, t) = self.span(time);
        move |i| match self.interpolation {
            Interpolation::Step => self.value(from)[i],
            Interpolation::Linear => self.value(from)[i] + (self.value(to)[i] - self.value(from)[i]) * t,
            Interpolation::CubicSpline => {
                let [start, leaving, arriving, end] =
                    [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1].map(|index| self.value(index)[i]);
                let bend = (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t) * (self.times[to] - self.times[from]);
                start + (end - start) * t * t * (3.0 - 2.0 * t) + bend
            }
        }
    }

    fn sample_rotation(&self, time: f32) -> Quat {
        if self.interpolation != Interpolation::Linear {
            return unit_rotation(std::array::from_fn(self.sample(time)));
        }
        let (from, to, share) = self.span(time);
        let [from, to] = [from, to].map(|key| unit_rotation(std::array::from_fn(|i| self.value(key)[i])));
        from.slerp(to, share).normalize()
    }
}

/// Files round their quaternions, and a few hold zeros.
pub(super) fn unit_rotation(xyzw: [f32; 4]) -> Quat {
    Quat::from_vec4(glam::Vec4::from(xyzw).normalize_or(glam::Vec4::W))
}

/// A place that is fixed to an animated node, or else to the model. Still nodes are folded into the offset.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Anchor {
    pub node: Option<usize>,
    pub offset: Affine3A,
}

impl Anchor {
    pub fn then(self, offset: Affine3A) -> Self {
        Self { offset: self.offset * offset, ..self }
    }
}

/// A node that some animation moves.
#[derive(Clone, Debug)]
pub(super) struct Node {
    /// Fixed to an earlier node, if to any.
    pub parent: Anchor,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub morph_weights: Vec<f32>,
}

/// A model's nodes at one moment.
pub(super) struct Posture {
    pub nodes: Vec<Node>,
    pub values: BTreeMap<usize, Vec<f32>>,
    placement: Affine3A,
    to_model: Vec<Affine3A>,
}

impl Posture {
    pub fn new<'a>(rest: &[Node], channels: impl Iterator<Item = &'a Channel>, time: f32, placement: Affine3A) -> Self {
        let (mut nodes, mut values) = (rest.to_vec(), BTreeMap::new());
        for &Channel { target, property, ref curve } in channels {
            let numbers = || (0..curve.width).map(curve.sample(time)).collect();
            match property {
                Property::Translation => nodes[target].translation = std::array::from_fn(curve.sample(time)).into(),
                Property::Rotation => nodes[target].rotation = curve.sample_rotation(time),
                Property::Scale => nodes[target].scale = std::array::from_fn(curve.sample(time)).into(),
                Property::MorphWeights => nodes[target].morph_weights = numbers(),
                Property::Value => drop(values.insert(target, numbers())),
            }
        }
        let mut posture = Self { placement, nodes, values, to_model: Vec::with_capacity(rest.len()) };
        for node in &posture.nodes {
            let local = Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
            posture.to_model.push(posture.to_model(node.parent.then(local)));
        }
        posture
    }

    pub fn to_model(&self, anchor: Anchor) -> Affine3A {
        anchor.node.map_or(anchor.offset, |node| self.to_model[node] * anchor.offset)
    }

    pub fn to_world(&self, anchor: Anchor) -> Affine3A {
        self.placement * self.to_model(anchor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(interpolation: Interpolation, width: usize, values: &[f32]) -> Curve {
        Curve { interpolation, times: vec![1.0, 3.0], width, values: values.to_vec() }
    }

    #[test]
    fn curves_interpolate_between_keyframes_and_hold_beyond_them() {
        let at = |curve: Curve| [0.0, 1.0, 1.5, 3.0, 9.0].map(|time| curve.sample(time)(0));
        assert_eq!(at(curve(Interpolation::Step, 1, &[2.0, 6.0])), [2.0, 2.0, 2.0, 6.0, 6.0]);
        assert_eq!(at(curve(Interpolation::Linear, 1, &[2.0, 6.0])), [2.0, 2.0, 3.0, 6.0, 6.0]);
        // A spline with the values and slopes of t^3 is t^3.
        let cubic = curve(Interpolation::CubicSpline, 1, &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]);
        assert_eq!(at(cubic), [1.0, 1.0, 3.375, 27.0, 27.0]);
    }

    #[test]
    fn rotations_turn_evenly_the_short_way_round() {
        let keys = [Quat::IDENTITY.to_array(), (-Quat::from_rotation_y(2.0)).to_array()];
        let turned = curve(Interpolation::Linear, 4, keys.as_flattened()).sample_rotation(1.5);
        assert!((turned * Vec3::X).abs_diff_eq(Quat::from_rotation_y(0.5) * Vec3::X, 1e-5));
    }
}
