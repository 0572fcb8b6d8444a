//! Tangents for meshes that come without them.

use std::collections::HashMap;

use glam::Vec4;

use super::Mesh;

impl Mesh {
    /// Makes MikkTSpace tangents, the ones that normal maps are baked for, and splits vertices where they differ.
    ///
    /// The mesh must have passed its check. It is left alone if it lacks normals or this UV set.
    pub(super) fn generate_tangents(&mut self, uv_set: usize) {
        if self.normals.is_empty() || self.uvs[uv_set].is_empty() {
            return;
        }
        let corners = meshopt::generate_tangents(
            Some(self.triangles.as_flattened()),
            bytemuck::cast_slice(&self.positions),
            bytemuck::cast_slice(&self.normals),
            bytemuck::cast_slice(&self.uvs[uv_set]),
            meshopt::TangentOptions::Compatible,
        );
        let mut tangents = vec![None; self.positions.len()];
        let (mut copies, mut copied_from) = (HashMap::new(), Vec::new());
        for (index, [x, y, z, sign]) in self.triangles.as_flattened_mut().iter_mut().zip(corners) {
            // glTF's V runs down the image, while a normal map's green points up it.
            let tangent = Some(Vec4::new(x, y, z, -sign)).filter(|tangent| tangent.is_finite()).unwrap_or(ANY_TANGENT);
            if *tangents[*index as usize].get_or_insert(tangent) != tangent {
                *index = *copies.entry((*index, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                    copied_from.push(*index as usize);
                    tangents.push(Some(tangent));
                    tangents.len() as u32 - 1
                });
            }
        }
        self.append_copies(&copied_from);
        self.tangents = tangents.into_iter().map(|tangent| tangent.unwrap_or(ANY_TANGENT)).collect();
    }

    fn append_copies(&mut self, vertices: &[usize]) {
        fn append<T: Copy>(values: &mut Vec<T>, vertices: &[usize]) {
            if !values.is_empty() {
                values.reserve_exact(vertices.len());
                vertices.iter().for_each(|&vertex| values.push(values[vertex]));
            }
        }
        append(&mut self.positions, vertices);
        append(&mut self.normals, vertices);
        self.uvs.iter_mut().for_each(|uvs| append(uvs, vertices));
        append(&mut self.colors, vertices);
        append(&mut self.joints, vertices);
        append(&mut self.joint_weights, vertices);
        for target in &mut self.morph_targets {
            append(&mut target.positions, vertices);
            append(&mut target.normals, vertices);
            target.tangents.clear();
        }
    }
}

const ANY_TANGENT: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);

#[cfg(test)]
mod tests {
    use glam::{UVec2, Vec2, Vec3};

    use super::*;

    #[test]
    fn tangents_follow_u_and_bitangents_point_up_the_image_on_both_sides_of_a_mirror_seam() {
        let mut wall = Mesh::surface(UVec2::new(2, 1), |uv| (Vec3::new(uv.x - 0.5, -uv.y, 0.0), Vec3::Z));
        wall.uvs[0].iter_mut().for_each(|uv| *uv = Vec2::new((uv.x - 0.5).abs(), uv.y));
        wall.generate_tangents(0);
        assert_eq!((wall.check(), wall.positions.len()), (Ok(()), 8));
        for triangle in &wall.triangles {
            let side = triangle.iter().map(|&i| wall.positions[i as usize].x).sum::<f32>().signum();
            for tangent in triangle.map(|i| wall.tangents[i as usize]) {
                assert!(tangent.truncate().abs_diff_eq(Vec3::X * side, 1e-5));
                assert!((Vec3::Z.cross(tangent.truncate()) * tangent.w).abs_diff_eq(Vec3::Y, 1e-5));
            }
        }
    }
}
