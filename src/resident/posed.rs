//! Skinning and morphing, in compute.

use std::sync::Arc;

use glam::{UVec2, UVec4, Vec3};

use super::geometry::{ResidentMesh, Shape, Topology};
use crate::error::Result;
use crate::gpu::shared::{DEFORM_ROW, DeformConstants, Influence, Joint, MorphOffset, MorphWeight, Vertex};
use crate::gpu::{Buffer, Commands, Tracker, shaders};
use crate::graph::Graph;
use crate::scene::{Bounds, Mesh, Pose};
use crate::trace::rows;

/// What a mesh needs to be posed.
pub struct Rig {
    influences: Option<Buffer>,
    morph_offsets: Buffer,
    /// Around the vertices that each joint moves.
    joint_bounds: Vec<Bounds>,
    /// Around each target's offsets.
    morph_bounds: Vec<Bounds>,
}

impl Rig {
    pub fn new(commands: &mut Commands, mesh: &Mesh, memory: &Tracker) -> Result<Option<Self>> {
        if mesh.joints.is_empty() && mesh.morph_targets.is_empty() {
            return Ok(None);
        }
        let mut joint_bounds = Vec::new();
        let mut influences = Vec::new();
        for ((joints, weights), &position) in mesh.joints.iter().zip(&mesh.joint_weights).zip(&mesh.positions) {
            // Weights that sum to 1 keep the vertex inside its joints' bounds. A joint with no weight may be any number.
            let weights = weights.max(glam::Vec4::ZERO);
            let weights = if weights.element_sum() > 0.0 { weights / weights.element_sum() } else { glam::Vec4::X };
            let joints =
                UVec4::from(std::array::from_fn(|slot| if weights[slot] > 0.0 { joints[slot].into() } else { 0 }));
            for (joint, _) in joints.to_array().into_iter().zip(weights.to_array()).filter(|(_, weight)| *weight > 0.0)
            {
                joint_bounds.resize(joint_bounds.len().max(joint as usize + 1), Bounds::EMPTY);
                joint_bounds[joint as usize] = joint_bounds[joint as usize].union(Bounds::around([position]));
            }
            influences.push(Influence { joints, weights: weights.to_array() });
        }
        let offsets = mesh.morph_targets.iter().flat_map(|target| {
            (0..mesh.positions.len()).map(|vertex| {
                let [position, normal, tangent] = [&target.positions, &target.normals, &target.tangents]
                    .map(|list| list.get(vertex).copied().unwrap_or_default());
                MorphOffset { position, normal, tangent }
            })
        });
        Ok(Some(Self {
            influences: (!influences.is_empty())
                .then(|| commands.addressed_buffer_with(&mesh.name, &influences, memory))
                .transpose()?,
            morph_offsets: commands.addressed_buffer_with(&mesh.name, &offsets.collect::<Vec<_>>(), memory)?,
            joint_bounds,
            morph_bounds: mesh
                .morph_targets
                .iter()
                .map(|target| Bounds::around(target.positions.iter().copied().chain([Vec3::ZERO])))
                .collect(),
        }))
    }

    pub fn check(&self, rest: Bounds, pose: &Pose) -> Result<(), String> {
        match pose.joints.is_empty() || pose.joints.len() >= self.joint_bounds.len() {
            true => self.bounds(rest, pose).check("its pose"),
            false => {
                Err(format!("its pose has {} joints, but its mesh uses {}", pose.joints.len(), self.joint_bounds.len()))
            }
        }
    }

    fn is_skinned_by(&self, pose: &Pose) -> bool {
        self.influences.is_some() && !pose.joints.is_empty()
    }

    /// Sure to hold the posed vertices, without looking at any.
    fn bounds(&self, rest: Bounds, pose: &Pose) -> Bounds {
        let morphed = |bounds: Bounds| {
            self.morph_bounds.iter().zip(&pose.morph_weights).fold(bounds, |sum, (offsets, &weight)| {
                let moved = Bounds::around([offsets.min * weight, offsets.max * weight]);
                Bounds { min: sum.min + moved.min, max: sum.max + moved.max }
            })
        };
        if !self.is_skinned_by(pose) {
            return morphed(rest);
        }
        let joints = self.joint_bounds.iter().zip(&pose.joints);
        joints.map(|(&bounds, joint)| morphed(bounds).transformed(joint)).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// One instance's own copy of its mesh's vertices.
pub struct Posed {
    pub shape: Shape,
    pub topology: Arc<Topology>,
    joints: Buffer,
    morph_weights: Buffer,
    /// The pose that it is in, of this revision of its mesh.
    shown: Option<(Pose, u64)>,
}

impl Posed {
    pub fn new(commands: &mut Commands, mesh: &Mesh, topology: &Arc<Topology>, memory: &Tracker) -> Result<Self> {
        let vertices = Arc::new(Buffer::array::<Vertex>(commands.gpu(), "posed vertices", mesh.positions.len())?);
        Ok(Self {
            shape: Shape::deformable(commands, mesh, vertices, memory)?,
            topology: topology.clone(),
            joints: Buffer::array::<Joint>(commands.gpu(), "joints", 1)?,
            morph_weights: Buffer::array::<MorphWeight>(commands.gpu(), "morph weights", mesh.morph_targets.len())?,
            shown: None,
        })
    }

    pub fn set(
        &mut self,
        graph: &mut Graph,
        (mesh, revision): (&ResidentMesh, u64),
        rig: &Rig,
        pose: &Pose,
        memory: &Tracker,
    ) -> Result<()> {
        if self.shown.as_ref().is_some_and(|shown| (&shown.0, shown.1) == (pose, revision)) {
            return Ok(());
        }
        let joints: Vec<_> = pose.joints.iter().map(|joint| Joint { rows: rows(joint) }).collect();
        let weights = (0..rig.morph_bounds.len() as u32).zip(&pose.morph_weights).filter(|(_, weight)| **weight != 0.0);
        let weights: Vec<_> = weights.map(|(target, &weight)| MorphWeight { target, weight }).collect();
        graph.commands.upload_growing(&mut self.joints, "joints", &joints)?;
        graph.commands.upload_growing(&mut self.morph_weights, "morph weights", &weights)?;

        let vertex_count = self.topology.vertex_count;
        self.shape.move_to(graph, &self.topology, rig.bounds(mesh.shape.bounds, pose), memory, |graph, posed| {
            graph
                .pass("deform", &shaders::DEFORM)
                .read("joints", &self.joints)
                .read("morph_weights", &self.morph_weights)
                .write_by_address(memory)
                .constants(DeformConstants {
                    rest_vertices: mesh.shape.vertices.address(),
                    posed_vertices: posed.address(),
                    influences: rig.influences.as_ref().filter(|_| rig.is_skinned_by(pose)).map_or(0, Buffer::address),
                    morph_offsets: rig.morph_offsets.address(),
                    vertex_count,
                    morph_count: weights.len() as u32,
                })
                .dispatch(UVec2::new(vertex_count.min(DEFORM_ROW), vertex_count.div_ceil(DEFORM_ROW)))
        })?;
        self.shown = Some((pose.clone(), revision));
        Ok(())
    }
}
