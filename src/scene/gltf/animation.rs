//! Turns a glTF animation into an [`Animation`].

use super::accessor::Elements;
use super::hierarchy::Hierarchy;
use super::pointer::{Pointers, split_index};
use super::schema::{AnimationSampler, Pointer, Target, Whole};
use super::source::Source;
use crate::scene::Animation;
use crate::scene::animation::{Channel, Curve, Interpolation, Property};
use crate::scene::load_error::{Result, ensure};

impl Target {
    /// The node that it moves, and how.
    pub fn on_node(&self) -> Option<(Whole, Property)> {
        let (node, path) = match &self.extensions.pointer {
            Some(Pointer { pointer }) => split_index(pointer.strip_prefix("/nodes/")?)?,
            None => (self.node?, self.path.as_str()),
        };
        let property = match path.trim_start_matches('/') {
            "translation" => Property::Translation,
            "rotation" => Property::Rotation,
            "scale" => Property::Scale,
            "weights" => Property::MorphWeights,
            _ => return None,
        };
        Some((node, property))
    }
}

/// Channels of other extensions are left out, and have had their warning.
pub fn decode(
    source: &Source,
    hierarchy: &Hierarchy,
    pointers: &mut Pointers,
    index: Whole,
    warnings: &mut Vec<String>,
) -> Result<Animation> {
    let animations = &source.document.animations;
    animations.with(index, |animation| {
        let mut channels = Vec::new();
        for channel in animation.channels.iter() {
            let curve = |width| animation.samplers.with(channel.sampler, |sampler| curve(source, sampler, width));
            if let Some((node, property)) = channel.target.on_node() {
                let curve = curve(property.width())?;
                channels.extend(hierarchy.animated[node.0].map(|target| Channel { target, property, curve }));
            } else if let Some(Pointer { pointer }) = &channel.target.extensions.pointer {
                let curve = curve(None)?;
                match pointers.register(source.document, pointer, curve.width)? {
                    Some(target) => channels.push(Channel { target, property: Property::Value, curve }),
                    None => warnings.push(format!("{}: {pointer:?} is not animated", animations.label(index))),
                }
            }
        }
        let duration = channels.iter().filter_map(|channel| channel.curve.times.last().copied()).fold(0.0, f32::max);
        Ok(Animation { name: animations.name(index), duration, channels })
    })
}

fn curve(source: &Source, sampler: &AnimationSampler, width: Option<usize>) -> Result<Curve> {
    let times = Elements::new(source, sampler.input)?.floats();
    let values = Elements::new(source, sampler.output)?.floats();
    ensure!(!times.is_empty(), "it has no keyframes");
    ensure!(times.iter().chain(&values).all(|number| number.is_finite()), "a keyframe is not finite");
    ensure!(times.is_sorted(), "its keyframes are out of order");
    let entries = times.len() * if sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    let width = width.unwrap_or(values.len() / entries);
    ensure!(values.len() == entries * width, "it has {} numbers for {} keyframes", values.len(), times.len());
    Ok(Curve { interpolation: sampler.interpolation, times, width, values })
}
