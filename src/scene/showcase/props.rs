//! Shapes and materials that several scenes use.

use std::f32::consts::TAU;

use glam::{UVec2, Vec2, Vec3};

use crate::scene::kubelka_munk::Medium;
use crate::scene::shapes::outward;
use crate::scene::{Material, Mesh, Transmission};

/// A smooth surface, from its positions alone. `position` may be asked for UVs a little beyond 0 and 1.
pub fn smooth(cells: UVec2, position: impl Fn(Vec2) -> Vec3) -> Mesh {
    Mesh::surface(cells, |uv| {
        let slope = |axis: Vec2| position(uv + axis * 1e-3) - position(uv - axis * 1e-3);
        (position(uv), slope(Vec2::Y).cross(slope(Vec2::X)).normalize_or(Vec3::Y))
    })
}

/// A closed outline of (radius, height) points, clockwise, rounded off and turned about Y.
pub fn turned(outline: &[[f32; 2]]) -> Mesh {
    let count = outline.len();
    smooth(UVec2::new(48, 5 * count as u32), |uv| {
        // A quadratic B-spline through the middles of the outline's edges.
        let along = uv.y.rem_euclid(1.0) * count as f32;
        let [a, b, c] = [0, 1, 2].map(|offset| Vec2::from(outline[(along as usize + offset) % count]));
        let t = along.fract();
        let point = a.midpoint(b).lerp(b, t).lerp(b.lerp(b.midpoint(c), t), t);
        outward(uv.x) * point.x + Vec3::Y * point.y
    })
}

/// A hollow vase, 1 high.
pub fn vase() -> Mesh {
    let outside = [[0.2, 1.02], [0.2, 0.97], [0.07, 0.8], [0.38, 0.56], [0.3, 0.22], [0.14, 0.04], [0.2, 0.0]];
    let inside = [[0.001, 0.0], [0.001, 0.08], [0.1, 0.08], [0.26, 0.24], [0.33, 0.54], [0.04, 0.79], [0.16, 0.98]];
    turned(&[outside, inside].concat())
}

/// A trefoil knot that stands in the XY plane and reaches 1 from its middle.
pub fn knot() -> Mesh {
    let spine = |turns: f32| {
        let (sin, cos) = (3.0 * TAU * turns).sin_cos();
        (Vec2::from_angle(2.0 * TAU * turns).perp() * (0.55 + 0.27 * cos)).extend(0.27 * sin)
    };
    Mesh::surface(UVec2::new(160, 20), |uv| {
        let uv = uv.fract();
        let along = (spine(uv.x + 1e-3) - spine(uv.x - 1e-3)).normalize();
        let side = along.cross(Vec3::Z).normalize();
        let (sin, cos) = (TAU * uv.y).sin_cos();
        let normal = side * cos + along.cross(side) * sin;
        (spine(uv.x) + normal * 0.18, normal)
    })
}

/// A cut stone with flat facets, 2 wide, with its point at the origin.
pub fn gem() -> Mesh {
    const FACETS: u32 = 10;
    let rings = [(0.0, 1.2), (0.55, 1.2), (1.0, 0.9), (1.0, 0.84), (0.0, 0.0)];
    let corner = |uv: Vec2| {
        let ring = (uv.y * 4.0).round() as usize;
        let twist = if ring < 2 { 0.5 / FACETS as f32 } else { 0.0 };
        (outward(uv.x.fract() + twist) * rings[ring].0 + Vec3::Y * rings[ring].1, Vec3::Y)
    };
    Mesh { normals: Vec::new(), ..Mesh::surface(UVec2::new(FACETS, 4), corner) }
}

/// A polished, cloudy solid that has `color` where it is thick, and scatters `scattering` times a metre.
pub fn cloudy(color: Vec3, scattering: f32) -> Material {
    let Medium { absorption, scattering } = Medium::with_color(color, Vec3::splat(scattering));
    let transmission = Transmission { factor: 1.0, solid: true, absorption, scattering, ..Transmission::default() };
    Material { transmission, ..Material::dielectric(Vec3::ONE, 0.15) }
}

pub fn jade() -> Material {
    cloudy(Vec3::new(0.08, 0.45, 0.22), 25.0)
}

pub fn wax() -> Material {
    Material { roughness: 0.45, ..cloudy(Vec3::new(0.92, 0.62, 0.28), 30.0) }
}

pub fn clear_glass() -> Material {
    Material::glass(Vec3::ONE, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solids_face_outward_as_their_normals_do() {
        for mesh in [vase(), knot(), gem()] {
            let (mut volume, mut agreement) = (0.0, 0.0);
            for triangle in &mesh.triangles {
                let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
                let facing = (b - a).cross(c - a).normalize();
                volume += a.dot(b.cross(c));
                agreement += facing.dot(*mesh.normals.get(triangle[0] as usize).unwrap_or(&facing));
            }
            assert!(volume > 0.0 && agreement > 0.9 * mesh.triangles.len() as f32, "{volume} {agreement}");
        }
    }
}
