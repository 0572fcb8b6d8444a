//! Repeatable randomness for art. It is separate from the simulation's.

use glam::Vec2;

/// From 0 up to 1.
pub fn hash(a: u32, b: u32) -> f32 {
    let mut bits = a.wrapping_mul(0x9e37_79b1) ^ b.wrapping_add(0x7f4a_7c15).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from 0 to 1 with features about 1 across. It repeats every `period`, a power of two.
fn value_noise(point: Vec2, period: u32, seed: u32) -> f32 {
    let (cell, inside) = (point.floor(), point - point.floor());
    let ease = inside * inside * (3.0 - 2.0 * inside);
    let wrapped = |cell: f32, step: i32| (cell as i32 + step).cast_unsigned() & (period - 1);
    let corner = |x, y| hash(wrapped(cell.x, x) + (seed << 16), wrapped(cell.y, y));
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
    row(0) + (row(1) - row(0)) * ease.y
}

/// Octaves of smooth noise, from 0 to 1, repeating every `period`, a power of two.
pub fn tiled_clouds(point: Vec2, period: u32, octaves: u32, seed: u32) -> f32 {
    let (sum, weights) = (0..octaves).fold((0.0, 0.0), |(sum, weights), octave| {
        let weight = 0.58f32.powi(octave as i32);
        (sum + weight * value_noise(point * (1 << octave) as f32, period << octave, seed + octave), weights + weight)
    });
    sum / weights
}

/// Octaves of smooth noise, from 0 to 1.
pub fn clouds(point: Vec2, octaves: u32, seed: u32) -> f32 {
    tiled_clouds(point, 256, octaves, seed)
}

/// Eases from 0 at `low` to 1 at `high`.
pub fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
