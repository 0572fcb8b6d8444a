//! Sorts small things into the tiles of a grid that they touch, keeping their order within each tile.

use std::ops::Range;

use glam::{UVec2, Vec2};

use crate::error::Result;
use crate::gpu::{Buffer, Commands};
use crate::graph::{Bundle, Pass};

/// Every point within `radius` of a segment, in texels.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub ends: [Vec2; 2],
    pub radius: f32,
}

impl Footprint {
    pub const EVERYWHERE: Self = Self::disc(Vec2::ZERO, 1e9);

    pub const fn disc(center: Vec2, radius: f32) -> Self {
        Self { ends: [center; 2], radius }
    }

    /// For each row of tiles, a run of tile numbers that holds all that it touches there.
    fn runs(self, grid: UVec2, tile_side: u32) -> impl Iterator<Item = Range<usize>> {
        let ([from, to], radius) = (self.ends.map(|end| end / tile_side as f32), self.radius / tile_side as f32);
        let span = move |a: f32, b: f32, count: u32| {
            let tile = |coordinate: f32| (coordinate as usize).min(count as usize);
            tile(a.min(b) - radius)..tile(a.max(b) + radius + 1.0)
        };
        span(from.y, to.y, grid.y).map(move |row| {
            let share_at = |y: f32| ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
            let shares = match (to.y - from.y).abs() > 1e-3 {
                true => [share_at(row as f32 - radius), share_at(row as f32 + 1.0 + radius)],
                false => [0.0, 1.0],
            };
            let [a, b] = shares.map(|share| from.x + (to.x - from.x) * share);
            let (columns, first) = (span(a, b, grid.x), row * grid.x as usize);
            first + columns.start..first + columns.end
        })
    }
}

/// What `effects/tiles.glsl` reads: where each tile's list starts and where the last ends, then the lists.
pub struct Tiles {
    name: &'static str,
    tile_side: u32,
    tile_count: usize,
    table: Vec<u32>,
    buffer: Buffer,
}

impl Tiles {
    pub fn new(commands: &Commands, name: &'static str, tile_side: u32) -> Result<Self> {
        let buffer = Buffer::array::<u32>(commands.gpu(), name, 1 << 16)?;
        Ok(Self { name, tile_side, tile_count: 0, table: Vec::new(), buffer })
    }

    /// Lists each footprint's index in the tiles that it touches, on an image of this extent.
    pub fn fill(&mut self, commands: &mut Commands, extent: UVec2, footprints: &[Footprint]) -> Result<()> {
        let grid = extent.map(|side| side.div_ceil(self.tile_side));
        self.tile_count = grid.element_product() as usize;
        sort(&mut self.table, grid, self.tile_side, footprints);
        commands.upload_growing(&mut self.buffer, self.name, &self.table)
    }

    /// The numbers of the tiles that hold anything.
    pub fn occupied(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.table[..=self.tile_count].windows(2)).filter(|(_, list)| list[0] < list[1]).map(|(tile, _)| tile)
    }
}

impl Bundle for Tiles {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        pass.read("tiles", &self.buffer)
    }
}

/// A counting sort. Filling each list from its end, last footprint first, leaves the table holding the starts.
fn sort(table: &mut Vec<u32>, grid: UVec2, tile_side: u32, footprints: &[Footprint]) {
    table.clear();
    table.resize(grid.element_product() as usize + 1, 0);
    for run in footprints.iter().flat_map(|footprint| footprint.runs(grid, tile_side)) {
        table[run].iter_mut().for_each(|count| *count += 1);
    }
    let mut end = table.len() as u32;
    for entry in table.iter_mut() {
        end += *entry;
        *entry = end;
    }
    table.resize(end as usize, 0);
    for (index, footprint) in footprints.iter().enumerate().rev() {
        for tile in footprint.runs(grid, tile_side).flatten() {
            table[tile] -= 1;
            let place = table[tile] as usize;
            table[place] = index as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tile_lists_in_order_all_that_touches_it_and_little_else() {
        let (grid, side, mut rng) = (UVec2::new(9, 7), 8, fastrand::Rng::with_seed(1));
        let mut point = || Vec2::new(rng.f32(), rng.f32()) * 120.0 - 30.0;
        let footprints: Vec<_> =
            (0..200).map(|index| Footprint { ends: [point(), point()], radius: (index % 9) as f32 }).collect();
        let mut table = Vec::new();
        sort(&mut table, grid, side, &footprints);
        for texel in (0..72 * 56).map(|index| UVec2::new(index % 72, index / 72)) {
            let tile = (texel.y / side * grid.x + texel.x / side) as usize;
            let listed = &table[table[tile] as usize..table[tile + 1] as usize];
            assert!(listed.is_sorted_by(|a, b| a < b));
            for (index, Footprint { ends: [from, to], radius }) in (0..).zip(&footprints) {
                let (offset, along) = (texel.as_vec2() + 0.5 - from, to - from);
                let distance = offset.distance(along * (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0));
                match listed.contains(&index) {
                    true => assert!(distance < 1.5 * (radius + side as f32)),
                    false => assert!(distance > *radius),
                }
            }
        }
    }
}
