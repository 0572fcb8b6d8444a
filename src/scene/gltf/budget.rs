//! Adds up what a document promises, so that one past a limit is refused before anything is decoded.

use super::schema::{Attributes, Document, Node, Primitive, Whole};
use crate::scene::limits;
use crate::scene::load_error::{Result, limit};

pub fn check(document: &Document, shown: &[Whole], primitives: &[&Primitive]) -> Result<()> {
    let mut tally = Tally { document, triangles: 0, instances: 0, lights: 0, floats: 0 };
    primitives.iter().try_for_each(|primitive| tally.add_primitive(primitive))?;
    shown.iter().try_for_each(|&node| document.nodes.with(node, |node| tally.add_node(node)))?;
    for animation in document.animations.iter() {
        for sampler in animation.channels.iter().filter_map(|channel| animation.samplers.get(channel.sampler.0)) {
            [sampler.input, sampler.output].into_iter().for_each(|accessor| tally.add_accessor(accessor, usize::MAX));
        }
    }
    let matrices = document.skins.iter().filter_map(|skin| skin.inverse_bind_matrices);
    matrices.for_each(|accessor| tally.add_accessor(accessor, usize::MAX));
    for view in document.buffer_views.iter().filter_map(|view| view.extensions.meshopt.as_ref()) {
        tally.add_floats(view.count.0, view.byte_stride.0 / 4);
    }
    let buffers = document.buffers.iter().filter(|buffer| buffer.uri.is_some());
    buffers.for_each(|buffer| tally.add_floats(buffer.byte_length.0 / 4, 1));

    limit(tally.triangles, limits::TRIANGLES, "triangles")?;
    limit(tally.instances, limits::INSTANCES, "instances")?;
    limit(tally.lights, limits::LIGHTS, "lights")?;
    limit(tally.floats.saturating_mul(4), limits::DECODED_BYTES, "bytes of geometry and animation")
}

/// An accessor that does not exist counts for nothing here; the decoder names it.
struct Tally<'a> {
    document: &'a Document,
    triangles: u64,
    instances: u64,
    lights: u64,
    floats: u64,
}

impl Tally<'_> {
    fn add_floats(&mut self, count: usize, each: usize) {
        self.floats = self.floats.saturating_add((count as u64).saturating_mul(each as u64));
    }

    /// At most `used` of its elements are kept, though a sparse accessor is first expanded in full.
    fn add_accessor(&mut self, index: Whole, used: usize) {
        if let Ok(accessor) = self.document.accessors.at(index) {
            let count = if accessor.sparse.is_some() { accessor.count.0 } else { accessor.count.0.min(used) };
            self.add_floats(count, accessor.shape as usize);
        }
    }

    fn add_attributes(&mut self, attributes: &Attributes, used: usize) {
        attributes.values().for_each(|&accessor| self.add_accessor(accessor, used));
    }

    fn add_primitive(&mut self, primitive: &Primitive) -> Result<()> {
        let (_, corners) = primitive.counts(self.document)?;
        self.triangles += primitive.triangle_count(corners) as u64;
        self.add_floats(primitive.triangle_count(corners), 3);
        primitive.targets.iter().chain([&primitive.attributes]).for_each(|set| self.add_attributes(set, corners));
        Ok(())
    }

    fn add_node(&mut self, node: &Node) -> Result<()> {
        self.lights += u64::from(node.extensions.punctual.is_some());
        let Some(mesh) = node.mesh else { return Ok(()) };
        let mesh = self.document.meshes.at(mesh)?;
        let mut copies = 1;
        for &accessor in node.extensions.instancing.iter().flat_map(|instancing| instancing.attributes.values()) {
            copies = copies.max(self.document.accessors.at(accessor)?.count.0);
        }
        let instances = copies * mesh.primitives.len().max(1);
        self.instances = self.instances.saturating_add(instances as u64);
        let joints = node.skin.map_or(Ok(0), |skin| self.document.skins.at(skin).map(|skin| skin.joints.len()))?;
        self.add_floats(instances, 16 * joints + node.weights.as_ref().unwrap_or(&mesh.weights).len());
        Ok(())
    }
}
