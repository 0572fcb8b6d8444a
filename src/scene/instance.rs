//! A mesh placed in the world.

use glam::{Affine3A, Vec3};

use super::{Handle, Material, Mesh};

/// A mesh with a material, placed in the world. Any number may share both.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// Its shape. Switching between meshes with the same vertex count, such as baked poses, counts as motion.
    pub mesh: Handle<Mesh>,
    /// Its look.
    pub material: Handle<Material>,
    /// From the mesh's space to the world's. It may mirror.
    pub transform: Affine3A,
    /// Skinning and morphing. A posed instance has its own copy of the vertices on the GPU.
    pub pose: Option<Pose>,
    /// Multiplies the material's base colour.
    pub tint: Vec3,
    /// Multiplies the material's alpha; below 1 the instance is blended.
    pub opacity: f32,
    /// Radiance added to its surface, in nits. Unlike a material's emission, it lights nothing else.
    pub glow: Vec3,
    /// When false it neither blocks nor bounces light, though it is still seen, in mirrors too.
    pub casts_shadow: bool,
    /// The profile scope that its raster draws go under.
    pub group: &'static str,
}

impl Instance {
    /// An instance with no pose, tint or glow.
    pub fn new(mesh: Handle<Mesh>, material: Handle<Material>, transform: Affine3A) -> Self {
        Self {
            mesh,
            material,
            transform,
            pose: None,
            tint: Vec3::ONE,
            opacity: 1.0,
            glow: Vec3::ZERO,
            casts_shadow: true,
            group: "meshes",
        }
    }
}

/// How one instance deforms its mesh: morphing first, then skinning, then the instance's transform.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// For each joint that the mesh names, its transform times its inverse bind matrix. Empty for no skinning.
    pub joints: Vec<Affine3A>,
    /// A weight for each of the mesh's morph targets. Missing ones are 0.
    pub morph_weights: Vec<f32>,
}
