//! A square of colour and height to paint on, which becomes a colour texture and a normal map.

use alizarin::scene::Texture;
use glam::{UVec2, Vec2, Vec3, Vec4, vec3};
use rayon::prelude::*;

/// The sRGB channels of `0xRRGGBB`, from 0 to 1. Paint is mixed as it looks, not as light.
pub fn paint(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::from([red, green, blue].map(f32::from)) / 255.0
}

/// It wraps at its edges. Positions and heights are in texels.
pub struct Canvas {
    /// A power of two.
    side: usize,
    /// Colour, and height in `w`.
    texels: Vec<Vec4>,
}

impl Canvas {
    pub fn new(side: usize, texel: impl Fn(Vec2) -> Vec4 + Sync) -> Self {
        let center = |index: usize| Vec2::new((index % side) as f32, (index / side) as f32) + 0.5;
        Self { side, texels: (0..side * side).into_par_iter().map(|index| texel(center(index))).collect() }
    }

    fn index(&self, x: i32, y: i32) -> usize {
        (y as usize & (self.side - 1)) * self.side + (x as usize & (self.side - 1))
    }

    /// Between the four nearest texels.
    pub fn sample(&self, at: Vec2) -> Vec4 {
        let corner = (at - 0.5).floor();
        let (share, x, y) = (at - 0.5 - corner, corner.x as i32, corner.y as i32);
        let row = |y| self.texels[self.index(x, y)].lerp(self.texels[self.index(x + 1, y)], share.x);
        row(y).lerp(row(y + 1), share.y)
    }

    /// A soft-edged dome, stretched along `axis`, whose length is the long radius.
    pub fn dab(&mut self, center: Vec2, axis: Vec2, width: f32, color: Vec3, height: f32) {
        let (along, across) = (axis / axis.length_squared(), axis.normalize().perp() / width);
        let reach = axis.abs() + width;
        let (low, high) = ((center - reach).floor().as_ivec2(), (center + reach).as_ivec2());
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let offset = Vec2::new(x as f32, y as f32) + 0.5 - center;
                let inside = 1.0 - Vec2::new(offset.dot(along), offset.dot(across)).length_squared();
                if inside > 0.0 {
                    let index = self.index(x, y);
                    let texel = &mut self.texels[index];
                    let color = texel.truncate().lerp(color, (inside * (0.6 + width)).min(1.0));
                    *texel = color.extend(texel.w + height * inside.sqrt());
                }
            }
        }
    }

    /// Its colours and its normals.
    pub fn textures(&self, name: &str) -> [Texture; 2] {
        let texture = |srgb: bool, texel: &(dyn Fn(i32, i32) -> Vec3 + Sync)| {
            let pixels = (0..self.texels.len()).into_par_iter().map(|index| {
                let value = texel((index % self.side) as i32, (index / self.side) as i32) * 255.0 + 0.5;
                [value.x as u8, value.y as u8, value.z as u8, u8::MAX]
            });
            Texture { name: name.to_owned(), size: UVec2::splat(self.side as u32), pixels: pixels.collect(), srgb }
        };
        let at = |x, y| self.texels[self.index(x, y)];
        // A normal map's green points up the picture. With blue always 1 it takes half the memory, and slopes stop at 1.
        let normal = |x, y| vec3(at(x - 1, y).w - at(x + 1, y).w, at(x, y + 1).w - at(x, y - 1).w, 2.0) / 2.0;
        [texture(true, &|x, y| at(x, y).truncate()), texture(false, &|x, y| normal(x, y) * 0.5 + 0.5)]
    }
}
