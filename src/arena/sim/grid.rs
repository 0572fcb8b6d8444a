//! A uniform grid over the arena, rebuilt every tick by a counting sort.

use std::ops::Range;

use glam::Vec2;

use super::ARENA_SIZE;

/// The side of a cell.
pub const CELL: f32 = 32.0;
/// Creatures walk in from outside. Anything farther out shares the border cells.
const BORDER_CELLS: usize = 2;
const SIDE: usize = (ARENA_SIZE / CELL) as usize + 2 * BORDER_CELLS;
/// How many others a body is paired with in each of two rows. The cap keeps a crush linear in its size.
const PAIRS_PER_ROW: usize = 8;

/// A circle in the grid.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    pub position: Vec2,
    pub radius: f32,
    /// Its place in the list that the grid was built from.
    pub index: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// Sorted by cell, row by row.
    bodies: Vec<Body>,
    /// Where each cell's bodies start.
    starts: Vec<u32>,
    largest_radius: f32,
}

fn cell_of(point: Vec2) -> (usize, usize) {
    let along = |value: f32| ((value / CELL + BORDER_CELLS as f32) as usize).min(SIDE - 1);
    (along(point.x), along(point.y))
}

impl Grid {
    /// Replaces the contents with these centres and radii.
    pub fn rebuild(&mut self, circles: impl Iterator<Item = (Vec2, f32)> + Clone) {
        let slot = |position| {
            let (column, row) = cell_of(position);
            row * SIDE + column
        };
        // Counts sit two places up, so that handing out places leaves each cell's start in its own.
        self.starts.clear();
        self.starts.resize(SIDE * SIDE + 2, 0);
        circles.clone().for_each(|(position, _)| self.starts[slot(position) + 2] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.bodies.resize(total as usize, Body::default());
        self.largest_radius = 0.0;
        for ((position, radius), index) in circles.zip(0..) {
            let place = &mut self.starts[slot(position) + 1];
            self.bodies[*place as usize] = Body { position, radius, index };
            *place += 1;
            self.largest_radius = self.largest_radius.max(radius);
        }
    }

    fn span(&self, row: usize, first_column: usize, last_column: usize) -> Range<usize> {
        self.starts[row * SIDE + first_column] as usize..self.starts[row * SIDE + last_column + 1] as usize
    }

    /// The bodies that overlap a circle.
    pub fn touching(&self, center: Vec2, radius: f32) -> impl Iterator<Item = &Body> {
        let reach = Vec2::splat(radius.abs() + self.largest_radius);
        let ((left, top), (right, bottom)) = (cell_of(center - reach), cell_of(center + reach));
        let candidates = (top..=bottom).flat_map(move |row| &self.bodies[self.span(row, left, right)]);
        candidates.filter(move |body| {
            let reach = radius + body.radius;
            (body.position - center).length_squared() < reach * reach
        })
    }

    /// Visits once each pair that may overlap, except in a crush, where each body meets only some of its neighbours.
    pub fn for_each_pair(&self, mut visit: impl FnMut(&Body, &Body)) {
        let is_large = |body: &Body| body.radius > CELL / 2.0;
        for (place, body) in self.bodies.iter().enumerate() {
            if is_large(body) {
                let others = self.touching(body.position, body.radius);
                others
                    .filter(|other| !is_large(other) || other.index > body.index)
                    .for_each(|other| visit(body, other));
                continue;
            }
            let (column, row) = cell_of(body.position);
            let (left, right) = (column.saturating_sub(1), (column + 1).min(SIDE - 1));
            let beside = place + 1..self.span(row, column, right).end;
            let below = if row + 1 < SIDE { self.span(row + 1, left, right) } else { 0..0 };
            for neighbours in [beside, below] {
                // An even sample, since taking the first few would push a crush to one side.
                let stride = neighbours.len().div_ceil(PAIRS_PER_ROW).max(1);
                let mut other = neighbours.start;
                while other < neighbours.end {
                    if !is_large(&self.bodies[other]) {
                        visit(body, &self.bodies[other]);
                    }
                    other += stride;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queries_and_pairs_match_a_brute_force_search() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut circle = |largest: f32| (Vec2::new(rng.f32(), rng.f32()) * 1200.0 - 88.0, rng.f32() * largest);
        let overlap = |a: (Vec2, f32), b: (Vec2, f32)| a.0.distance(b.0) < a.1 + b.1;
        let mut grid = Grid::default();
        for count in [600, 0, 1, 300] {
            let circles: Vec<_> = (0..count).map(|index| circle(if index % 20 == 0 { 50.0 } else { 16.0 })).collect();
            grid.rebuild(circles.iter().copied());
            for probe in (0..100).map(|_| circle(150.0)) {
                let mut found: Vec<_> = grid.touching(probe.0, probe.1).map(|body| body.index as usize).collect();
                found.sort_unstable();
                assert_eq!(found, (0..count).filter(|&index| overlap(circles[index], probe)).collect::<Vec<_>>());
            }
            let mut pairs = Vec::new();
            grid.for_each_pair(|a, b| pairs.push((a.index.min(b.index) as usize, a.index.max(b.index) as usize)));
            pairs.retain(|&(a, b)| overlap(circles[a], circles[b]));
            pairs.sort_unstable();
            let every_pair = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
            assert_eq!(pairs, every_pair.filter(|&(a, b)| overlap(circles[a], circles[b])).collect::<Vec<_>>());
        }
    }
}
