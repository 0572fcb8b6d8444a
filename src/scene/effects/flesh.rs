//! Living bodies, whose look depends on how thick each part is.

use glam::{Vec2, Vec3};

use crate::scene::Mesh;

/// How a body's thickness shows. Its mesh needs [`Mesh::measure_thickness`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flesh {
    /// In the mesh's units. Light shines through parts thinner than this, and thicker ones are warmer. 0 for neither.
    pub depth: f32,
    /// Above 0 it shows as a thermal camera sees it, from violet through red and yellow to white at 1.
    pub heat: f32,
}

impl Mesh {
    /// Stores the body's thickness under each vertex in U of the second UV set, by tracing rays inward.
    ///
    /// It tests every triangle from every vertex, so measure one pose of a small mesh and copy that to the others.
    pub fn measure_thickness(&mut self) {
        let triangles: Vec<[Vec3; 3]> = (self.triangles.iter())
            .filter_map(|corners| {
                let [a, b, c] = corners.map(|index| self.positions.get(index as usize).copied());
                Some([a?, b?, c?])
            })
            .collect();
        let measure = |(&position, normal): (&Vec3, &Vec3)| {
            let inward = -normal.normalize_or(Vec3::Y);
            let (side, up) = inward.any_orthonormal_pair();
            let mut depths = [Vec3::ZERO, side, -side, up, -up].map(|lean| {
                let direction = (inward + 0.35 * lean).normalize();
                triangles.iter().filter_map(|&corners| exit_distance(position, direction, corners)).reduce(f32::min)
            });
            // The median ignores a ray that runs down the length of a limb, or out through a hole.
            depths.sort_by(|a, b| a.unwrap_or(0.0).total_cmp(&b.unwrap_or(0.0)));
            Vec2::new(depths[2].unwrap_or(0.0), 0.0)
        };
        self.uvs[1] = self.positions.iter().zip(&self.normals).map(measure).collect();
    }
}

/// How far a ray runs to the back of a triangle (Moller and Trumbore 1997), other than one that it starts on.
fn exit_distance(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let (first, second, offset) = (b - a, c - a, origin - a);
    let (normal, swept) = (first.cross(second), offset.cross(direction));
    let facing = direction.dot(normal);
    let [u, v, distance] = [-second.dot(swept), first.dot(swept), -offset.dot(normal)].map(|value| value / facing);
    (facing > 0.0 && u.min(v) >= 0.0 && u + v <= 1.0 && distance > 1e-3 * first.length()).then_some(distance)
}

#[cfg(test)]
mod tests {
    use glam::Affine3A;

    use super::*;

    #[test]
    fn a_rod_is_as_thick_as_it_is_wide_and_a_ball_nearly_its_diameter() {
        let mut ball = Mesh::sphere(0.5);
        let mut rod = ball.clone().transformed(Affine3A::from_scale(Vec3::new(0.1, 4.0, 0.1)));
        [&mut ball, &mut rod].into_iter().for_each(Mesh::measure_thickness);
        assert_eq!(ball.uvs[1].len(), ball.positions.len());
        assert!(ball.uvs[1].iter().all(|thickness| (0.9..1.0).contains(&thickness.x)));
        for (position, thickness) in rod.positions.iter().zip(&rod.uvs[1]) {
            assert!(position.y.abs() > 0.5 || (0.09..0.11).contains(&thickness.x), "{thickness} at {position}");
        }
    }
}
