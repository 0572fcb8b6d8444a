//! Triangle meshes.

use glam::{Vec2, Vec3, Vec4};

/// Triangles, counter-clockwise seen from the front. Each other attribute is empty or has one value a position.
///
/// To deform a mesh (water, cloth), change its positions and normals between frames and keep its triangles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Names it in warnings and errors.
    pub name: String,
    /// Three vertex indices each.
    pub triangles: Vec<[u32; 3]>,
    /// Vertex positions.
    pub positions: Vec<Vec3>,
    /// Unit normals. Without them each triangle is shaded flat.
    pub normals: Vec<Vec3>,
    /// Unit tangents, with the bitangent's sign in `w`. Without them each triangle's UVs give its tangent.
    pub tangents: Vec<Vec4>,
    /// Two sets of texture coordinates.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear RGBA from 0 to 1, multiplying the base colour.
    pub colors: Vec<Vec4>,
    /// The four joints that move each vertex.
    pub joints: Vec<[u16; 4]>,
    /// Those joints' weights, which sum to 1.
    pub joint_weights: Vec<Vec4>,
    /// Shapes that a pose blends in.
    pub morph_targets: Vec<MorphTarget>,
}

/// Offsets from a mesh's own vertices. Each list is empty or has one value a vertex.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<Vec3>,
    /// Added to the normals.
    pub normals: Vec<Vec3>,
    /// Added to the tangents.
    pub tangents: Vec<Vec3>,
}
