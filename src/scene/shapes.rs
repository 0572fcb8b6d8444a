//! Ready-made meshes, centred on the origin, with normals and UVs.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3};

use super::Mesh;

/// Steps in a full turn: a silhouette strays from its circle by a thousandth of the radius.
const TURN_STEPS: u32 = 64;

impl Mesh {
    /// A grid of `cells` quads. `point` maps a UV, from 0 to 1, to a position and a unit normal.
    ///
    /// Seen from the front, U runs rightward and V downward. Triangles with no area, as at a pole, are left out.
    pub fn surface(cells: UVec2, point: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        let cells = cells.max(UVec2::ONE);
        let corners = (0..=cells.y).flat_map(|y| (0..=cells.x).map(move |x| UVec2::new(x, y)));
        let uvs: Vec<_> = corners.map(|corner| corner.as_vec2() / cells.as_vec2()).collect();
        let (positions, normals): (Vec<_>, Vec<_>) = uvs.iter().map(|&uv| point(uv)).unzip();
        let row = cells.x + 1;
        let triangles = (0..cells.y)
            .flat_map(|y| (0..cells.x).map(move |x| y * row + x))
            .flat_map(|i| [[i, i + row, i + 1], [i + 1, i + row, i + row + 1]])
            .filter(|triangle| {
                let [a, b, c] = triangle.map(|i| positions[i as usize]);
                a != b && b != c && c != a
            })
            .collect();
        Self { triangles, positions, normals, uvs: [uvs, Vec::new()], ..Self::default() }
    }

    /// A rectangle that faces +Y, `size.x` along X and `size.y` along Z.
    pub fn plane(size: Vec2) -> Self {
        let point = |uv: Vec2| (Vec3::new((uv.x - 0.5) * size.x, 0.0, (uv.y - 0.5) * size.y), Vec3::Y);
        Self::surface(UVec2::ONE, point).named("plane")
    }

    /// A box with these edge lengths. Each face has the whole UV square.
    pub fn cuboid(size: Vec3) -> Self {
        let faces = cube_faces()
            .map(|face| Self::surface(UVec2::ONE, |uv| (face * (uv - 0.5).extend(0.5) * size, face.z_axis)));
        Self::joined(faces).named("cuboid")
    }

    /// A box whose edges and corners are rounded off with this radius, so that they catch highlights.
    pub fn rounded_cuboid(size: Vec3, radius: f32) -> Self {
        const BEVEL_STEPS: f32 = 3.0;
        let radius = radius.min(size.min_element() / 2.0);
        let cells = 2.0 * BEVEL_STEPS + 1.0;
        let faces = cube_faces().map(|face| {
            Self::surface(UVec2::splat(cells as u32), |uv| {
                // The middle cell is the flat part, and those around it turn through half of the bevel.
                let steps = ((uv - 0.5) * cells).extend(BEVEL_STEPS + 0.5);
                let normal = (face * (steps - steps.signum() / 2.0).round()).normalize();
                (face * steps.signum() * (size / 2.0 - radius) + normal * radius, normal)
            })
        });
        let flatten = |(mut mesh, face): (Self, Mat3)| {
            let uv = |position: &Vec3| (face.transpose() * (position / size)).truncate() + 0.5;
            mesh.uvs[0] = mesh.positions.iter().map(uv).collect();
            mesh
        };
        Self::joined(faces.into_iter().zip(cube_faces()).map(flatten)).named("rounded cuboid")
    }

    /// A sphere with its poles on Y.
    pub fn sphere(radius: f32) -> Self {
        let point = |uv: Vec2| {
            let normal = outward(uv.x) * (PI * uv.y.min(1.0 - uv.y)).sin() + Vec3::Y * (PI * uv.y).cos();
            (normal * radius, normal)
        };
        Self::surface(UVec2::new(TURN_STEPS, TURN_STEPS / 2), point).named("sphere")
    }

    /// A closed cylinder along Y.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        let (cells, top) = (UVec2::new(TURN_STEPS, 1), Vec3::Y * height / 2.0);
        Self::joined([
            Self::surface(cells, |uv| (top + outward(uv.x) * radius * uv.y, Vec3::Y)),
            Self::surface(cells, |uv| (top * (1.0 - 2.0 * uv.y) + outward(uv.x) * radius, outward(uv.x))),
            Self::surface(cells, |uv| (outward(uv.x) * radius * (1.0 - uv.y) - top, Vec3::NEG_Y)),
        ])
        .named("cylinder")
    }

    /// A ring around Y: a tube of `tube_radius` whose middle is `ring_radius` from the axis.
    pub fn torus(ring_radius: f32, tube_radius: f32) -> Self {
        let point = |uv: Vec2| {
            let (sin, cos) = (TAU * uv.y.fract()).sin_cos();
            let normal = outward(uv.x) * cos - Vec3::Y * sin;
            (outward(uv.x) * ring_radius + normal * tube_radius, normal)
        };
        Self::surface(UVec2::new(TURN_STEPS, TURN_STEPS / 2), point).named("torus")
    }

    /// This mesh moved, turned or scaled. If the transform mirrors, the triangles still face outward.
    pub fn transformed(mut self, transform: Affine3A) -> Self {
        let linear = Mat3::from(transform.matrix3);
        let (for_normals, handedness) = (linear.inverse().transpose(), linear.determinant().signum());
        self.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
        self.normals.iter_mut().for_each(|normal| *normal = (for_normals * *normal).normalize_or(*normal));
        for tangent in &mut self.tangents {
            *tangent = (linear * tangent.truncate()).normalize_or(Vec3::X).extend(tangent.w * handedness);
        }
        for target in &mut self.morph_targets {
            target.positions.iter_mut().chain(&mut target.tangents).for_each(|offset| *offset = linear * *offset);
            target.normals.iter_mut().for_each(|offset| *offset = for_normals * *offset);
        }
        if handedness < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self
    }

    /// The parts as one mesh. They must have the same attributes; morph targets are dropped.
    pub fn joined(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::default();
        for part in parts {
            let first = whole.positions.len() as u32;
            whole.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
            whole.positions.extend(part.positions);
            whole.normals.extend(part.normals);
            whole.tangents.extend(part.tangents);
            whole.uvs.iter_mut().zip(part.uvs).for_each(|(set, uvs)| set.extend(uvs));
            whole.colors.extend(part.colors);
            whole.joints.extend(part.joints);
            whole.joint_weights.extend(part.joint_weights);
        }
        whole
    }

    fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }
}

/// For each face of a cube, the directions of its U, its V and its normal.
fn cube_faces() -> [Mat3; 6] {
    let face = |normal: Vec3, down| Mat3::from_cols(normal.cross(down), down, normal);
    let [a, b, c, d] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|normal| face(normal, Vec3::NEG_Y));
    [a, b, c, d, face(Vec3::Y, Vec3::Z), face(Vec3::NEG_Y, Vec3::NEG_Z)]
}

/// The horizontal direction after a share of a turn. A whole turn gives exactly the first, so seams close.
pub(super) fn outward(turns: f32) -> Vec3 {
    let (sin, cos) = (TAU * turns.fract()).sin_cos();
    Vec3::new(-sin, 0.0, -cos)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corners(mesh: &Mesh) -> impl Iterator<Item = ([Vec3; 3], Vec3)> {
        let triangles = mesh.triangles.iter();
        triangles.map(|triangle| (triangle.map(|i| mesh.positions[i as usize]), mesh.normals[triangle[0] as usize]))
    }

    #[test]
    fn solids_enclose_their_volume_and_face_the_way_of_their_normals() {
        let mirrored = Mesh::sphere(1.0).transformed(Affine3A::from_scale(Vec3::new(-1.0, 2.0, 1.0)));
        for (mesh, expected) in [
            (Mesh::cuboid(Vec3::new(1.0, 2.0, 3.0)), 6.0),
            (Mesh::rounded_cuboid(Vec3::splat(3.0), 0.5), 20.0 + 1.5 * PI + PI / 6.0),
            (Mesh::sphere(2.0), 32.0 / 3.0 * PI),
            (Mesh::cylinder(2.0, 3.0), 12.0 * PI),
            (Mesh::torus(2.0, 0.5), PI * PI),
            (mirrored, 8.0 / 3.0 * PI),
        ] {
            let volume: f32 = corners(&mesh).map(|([a, b, c], _)| a.dot(b.cross(c)) / 6.0).sum();
            assert!((volume / expected - 1.0).abs() < 0.01, "{}: {volume} for {expected}", mesh.name);
            assert!(corners(&mesh).all(|([a, b, c], normal)| (b - a).cross(c - a).normalize().dot(normal) > 0.95));
        }
    }

    #[test]
    fn a_plane_faces_up() {
        let plane = Mesh::plane(Vec2::new(2.0, 3.0));
        let twice_the_area: Vec3 = corners(&plane).map(|([a, b, c], _)| (b - a).cross(c - a)).sum();
        assert_eq!(twice_the_area, Vec3::Y * 12.0);
    }
}
