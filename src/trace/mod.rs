//! Two tracers behind one interface: ray-tracing pipelines, and a two-level hierarchy walked in compute.

mod bvh;
mod hierarchy;
mod pipeline;

use glam::{Affine3A, Mat4, Vec4};

use crate::error::Result;
use crate::gpu::shared::FEATURE_RAYS;
use crate::gpu::{Commands, Gpu, Tracker, Triangles};
use crate::graph::{Bundle, Graph, Pass};
use crate::scene::{Bounds, Mesh};

/// The rows of a transform, as shaders and acceleration structures take it.
pub fn rows(transform: &Affine3A) -> [[f32; 4]; 3] {
    let matrix = Mat4::from(*transform);
    [0, 1, 2].map(|row| Vec4::to_array(&matrix.row(row)))
}

/// The part of a mesh's build that needs no GPU, so that many may run in parallel.
pub struct MeshPlan(Option<bvh::MeshPlan>);

impl MeshPlan {
    pub fn new(gpu: &Gpu, mesh: &Mesh) -> Self {
        Self((!gpu.traces_rays()).then(|| bvh::MeshPlan::new(mesh)))
    }
}

/// One mesh's bottom level.
pub enum MeshStructure {
    Pipeline(pipeline::MeshStructure),
    Bvh(bvh::MeshStructure),
}

/// A mesh's triangles on the GPU.
pub struct MeshGeometry<'a> {
    pub triangles: Triangles,
    pub bounds: Bounds,
    /// Stands for the memory that `triangles` points at.
    pub memory: &'a Tracker,
}

impl MeshStructure {
    /// Builds it for vertices that never move, and are those of the plan.
    pub fn fixed(commands: &mut Commands, plan: MeshPlan, geometry: &MeshGeometry) -> Result<Self> {
        Ok(match plan.0 {
            Some(plan) => Self::Bvh(bvh::MeshStructure::new(commands, &plan, geometry.memory)?),
            None => Self::Pipeline(pipeline::MeshStructure::fixed(commands, geometry)?),
        })
    }

    /// Makes one for vertices that move. It is ready once it has been refitted.
    pub fn deformable(commands: &mut Commands, plan: MeshPlan, memory: &Tracker) -> Result<Self> {
        Ok(match plan.0 {
            Some(plan) => Self::Bvh(bvh::MeshStructure::new(commands, &plan, memory)?),
            None => Self::Pipeline(pipeline::MeshStructure::default()),
        })
    }

    /// Follows the vertices to where they are now.
    pub fn refit(&mut self, graph: &mut Graph, geometry: &MeshGeometry) -> Result<()> {
        match self {
            Self::Pipeline(structure) => structure.refit(&mut graph.commands, geometry),
            Self::Bvh(structure) => structure.refit(graph, geometry),
        }
    }

    pub fn awaits_compaction(&self) -> bool {
        matches!(self, Self::Pipeline(structure) if structure.awaits_compaction())
    }

    /// Returns whether it has moved to less memory, after which the top level must be built again.
    pub fn compact(&mut self, commands: &mut Commands) -> Result<bool> {
        match self {
            Self::Pipeline(structure) => structure.compact(commands),
            Self::Bvh(_) => Ok(false),
        }
    }
}

/// An instance as rays meet it.
pub struct TracedInstance<'a> {
    pub structure: &'a MeshStructure,
    /// It must be invertible.
    pub transform: Affine3A,
    /// In the world.
    pub bounds: Bounds,
    /// What a hit reports.
    pub index: u32,
    /// One of the `MASK_` bits.
    pub mask: u32,
    /// False if a ray may pass through some of its triangles.
    pub is_opaque: bool,
    /// Whether even a line of sight meets its back faces.
    pub is_two_sided: bool,
}

/// The top level.
pub struct Tracer {
    /// Also what a tracing pass binds when it runs in compute with no rays.
    bvh: bvh::TopLevel,
    pipeline: Option<pipeline::TopLevel>,
}

impl Tracer {
    pub fn new(commands: &mut Commands) -> Result<Self> {
        let pipeline = commands.gpu().traces_rays().then(|| pipeline::TopLevel::new(commands)).transpose()?;
        Ok(Self { bvh: bvh::TopLevel::new(commands)?, pipeline })
    }

    pub fn build(&mut self, commands: &mut Commands, instances: &[TracedInstance], memory: &Tracker) -> Result<()> {
        match &mut self.pipeline {
            Some(top_level) => top_level.build(commands, instances),
            None => self.bvh.build(commands, instances, memory),
        }
    }
}

impl Bundle for Tracer {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        match self.pipeline.as_ref().and_then(pipeline::TopLevel::structure) {
            Some(structure) if pass.has_feature(FEATURE_RAYS) => pass.read("top_level", structure),
            _ => pass.read("top_level", self.bvh.root()),
        }
    }
}
