//! The compute tracer's meshes and top level on the GPU.

use glam::{UVec2, Vec3};
use obvhs::BvhBuildParams;

use super::hierarchy::{Grid, Hierarchy};
use super::{MeshGeometry, TracedInstance, rows};
use crate::error::Result;
use crate::gpu::shared::{
    BVH_NEEDS_ANY_HIT, BVH_ONE_SIDED, BvhInstance, BvhNode, BvhRoot, BvhTriangle, RefitConstants,
};
use crate::gpu::{Access, Buffer, Commands, Tracker, shaders};
use crate::graph::Graph;
use crate::scene::{Bounds, Mesh};

pub struct MeshPlan {
    hierarchy: Hierarchy,
    triangles: Vec<BvhTriangle>,
}

impl MeshPlan {
    pub fn new(mesh: &Mesh) -> Self {
        let corners = |triangle: &[u32; 3]| triangle.map(|index| mesh.positions[index as usize]);
        let boxes: Vec<_> = mesh.triangles.iter().map(|triangle| Bounds::around(corners(triangle))).collect();
        let params =
            BvhBuildParams { max_prims_per_leaf: 2, collapse_traversal_cost: 1.0, ..BvhBuildParams::fast_build() };
        let hierarchy = Hierarchy::new(&boxes, params);
        // The filler beside a lone triangle has no area.
        let describe = |&primitive: &u32| {
            let [origin, second, third] = mesh.triangles.get(primitive as usize).map_or([Vec3::ZERO; 3], corners);
            BvhTriangle { origin, edges: [second - origin, third - origin], primitive }
        };
        Self { triangles: hierarchy.order.iter().map(describe).collect(), hierarchy }
    }
}

pub struct MeshStructure {
    nodes: Buffer,
    triangles: Buffer,
    level_starts: Buffer,
    level_count: u32,
    grid: Grid,
}

fn root(nodes: &Buffer, items: &Buffer, grid: Grid) -> BvhRoot {
    BvhRoot { nodes: nodes.address(), items: items.address(), grid_origin: grid.origin, grid_step: grid.step }
}

impl MeshStructure {
    pub fn new(commands: &mut Commands, plan: &MeshPlan, memory: &Tracker) -> Result<Self> {
        let Hierarchy { grid, nodes, level_starts, .. } = &plan.hierarchy;
        Ok(Self {
            nodes: commands.addressed_buffer_with("mesh hierarchy", nodes, memory)?,
            triangles: commands.addressed_buffer_with("mesh hierarchy's triangles", &plan.triangles, memory)?,
            level_starts: commands.buffer_with("mesh hierarchy's levels", level_starts)?,
            level_count: level_starts.len() as u32 - 1,
            grid: *grid,
        })
    }

    pub fn refit(&mut self, graph: &mut Graph, geometry: &MeshGeometry) -> Result<()> {
        self.grid = Grid::over(geometry.bounds);
        graph
            .pass("refit", &shaders::REFIT)
            .read("level_starts", &self.level_starts)
            .write("nodes", &self.nodes)
            .write("triangles", &self.triangles)
            .write_by_address(geometry.memory)
            .constants(RefitConstants {
                vertices: geometry.triangles.vertices,
                indices: geometry.triangles.indices,
                grid_origin: self.grid.origin,
                grid_step: self.grid.step,
                level_count: self.level_count,
                vertex_stride: geometry.triangles.vertex_stride as u32,
            })
            .dispatch(UVec2::ONE)
    }
}

pub struct TopLevel {
    root: Buffer,
    nodes: Buffer,
    instances: Buffer,
}

impl TopLevel {
    const NODES: &str = "top-level hierarchy";
    const INSTANCES: &str = "top-level instances";

    pub fn new(commands: &mut Commands) -> Result<Self> {
        Ok(Self {
            root: commands.buffer_with("top-level root", &[BvhRoot::default()])?,
            nodes: Buffer::array::<BvhNode>(commands.gpu(), Self::NODES, 1024)?,
            instances: Buffer::array::<BvhInstance>(commands.gpu(), Self::INSTANCES, 1024)?,
        })
    }

    pub fn build(&mut self, commands: &mut Commands, instances: &[TracedInstance], memory: &Tracker) -> Result<()> {
        let mut boxes: Vec<_> = instances.iter().map(|instance| instance.bounds).collect();
        boxes.resize(boxes.len().max(1), Bounds::around([Vec3::ZERO]));
        let hierarchy =
            Hierarchy::new(&boxes, BvhBuildParams { max_prims_per_leaf: 1, ..BvhBuildParams::fast_build() });
        // A filler has an empty mask, so no ray enters it.
        let describe = |&item: &u32| match instances.get(item as usize) {
            Some(instance @ TracedInstance { structure: super::MeshStructure::Bvh(mesh), .. }) => BvhInstance {
                mesh: root(&mesh.nodes, &mesh.triangles, mesh.grid),
                to_mesh: rows(&instance.transform.inverse()),
                index: instance.index,
                mask: instance.mask
                    | if instance.is_opaque { 0 } else { BVH_NEEDS_ANY_HIT }
                    | if instance.is_two_sided { 0 } else { BVH_ONE_SIDED },
            },
            _ => BvhInstance::default(),
        };
        let ordered: Vec<_> = hierarchy.order.iter().map(describe).collect();
        commands.use_memory(memory, Access::COPY_TO);
        commands.upload_growing(&mut self.nodes, Self::NODES, &hierarchy.nodes)?;
        commands.upload_growing(&mut self.instances, Self::INSTANCES, &ordered)?;
        commands.upload(&self.root, 0, &[root(&self.nodes, &self.instances, hierarchy.grid)])
    }

    pub fn root(&self) -> &Buffer {
        &self.root
    }
}
