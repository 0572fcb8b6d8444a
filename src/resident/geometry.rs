//! Meshes on the GPU.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Weak};

use rayon::prelude::*;

use super::invalid;
use super::materials::bits;
use super::mirror::{Change, Mirror};
use super::posed::Rig;
use super::vertex::{self, RasterIndices};
use crate::error::Result;
use crate::gpu::shared::{INSTANCE_COLORS, INSTANCE_NORMALS, INSTANCE_TANGENTS, Vertex};
use crate::gpu::{Access, Buffer, Commands, Gpu, Tracker, Triangles};
use crate::graph::Graph;
use crate::scene::{Bounds, Handle, Mesh, Store};
use crate::trace::{MeshGeometry, MeshPlan, MeshStructure};

/// Triangles planned at once, which bounds the memory that a load takes.
const BATCH_TRIANGLES: usize = 2_000_000;

/// The part of a mesh that stays as it is while the mesh deforms. Meshes that differ only in their shape share one.
pub struct Topology {
    pub triangles: Buffer,
    pub attributes: Option<Buffer>,
    pub raster_indices: Buffer,
    pub raster_vertices: Buffer,
    pub triangle_count: u32,
    pub vertex_count: u32,
    /// `INSTANCE_` bits.
    pub flags: u32,
    fingerprint: u64,
}

impl Topology {
    fn new(
        commands: &mut Commands,
        mesh: &Mesh,
        raster: &RasterIndices,
        fingerprint: u64,
        memory: &Tracker,
    ) -> Result<Self> {
        let (name, attributes) = (&mesh.name, vertex::attributes(mesh));
        Ok(Self {
            triangles: commands.addressed_buffer_with(name, &mesh.triangles, memory)?,
            attributes: (!attributes.is_empty())
                .then(|| commands.addressed_buffer_with(name, &attributes, memory))
                .transpose()?,
            raster_indices: commands.buffer_with(name, &raster.indices)?,
            raster_vertices: commands.addressed_buffer_with(name, &raster.vertices, memory)?,
            triangle_count: mesh.triangles.len() as u32,
            vertex_count: mesh.positions.len() as u32,
            flags: bits([
                (!mesh.normals.is_empty(), INSTANCE_NORMALS),
                (!mesh.tangents.is_empty(), INSTANCE_TANGENTS),
                (!mesh.colors.is_empty(), INSTANCE_COLORS),
            ]),
            fingerprint,
        })
    }
}

/// Vertices in one position, and the structure that rays find them by.
pub struct Shape {
    pub vertices: Arc<Buffer>,
    /// Where they were before they last moved; the next move is written here.
    spare: Option<Arc<Buffer>>,
    pub bounds: Bounds,
    pub structure: MeshStructure,
}

impl Shape {
    /// One that is ready once it has been moved.
    pub fn deformable(commands: &mut Commands, mesh: &Mesh, vertices: Arc<Buffer>, memory: &Tracker) -> Result<Self> {
        let structure = MeshStructure::deformable(commands, MeshPlan::new(commands.gpu(), mesh), memory)?;
        let spare = Some(Arc::new(Buffer::array::<Vertex>(commands.gpu(), "moved vertices", mesh.positions.len())?));
        Ok(Self { vertices, spare, bounds: Bounds::EMPTY, structure })
    }

    /// Has `write` fill the spare vertices of a deformable shape, then makes them current.
    pub fn move_to(
        &mut self,
        graph: &mut Graph,
        topology: &Topology,
        bounds: Bounds,
        memory: &Tracker,
        write: impl FnOnce(&mut Graph, &Buffer) -> Result<()>,
    ) -> Result<()> {
        let spare = self.spare.as_mut().expect("only deformable shapes move");
        write(graph, spare)?;
        std::mem::swap(&mut self.vertices, spare);
        self.bounds = bounds;
        self.structure.refit(graph, &geometry(topology, &self.vertices, bounds, memory))
    }
}

fn geometry<'a>(topology: &Topology, vertices: &Buffer, bounds: Bounds, memory: &'a Tracker) -> MeshGeometry<'a> {
    let triangles = Triangles {
        vertices: vertices.address(),
        vertex_stride: size_of::<Vertex>() as u64,
        vertex_count: topology.vertex_count,
        indices: topology.triangles.address(),
        triangle_count: topology.triangle_count,
    };
    MeshGeometry { triangles, bounds, memory }
}

pub struct ResidentMesh {
    pub topology: Arc<Topology>,
    pub shape: Shape,
    pub rig: Option<Rig>,
}

/// The work on a mesh that needs no GPU.
struct Prepared {
    vertices: Vec<Vertex>,
    bounds: Bounds,
    fingerprint: u64,
    /// Absent if only its vertices have moved.
    rest: Option<(RasterIndices, MeshPlan)>,
}

/// Tells a mesh that has deformed from one that is another mesh.
fn fingerprint(mesh: &Mesh) -> u64 {
    let bytes: [&[u8]; 4] = [
        bytemuck::cast_slice(&mesh.triangles),
        bytemuck::cast_slice(&mesh.uvs[0]),
        bytemuck::cast_slice(&mesh.uvs[1]),
        bytemuck::cast_slice(&mesh.colors),
    ];
    BuildHasherDefault::<DefaultHasher>::new().hash_one((
        bytes,
        mesh.positions.len(),
        mesh.normals.len(),
        mesh.tangents.len(),
    ))
}

/// A mesh with no triangles has no copy.
#[derive(Default)]
pub struct Meshes {
    meshes: Mirror<Option<ResidentMesh>>,
    /// By fingerprint.
    topologies: HashMap<u64, Weak<Topology>>,
    awaits_compaction: bool,
}

impl Meshes {
    pub fn update(&mut self, graph: &mut Graph, store: &Store<Mesh>, memory: &Tracker) -> Result<()> {
        if self.meshes.is_current(store) {
            return Ok(());
        }
        self.meshes.prune(store);
        let changes = self.meshes.changes(store, |_, _| false);
        let mut waiting = &changes[..];
        while !waiting.is_empty() {
            let count =
                waiting.iter().scan(0, |sum, change| Some(std::mem::replace(sum, *sum + change.item.triangles.len())));
            let batch;
            (batch, waiting) = waiting.split_at(count.take_while(|&before| before < BATCH_TRIANGLES).count());
            let gpu = graph.gpu();
            let prepared: Vec<_> = batch.par_iter().map(|change| self.prepare(gpu, change)).collect::<Result<_>>()?;
            for (change, prepared) in batch.iter().zip(prepared) {
                let earlier = self.meshes.take(change).flatten();
                let mesh =
                    prepared.map(|prepared| self.upload(graph, change.item, prepared, earlier, memory)).transpose()?;
                self.meshes.put(change, mesh);
                graph.commands.limit_staging()?;
            }
        }
        self.topologies.retain(|_, topology| topology.strong_count() > 0);
        self.meshes.finish(store);
        Ok(())
    }

    fn prepare(&self, gpu: &Gpu, change: &Change<Mesh>) -> Result<Option<Prepared>> {
        let mesh = change.item;
        mesh.check().map_err(|cause| invalid(change.handle, &mesh.name, cause))?;
        let fingerprint = fingerprint(mesh);
        let has_deformed = self
            .get(change.handle)
            .and_then(|(earlier, _)| earlier)
            .is_some_and(|earlier| earlier.topology.fingerprint == fingerprint);
        Ok((!mesh.triangles.is_empty()).then(|| Prepared {
            vertices: vertex::vertices(mesh),
            bounds: Bounds::around(mesh.positions.iter().copied()),
            fingerprint,
            rest: (!has_deformed).then(|| (RasterIndices::new(mesh), MeshPlan::new(gpu, mesh))),
        }))
    }

    fn upload(
        &mut self,
        graph: &mut Graph,
        mesh: &Mesh,
        prepared: Prepared,
        earlier: Option<ResidentMesh>,
        memory: &Tracker,
    ) -> Result<ResidentMesh> {
        let Prepared { vertices, bounds, fingerprint, rest } = prepared;
        let commands = &mut graph.commands;
        let rig = Rig::new(commands, mesh, memory)?;
        let Some((raster, plan)) = rest else {
            let ResidentMesh { topology, mut shape, .. } = earlier.expect("only an earlier mesh can deform");
            if shape.spare.is_none() {
                shape = Shape::deformable(commands, mesh, shape.vertices, memory)?;
            }
            shape.move_to(graph, &topology, bounds, memory, |graph, buffer| {
                graph.commands.use_memory(memory, Access::COPY_TO);
                graph.commands.upload(buffer, 0, &vertices)
            })?;
            return Ok(ResidentMesh { topology, shape, rig });
        };

        let topology = match self.topologies.get(&fingerprint).and_then(Weak::upgrade) {
            Some(shared) => shared,
            None => Arc::new(Topology::new(commands, mesh, &raster, fingerprint, memory)?),
        };
        self.topologies.insert(fingerprint, Arc::downgrade(&topology));
        let vertices = Arc::new(commands.addressed_buffer_with(&mesh.name, &vertices, memory)?);
        let structure = MeshStructure::fixed(commands, plan, &geometry(&topology, &vertices, bounds, memory))?;
        self.awaits_compaction |= structure.awaits_compaction();
        Ok(ResidentMesh { topology, shape: Shape { vertices, spare: None, bounds, structure }, rig })
    }

    /// Returns whether any structure has moved.
    pub fn compact(&mut self, commands: &mut Commands) -> Result<bool> {
        let mut has_moved = false;
        if std::mem::take(&mut self.awaits_compaction) {
            for mesh in self.meshes.iter_mut().flatten() {
                has_moved |= mesh.shape.structure.compact(commands)?;
                self.awaits_compaction |= mesh.shape.structure.awaits_compaction();
            }
        }
        Ok(has_moved)
    }

    /// A mesh's copy, and the revision that it was made from.
    pub fn get(&self, handle: Handle<Mesh>) -> Option<(Option<&ResidentMesh>, u64)> {
        self.meshes.get(handle).map(|(mesh, revision)| (mesh.as_ref(), revision))
    }

    pub fn revision(&self) -> u64 {
        self.meshes.revision()
    }
}
