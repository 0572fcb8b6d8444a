//! A mesh's vertices and indices in the forms that shaders read.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::gpu::shared::{NO_INDEX, Vertex, VertexAttributes};
use crate::scene::Mesh;

/// The twin of `pack_direction` in `common/packing.hlsli`.
fn pack_direction(direction: Vec3, bits: u32) -> u32 {
    let on_octahedron = direction / direction.abs().element_sum().max(f32::MIN_POSITIVE);
    let flat = on_octahedron.xy();
    let folded = if direction.z >= 0.0 { flat } else { (1.0 - Vec2::new(flat.y, flat.x).abs()).copysign(flat) };
    let steps = ((folded + 1.0) * ((1 << (bits - 1)) - 1) as f32 + 0.5).as_uvec2();
    steps.x | steps.y << bits
}

pub fn vertices(mesh: &Mesh) -> Vec<Vertex> {
    let pack_tangent = |tangent: &Vec4| pack_direction(tangent.truncate(), 15) | u32::from(tangent.w < 0.0) << 31;
    let pack = |(index, &position)| Vertex {
        position,
        normal: mesh.normals.get(index).map_or(0, |&normal| pack_direction(normal, 16)),
        tangent: mesh.tangents.get(index).map_or(0, pack_tangent),
    };
    mesh.positions.iter().enumerate().map(pack).collect()
}

/// Empty if the mesh has neither UVs nor colours.
pub fn attributes(mesh: &Mesh) -> Vec<VertexAttributes> {
    let pack_color = |color: &Vec4| {
        let encoded = color.truncate().max(Vec3::ZERO).map(f32::sqrt).extend(color.w);
        u32::from_le_bytes(encoded.to_array().map(|channel| (channel * 255.0).round() as u8))
    };
    let pack = |index| {
        let [uv0, uv1] = [0, 1].map(|set: usize| mesh.uvs[set].get(index).copied().unwrap_or_default());
        VertexAttributes { uv0, uv1, color: mesh.colors.get(index).map_or(u32::MAX, pack_color) }
    };
    (0..mesh.uvs[0].len().max(mesh.uvs[1].len()).max(mesh.colors.len())).map(pack).collect()
}

/// Indices for the rasterizer, in which each triangle's first is its own number, so that a fragment learns its
/// triangle from the provoking vertex. The other corners reuse such indices, which keeps the vertex cache working.
pub struct RasterIndices {
    pub indices: Vec<u32>,
    /// The mesh's vertex behind each index.
    pub vertices: Vec<u32>,
}

impl RasterIndices {
    pub fn new(mesh: &Mesh) -> Self {
        let mut latest = vec![NO_INDEX; mesh.positions.len()];
        let mut result =
            Self { indices: Vec::with_capacity(mesh.triangles.len() * 3), vertices: vec![0; mesh.triangles.len()] };
        for (number, &(mut corners)) in (0..).zip(&mesh.triangles) {
            let unseen = corners.iter().position(|&vertex| latest[vertex as usize] == NO_INDEX);
            corners.rotate_left(unseen.unwrap_or(0));
            latest[corners[0] as usize] = number;
            result.vertices[number as usize] = corners[0];
            for vertex in corners {
                if latest[vertex as usize] == NO_INDEX {
                    latest[vertex as usize] = result.vertices.len() as u32;
                    result.vertices.push(vertex);
                }
                result.indices.push(latest[vertex as usize]);
            }
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raster_indices_number_each_triangle_and_keep_its_corners_and_winding() {
        let mut rng = fastrand::Rng::with_seed(3);
        for vertex_count in 1..40 {
            let triangles = (0..rng.usize(1..80)).map(|_| [(); 3].map(|()| rng.u32(..vertex_count))).collect();
            let mesh = Mesh { positions: vec![Vec3::ZERO; vertex_count as usize], triangles, ..Mesh::default() };
            let raster = RasterIndices::new(&mesh);
            for ((number, drawn), original) in (0..).zip(raster.indices.chunks(3)).zip(&mesh.triangles) {
                assert_eq!(drawn[0], number);
                let corners = [0, 1, 2].map(|corner| raster.vertices[drawn[corner] as usize]);
                assert!((0..3).any(|turn| corners == [0, 1, 2].map(|corner| original[(corner + turn) % 3])));
            }
        }
    }
}
