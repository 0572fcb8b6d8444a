//! Turns a glTF animation into an [`Animation`].

use super::accessor::Elements;
use super::hierarchy::Hierarchy;
use super::schema::{AnimationSampler, Whole};
use super::source::Source;
use crate::scene::Animation;
use crate::scene::animation::{Channel, Curve, Interpolation, Property};
use crate::scene::load_error::{Result, ensure};

/// Channels that move something other than a node belong to extensions, which have had their warning.
pub fn decode(source: &Source, hierarchy: &Hierarchy, index: Whole) -> Result<Animation> {
    let animations = &source.document.animations;
    animations.with(index, |animation| {
        let mut channels = Vec::new();
        for channel in animation.channels.iter() {
            let Some(node) = channel.target.node.and_then(|node| hierarchy.animated[node.0]) else { continue };
            let (property, width) = match channel.target.path.as_str() {
                "translation" => (Property::Translation, Some(3)),
                "rotation" => (Property::Rotation, Some(4)),
                "scale" => (Property::Scale, Some(3)),
                "weights" => (Property::MorphWeights, None),
                _ => continue,
            };
            let curve = animation.samplers.with(channel.sampler, |sampler| curve(source, sampler, width))?;
            channels.push(Channel { node, property, curve });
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
