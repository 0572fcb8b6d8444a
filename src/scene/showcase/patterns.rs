//! Textures, computed.

use std::f32::consts::TAU;

use glam::{Affine2, Affine3A, IVec3, UVec2, UVec3, Vec2, Vec3, Vec4, vec3};

use super::Builder;
use crate::scene::{AlbedoVolume, Material, Texture, TextureRef};

const SIDE: u32 = 256;

impl Builder {
    /// A texture that repeats `repeats` times across a mesh. `texel` maps a UV to the stored values, from 0 to 1.
    pub fn texture(&mut self, srgb: bool, repeats: Vec2, texel: impl Fn(Vec2) -> Vec4) -> Option<TextureRef> {
        let uvs = (0..SIDE * SIDE).map(|i| (UVec2::new(i % SIDE, i / SIDE).as_vec2() + 0.5) / SIDE as f32);
        let pixels = uvs.map(|uv| bytes(texel(uv))).collect();
        let texture = Texture { name: "pattern".into(), size: UVec2::splat(SIDE), pixels, srgb };
        Some(TextureRef { transform: Affine2::from_scale(repeats), ..self.scene.textures.add(texture).into() })
    }

    /// A normal map of a relief, whose height is in units of the texture's width.
    pub fn relief(&mut self, repeats: Vec2, height: impl Fn(Vec2) -> f32) -> Option<TextureRef> {
        self.texture(false, repeats, |uv| {
            let slope =
                |axis: Vec2| (height(uv + axis / SIDE as f32) - height(uv - axis / SIDE as f32)) * SIDE as f32 / 2.0;
            (vec3(-slope(Vec2::X), slope(Vec2::Y), 1.0).normalize() * 0.5 + 0.5).extend(1.0)
        })
    }

    /// Polished stone tiles, in a chequer of two sRGB colours, with rough, sunken joints.
    pub fn tiles(&mut self, count: Vec2, colors: [Vec3; 2], roughness: f32) -> Material {
        let face = |uv: Vec2| ramp(0.004, 0.014, 0.5 - ((uv * 2.0).fract_gl() - 0.5).abs().max_element());
        let color = |uv: Vec2| {
            let stone = colors[usize::from((uv.x < 0.5) != (uv.y < 0.5))] * (0.9 + 0.2 * clouds(uv.extend(0.0) * 9.0));
            (stone * (0.6 + 0.4 * face(uv))).extend(1.0)
        };
        let repeats = count / 2.0;
        Material {
            base_color_texture: self.texture(true, repeats, color),
            metallic_roughness_texture: self
                .texture(false, repeats, |uv| Vec4::Y * (0.9 + (roughness - 0.9) * face(uv))),
            normal_texture: self.relief(repeats, |uv| 0.002 * face(uv)),
            ..Material::dielectric(Vec3::ONE, 1.0)
        }
    }
}

/// A block of veined marble that fills a cube of 2 m around `origin`.
pub fn marble(origin: Affine3A) -> AlbedoVolume {
    const SIDE: u32 = 96;
    let texels = (0..SIDE.pow(3)).map(|i| {
        let point = UVec3::new(i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE).as_vec3() / SIDE as f32;
        let vein = (TAU * (point.dot(vec3(3.0, 5.0, 2.0)) + 1.3 * clouds(point * 9.0))).sin().abs();
        bytes(vec3(0.3, 0.38, 0.46).lerp(vec3(0.94, 0.93, 0.9), vein.sqrt()).extend(1.0))
    });
    let to_unit_cube = super::at(0.5, 0.5, 0.5) * Affine3A::from_scale(Vec3::splat(0.5));
    AlbedoVolume {
        size: UVec3::splat(SIDE),
        texels: texels.collect(),
        world_to_volume: to_unit_cube * origin.inverse(),
    }
}

/// How far a UV is from the nearest line of a lattice of interlocking circles.
pub fn lattice(uv: Vec2) -> f32 {
    let from_circle = |uv: Vec2| ((uv.fract_gl() - 0.5).length() - 0.5).abs();
    from_circle(uv).min(from_circle(uv + 0.5))
}

/// Rises smoothly from 0 to 1 as `value` goes from `start` to `end`.
pub fn ramp(start: f32, end: f32, value: f32) -> f32 {
    let t = ((value - start) / (end - start)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A saturated colour, for a share of a turn around the colour wheel.
pub fn hue(turns: f32) -> Vec3 {
    vec3(0.0, 1.0 / 3.0, 2.0 / 3.0).map(|offset| (0.52 + 0.45 * (TAU * (turns - offset)).cos()).powi(2))
}

/// Three octaves of value noise, from 0 to 1.
fn clouds(point: Vec3) -> f32 {
    let noise = |point: Vec3| {
        let blend = point.fract_gl().map(|t| ramp(0.0, 1.0, t));
        let corners = (0..8).map(|corner| {
            let offset = IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
            let seed = (point.floor().as_ivec3() + offset).dot(IVec3::new(1, 1 << 8, 1 << 16));
            fastrand::Rng::with_seed(seed as u64).f32() * (1.0 - (offset.as_vec3() - blend).abs()).element_product()
        });
        corners.sum::<f32>()
    };
    (4.0 * noise(point) + 2.0 * noise(point * 2.1) + noise(point * 4.3)) / 7.0
}

fn bytes(color: Vec4) -> [u8; 4] {
    color.to_array().map(|value| (value * 255.0).round() as u8)
}
