//! The table of instances, with where each one was on the last frame.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::geometry::{Meshes, Topology};
use super::invalid;
use super::materials::{Materials, bits};
use super::mirror::{Change, Mirror, Table};
use super::posed::Posed;
use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{Buffer, Commands, Tracker};
use crate::graph::Graph;
use crate::scene::{Bounds, Handle, Instance, Material, Mesh, Scene};
use crate::trace::{TracedInstance, rows};

/// How far a deforming mesh is taken to move on each frame, over its size. Only the light grid cares.
const DEFORMING_SHARE: f32 = 0.01;

/// An instance that has triangles and is not flattened to nothing.
pub struct PlacedInstance {
    pub topology: Arc<Topology>,
    pub transform: Affine3A,
    /// In the world.
    pub bounds: Bounds,
    pub group: &'static str,
    /// Its material's `MATERIAL_` bits, and `MATERIAL_BLENDED` if its own opacity is below 1.
    pub material_flags: u32,
    pub mesh: Handle<Mesh>,
    pub(super) material: Handle<Material>,
    /// Boxed, since every frame walks all the instances and few have one.
    pub(super) posed: Option<Box<Posed>>,
    casts_shadow: bool,
    /// Now and on the last frame, held so that the table's addresses stay valid.
    vertices: [Arc<Buffer>; 2],
}

impl PlacedInstance {
    pub fn is_mirrored(&self) -> bool {
        self.transform.matrix3.determinant() < 0.0
    }

    /// Whether the eye or a ray may pass some of its triangles.
    pub fn may_be_passed(&self) -> bool {
        self.material_flags & (MATERIAL_MASKED | MATERIAL_BLENDED | MATERIAL_TRANSMITS) != 0
    }
}

struct ResidentInstance {
    placed: Option<PlacedInstance>,
    /// Its mesh's revision and its material's flags.
    made_from: (u64, u32),
}

/// Something that blocks light and has moved since the last frame.
pub struct Mover {
    pub bounds: Bounds,
    pub movement: f32,
}

pub struct Instances {
    instances: Mirror<ResidentInstance>,
    table: Table<InstanceData>,
    /// The revisions of the meshes and the materials that the table refers to.
    referred: (u64, u64),
    /// The slots that show a motion.
    moved: Vec<usize>,
    movers: Vec<Mover>,
    has_changed: bool,
    bounds: Bounds,
    features: u32,
}

impl Instances {
    pub fn new(commands: &Commands) -> Result<Self> {
        let (instances, referred, moved, movers, has_changed, features) = Default::default();
        let table = Table::new(commands, "instances", 4096)?;
        Ok(Self { instances, table, referred, moved, movers, has_changed, bounds: Bounds::EMPTY, features })
    }

    pub fn update(
        &mut self,
        graph: &mut Graph,
        scene: &Scene,
        meshes: &Meshes,
        materials: &Materials,
        memory: &Tracker,
    ) -> Result<()> {
        self.movers.clear();
        for slot in self.moved.drain(..) {
            let row = self.table.get(slot);
            self.table.set(slot, InstanceData { flags: row.flags & !INSTANCE_MOVED, ..row });
        }
        let referred = (meshes.revision(), materials.revision());
        if self.instances.is_current(&scene.instances) && self.referred == referred {
            return Ok(());
        }
        for (slot, removed) in self.instances.prune(&scene.instances) {
            self.has_changed |= self.table.set(slot, InstanceData::default());
            self.note_motion(removed.placed.as_ref(), None);
        }
        let sources = |instance: &Instance| Some((meshes.get(instance.mesh)?.1, materials.flags(instance.material)?));
        let is_outdated = |instance: &Instance, copy: &ResidentInstance| {
            self.referred != referred && sources(instance) != Some(copy.made_from)
        };
        for change in self.instances.changes(&scene.instances, is_outdated) {
            let refuse = |cause: &str| invalid(change.handle, "", cause);
            change.item.check().map_err(|cause| refuse(&cause))?;
            let made_from = sources(change.item)
                .ok_or_else(|| refuse("its mesh or material was removed, or belongs to another scene"))?;
            let placed = self.place(graph, &change, scene, meshes, made_from.1, memory)?;
            self.instances.put(&change, ResidentInstance { placed, made_from });
        }
        self.instances.finish(&scene.instances);
        self.referred = referred;
        self.bounds = self.iter().map(|(_, placed)| placed.bounds).fold(Bounds::EMPTY, Bounds::union);
        let is_any_blended = self.iter().any(|(_, placed)| placed.material_flags & MATERIAL_BLENDED != 0);
        self.features = bits([(is_any_blended, FEATURE_CUTOUTS | FEATURE_TRANSLUCENCY | FEATURE_SEE_THROUGH)]);
        Ok(())
    }

    fn place(
        &mut self,
        graph: &mut Graph,
        change: &Change<Instance>,
        scene: &Scene,
        meshes: &Meshes,
        material_flags: u32,
        memory: &Tracker,
    ) -> Result<Option<PlacedInstance>> {
        let (instance, slot) = (change.item, change.handle.slot());
        let mut earlier = self.instances.take(change).and_then(|earlier| earlier.placed);
        let transform = invertible(instance.transform).filter(|_| instance.opacity > 0.0);
        let (Some((Some(mesh), revision)), Ok(source), Some(transform)) =
            (meshes.get(instance.mesh), scene.meshes.get(instance.mesh), transform)
        else {
            self.has_changed |= self.table.set(slot, InstanceData::default());
            self.note_motion(earlier.as_ref(), None);
            return Ok(None);
        };

        let mut posed = None;
        if let Some((pose, rig)) = instance.pose.as_ref().zip(mesh.rig.as_ref()) {
            rig.check(mesh.shape.bounds, pose).map_err(|cause| invalid(change.handle, &source.name, cause))?;
            let kept = earlier
                .as_mut()
                .and_then(|earlier| earlier.posed.take())
                .filter(|kept| Arc::ptr_eq(&kept.topology, &mesh.topology));
            let kept =
                kept.map_or_else(|| Posed::new(&mut graph.commands, source, &mesh.topology, memory).map(Box::new), Ok)?;
            posed.insert(kept).set(graph, (mesh, revision), rig, pose, memory)?;
        }
        let shape = posed.as_ref().map_or(&mesh.shape, |posed| &posed.shape);
        let bounds = shape.bounds.transformed(&transform);
        bounds.check("its place in the world").map_err(|cause| invalid(change.handle, &source.name, cause))?;
        let alike = earlier.as_ref().filter(|earlier| earlier.topology.vertex_count == mesh.topology.vertex_count);
        let placed = PlacedInstance {
            topology: mesh.topology.clone(),
            transform,
            bounds,
            group: instance.group,
            material_flags: material_flags | bits([(instance.opacity < 1.0, MATERIAL_BLENDED)]),
            mesh: instance.mesh,
            material: instance.material,
            casts_shadow: instance.casts_shadow,
            vertices: [&shape.vertices, alike.map_or(&shape.vertices, |alike| &alike.vertices[0])].map(Arc::clone),
            posed,
        };

        let old_row = self.table.get(slot);
        let row =
            InstanceData { emitting_area: old_row.emitting_area, ..describe(instance, &placed, earlier.as_ref()) };
        let seen =
            |row: InstanceData| InstanceData { previous_vertices: 0, previous_to_world: Default::default(), ..row };
        let is_traced_alike = earlier.as_ref().is_some_and(|earlier| {
            (earlier.casts_shadow, earlier.material_flags) == (placed.casts_shadow, placed.material_flags)
        });
        self.has_changed = self.has_changed || seen(row) != seen(old_row) || !is_traced_alike;
        self.table.set(slot, row);
        self.moved.extend((row.flags & INSTANCE_MOVED != 0).then_some(slot));
        self.note_motion(earlier.as_ref(), Some(&placed));
        Ok(Some(placed))
    }

    fn note_motion(&mut self, before: Option<&PlacedInstance>, after: Option<&PlacedInstance>) {
        let [before, after] = [before, after].map(|placed| placed.filter(|placed| placed.casts_shadow));
        let Some(bounds) = after.or(before).map(|placed| placed.bounds) else { return };
        let size = bounds.size().length();
        let movement = before.zip(after).map_or(size, |(before, after)| {
            let step = before.transform * after.transform.inverse();
            let moved = [bounds.min, bounds.max].map(|corner| step.transform_point3(corner).distance(corner));
            let deformed =
                if Arc::ptr_eq(&after.vertices[0], &after.vertices[1]) { 0.0 } else { DEFORMING_SHARE * size };
            deformed + if before.transform == after.transform { 0.0 } else { 0.5 * (moved[0] + moved[1]) }
        });
        self.movers.extend((movement > 0.0).then_some(Mover { bounds, movement }));
    }

    pub fn set_emitting_area(&mut self, slot: u32, emitting_area: f32) {
        self.table.set(slot as usize, InstanceData { emitting_area, ..self.table.get(slot as usize) });
    }

    /// Returns whether any instance has changed since the last upload.
    pub fn upload(&mut self, commands: &mut Commands) -> Result<bool> {
        self.table.upload(commands)?;
        Ok(std::mem::take(&mut self.has_changed))
    }

    pub fn traced<'a>(&'a self, meshes: &'a Meshes) -> Vec<TracedInstance<'a>> {
        let describe = |(index, placed): (u32, &'a PlacedInstance)| {
            let shape =
                placed.posed.as_ref().map(|posed| &posed.shape).or_else(|| Some(&meshes.get(placed.mesh)?.0?.shape))?;
            let mask = match placed.material_flags & (MATERIAL_BLENDED | MATERIAL_TRANSMITS) {
                _ if !placed.casts_shadow => MASK_NOT_CASTING,
                0 => MASK_OPAQUE,
                _ => MASK_TRANSLUCENT,
            };
            let PlacedInstance { transform, bounds, .. } = *placed;
            Some(TracedInstance {
                structure: &shape.structure,
                transform,
                bounds,
                index,
                mask,
                is_opaque: !placed.may_be_passed(),
                is_two_sided: placed.material_flags & (MATERIAL_DOUBLE_SIDED | MATERIAL_SOLID) != 0,
            })
        };
        self.iter().filter_map(describe).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &PlacedInstance)> {
        self.instances.iter().filter_map(|(slot, instance)| Some((slot, instance.placed.as_ref()?)))
    }

    /// Differs whenever an instance, a mesh or a material may.
    pub fn revisions(&self) -> [u64; 3] {
        [self.instances.revision(), self.referred.0, self.referred.1]
    }

    pub fn movers(&self) -> &[Mover] {
        &self.movers
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn features(&self) -> u32 {
        self.features
    }

    pub fn buffer(&self) -> &Buffer {
        self.table.buffer()
    }
}

/// Rays need the inverse. A transform that flattens one axis, which is a way to make a decal, gets a sliver of it back.
fn invertible(mut transform: Affine3A) -> Option<Affine3A> {
    for axis in 0..3 {
        let across = transform.matrix3.col((axis + 1) % 3).cross(transform.matrix3.col((axis + 2) % 3));
        if transform.matrix3.col(axis) == glam::Vec3A::ZERO {
            *transform.matrix3.col_mut(axis) = across.normalize_or_zero() * across.length().sqrt() * 1e-4;
        }
    }
    (transform.matrix3.determinant().is_normal() && transform.inverse().is_finite()).then_some(transform)
}

fn describe(instance: &Instance, placed: &PlacedInstance, earlier: Option<&PlacedInstance>) -> InstanceData {
    let topology = &placed.topology;
    let previous_transform = earlier.map_or(placed.transform, |earlier| earlier.transform);
    let [vertices, previous_vertices] = placed.vertices.each_ref().map(|buffer| buffer.address());
    InstanceData {
        vertices,
        previous_vertices,
        attributes: topology.attributes.as_ref().map_or(0, Buffer::address),
        triangles: topology.triangles.address(),
        raster_vertices: topology.raster_vertices.address(),
        to_world: rows(&placed.transform),
        previous_to_world: rows(&previous_transform),
        tint: instance.tint,
        opacity: instance.opacity,
        glow: instance.glow,
        material: instance.material.slot() as u32,
        triangle_count: topology.triangle_count,
        flags: topology.flags
            | bits([
                (placed.is_mirrored(), INSTANCE_MIRRORED),
                (previous_transform != placed.transform || previous_vertices != vertices, INSTANCE_MOVED),
                ((instance.tint, instance.opacity, instance.glow) != (Vec3::ONE, 1.0, Vec3::ZERO), INSTANCE_TINTED),
            ]),
        ..InstanceData::default()
    }
}
