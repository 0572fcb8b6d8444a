//! The tools that every model is made with: limbs lofted through knots, cut plates and lumps of stone.

use std::f32::consts::{PI, TAU};

use alizarin::scene::Mesh;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::noise::hash;

/// In metres of radius.
const LEAST_COARSE_SPIKE: f32 = 0.05;

/// The linear colour of an sRGB `0xRRGGBB`.
pub fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::from([red, green, blue].map(|channel| (f32::from(channel) / 255.0).powf(2.2)))
}

/// A cross-section of a limb.
#[derive(Clone, Copy)]
pub struct Knot {
    at: Vec3,
    /// Across the body, and at right angles to that.
    radii: Vec2,
    color: u32,
}

pub fn round(at: Vec3, radius: f32, color: u32) -> Knot {
    oval(at, radius, radius, color)
}

pub fn oval(at: Vec3, width: f32, depth: f32, color: u32) -> Knot {
    Knot { at, radii: vec2(width, depth), color }
}

/// Where the middle joint of a two-boned limb lies, bent toward `bend`.
pub fn joint(root: Vec3, tip: Vec3, bone: f32, bend: Vec3) -> Vec3 {
    let slack = (bone * bone - root.distance_squared(tip) / 4.0).max(0.0).sqrt();
    root.midpoint(tip) + bend.reject_from(tip - root).normalize_or_zero() * slack
}

/// A foot's offset through a walk cycle: planted and sliding back for one half, swinging forward for the other.
pub fn footfall(phase: f32, reach: f32, lift: f32) -> Vec3 {
    match phase.rem_euclid(1.0) * 2.0 {
        planted if planted < 1.0 => Vec3::Z * reach * (1.0 - 2.0 * planted),
        swing => vec3(0.0, -lift * (swing * PI).sin(), reach * (swing * PI).cos()),
    }
}

/// How finely a model is cut.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Detail {
    #[default]
    Fine,
    /// For where its triangles would be smaller than pixels: limbs have fewer sides, and the least spikes are left off.
    Coarse,
}

/// A model in the making, in metres, facing +Z. The same calls give the same triangles whatever the pose.
#[derive(Default)]
pub struct Sculpt {
    /// Applied to the parts added from now on.
    pub place: Affine3A,
    detail: Detail,
    mesh: Mesh,
    /// The last limb's first vertex, and its sides.
    last_limb: (usize, usize),
}

impl Sculpt {
    pub fn new(detail: Detail) -> Self {
        Self { detail, ..Self::default() }
    }

    fn vertex(&mut self, at: Vec3, uv: Vec2, color: Vec3) -> u32 {
        self.mesh.uvs[0].push(uv);
        self.mesh.positions.push(self.place.transform_point3(at));
        self.mesh.colors.push(color.min(Vec3::ONE).extend(1.0));
        self.mesh.positions.len() as u32 - 1
    }

    /// A smooth closed tube through two or more knots. An end with no radius is a point; any other is rounded.
    pub fn limb(&mut self, fine_sides: u32, knots: &[Knot]) -> &mut Self {
        let sides = if self.detail == Detail::Fine { fine_sides } else { (fine_sides / 2 + 1).max(3) };
        // Keeping its girth keeps its width, on average over all the ways that it is seen.
        let girth = |sides: u32| sides as f32 * (PI / sides as f32).sin();
        let swelling = girth(fine_sides) / girth(sides);
        self.last_limb = (self.mesh.positions.len(), sides as usize);
        let last = knots.len() - 1;
        let (mut rings, mut across) = (Vec::new(), None);
        for (index, knot) in knots.iter().enumerate() {
            let along = (knots[(index + 1).min(last)].at - knots[index.saturating_sub(1)].at).normalize_or(Vec3::Y);
            let reference = across.unwrap_or(if along.x.abs() < 0.85 { Vec3::X } else { Vec3::Z });
            let side = *across.insert(reference.reject_from_normalized(along).normalize_or(Vec3::X));
            let (color, bulge) = (rgb(knot.color), along * knot.radii.min_element() * 0.55);
            // UVs come from the counts, not the pose, so that a texture stays put as the limb moves.
            let uv = |around: f32| vec2((around - 0.5).abs() * 1.2, index as f32 * 0.25) + knots.len() as f32 * 0.37;
            if index == 0 {
                rings.push((self.vertex(knot.at - bulge, uv(0.25) - Vec2::Y * 0.2, color), 1));
            }
            if knot.radii != Vec2::ZERO {
                rings.push((self.mesh.positions.len() as u32, sides));
                for step in 0..sides {
                    let offset = Vec2::from_angle(TAU * (step as f32 / sides as f32 + 0.25)) * knot.radii * swelling;
                    let mottling = 0.82 + 0.36 * hash(self.mesh.positions.len() as u32, 0);
                    self.vertex(
                        knot.at + side * offset.x + along.cross(side) * offset.y,
                        uv(step as f32 / sides as f32),
                        color * mottling,
                    );
                }
            }
            if index == last {
                rings.push((self.vertex(knot.at + bulge, uv(0.25) + Vec2::Y * 0.2, color), 1));
            }
        }
        for &[(near, near_count), (far, far_count)] in rings.array_windows() {
            for step in 0..sides {
                let [a, b] = [step, step + 1].map(|step| near + step % near_count);
                let [c, d] = [step, step + 1].map(|step| far + step % far_count);
                self.mesh.triangles.extend((a != b).then_some([a, b, d]));
                self.mesh.triangles.extend((c != d).then_some([a, d, c]));
            }
        }
        self
    }

    /// Paints the back of the last limb, if it runs forward: the first vertex of each ring.
    pub fn stripe(&mut self, color: u32) {
        let (first, sides) = self.last_limb;
        let ring_vertices = first + 1..self.mesh.colors.len() - 1;
        self.mesh.colors[ring_vertices].iter_mut().step_by(sides).for_each(|vertex| *vertex = rgb(color).extend(1.0));
    }

    /// A horn, claw or spine.
    pub fn spike(&mut self, base: Vec3, tip: Vec3, radius: f32, color: u32) {
        if self.detail == Detail::Fine || radius > LEAST_COARSE_SPIKE {
            self.limb(3, &[round(base, radius, color), round(tip, 0.0, color)]);
        }
    }

    /// An eye or a stud, of eight triangles.
    pub fn bead(&mut self, at: Vec3, radius: f32, color: u32) {
        self.limb(
            4,
            &[
                round(at - Vec3::Z * radius, 0.0, color),
                round(at, radius, color),
                round(at + Vec3::Z * radius, 0.0, color),
            ],
        );
    }

    /// A flat convex polygon, counter-clockwise from its front, with a colour for each corner.
    pub fn facet(&mut self, corners: impl IntoIterator<Item = (Vec3, Vec3)>) {
        let corners: Vec<_> = corners.into_iter().collect();
        let normal = (corners[1].0 - corners[0].0).cross(corners[2].0 - corners[0].0);
        let uv = |at: Vec3| [at.zy(), at.xz(), at.xy()][normal.abs().max_position()];
        let indices: Vec<_> = corners.into_iter().map(|(at, color)| self.vertex(at, uv(at), color)).collect();
        self.mesh.triangles.extend(indices[1..].array_windows().map(|&[b, c]| [indices[0], b, c]));
    }

    /// A convex side view, as `[z, y]` corners, cut from a plate of `width` around `x`, with bevelled faces.
    pub fn plate(&mut self, x: f32, width: f32, outline: &[[f32; 2]], color: u32) {
        let mut outline: Vec<_> = outline.iter().map(|&[z, y]| vec3(x, y, z)).collect();
        if (outline[1] - outline[0]).cross(outline[2] - outline[1]).x < 0.0 {
            outline.reverse();
        }
        let middle = outline.iter().sum::<Vec3>() / outline.len() as f32;
        let (color, bevel) = (rgb(color), (width * 0.2).min(0.06));
        let layer = |side: f32, inset: f32| -> Vec<_> {
            let offset = Vec3::X * side * (width / 2.0 - bevel + inset);
            outline.iter().map(|&corner| (corner + (middle - corner).clamp_length_max(inset) + offset, color)).collect()
        };
        let layers = [layer(-1.0, bevel), layer(-1.0, 0.0), layer(1.0, 0.0), layer(1.0, bevel)];
        for [near, far] in layers.array_windows() {
            for (corner, next) in (0..near.len()).map(|corner| (corner, (corner + 1) % near.len())) {
                self.facet([near[corner], near[next], far[next], far[corner]]);
            }
        }
        self.facet(layers[0].iter().rev().copied());
        self.facet(layers[3].iter().copied());
    }

    /// A faceted stone of `sides` around, with `paint` giving the colour at a point of the unit sphere.
    pub fn lump(&mut self, center: Vec3, radii: Vec3, sides: u32, seed: u32, paint: impl Fn(Vec3) -> Vec3) {
        let rows = sides / 2;
        let corner = |row: u32, step: u32| {
            let step = if row == 0 { 0 } else { step % sides };
            let jitter = |salt: u32| hash(seed * 3 + salt, row * 64 + step) - 0.5;
            // It stops below its equator, since the rest is buried.
            let down = (row as f32 + 0.5 * jitter(0)).max(0.0) / rows as f32 * PI * 0.62;
            let around = Vec2::from_angle(TAU * (step as f32 + 0.5 * row as f32 + 0.5 * jitter(1)) / sides as f32);
            let unit = vec3(around.x * down.sin().powf(0.75), down.cos(), -around.y * down.sin().powf(0.75));
            (center + unit * radii * (1.0 + 0.24 * jitter(2)), paint(unit) * (1.0 + 0.4 * jitter(2)))
        };
        for (row, step) in (0..rows).flat_map(|row| (0..sides).map(move |step| (row, step))) {
            self.facet([corner(row + 1, step), corner(row + 1, step + 1), corner(row, step + 1)]);
            if row > 0 {
                self.facet([corner(row, step), corner(row + 1, step), corner(row, step + 1)]);
            }
        }
    }

    /// The mesh, with normals averaged over the triangles that share a vertex.
    pub fn finish(self, name: &str) -> Mesh {
        let mut normals = vec![Vec3::ZERO; self.mesh.positions.len()];
        for triangle in &self.mesh.triangles {
            let [a, b, c] = triangle.map(|index| self.mesh.positions[index as usize]);
            triangle.iter().for_each(|&index| normals[index as usize] += (b - a).cross(c - a).normalize_or_zero());
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        Mesh { name: name.to_owned(), normals, ..self.mesh }
    }
}
