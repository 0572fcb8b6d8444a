//! The simulation's seeded generator.

use glam::Vec2;

use super::math::direction;

/// SplitMix64. Replays depend on its exact sequence, so it lives here and not in a crate that may change.
#[derive(Clone, Debug)]
pub struct Random {
    pub(super) state: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.fraction()
    }

    /// From `-reach` to `reach`, and most often near 0.
    pub fn around_zero(&mut self, reach: f32) -> f32 {
        (self.fraction() - self.fraction()) * reach
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    pub fn direction(&mut self) -> Vec2 {
        direction(self.between(0.0, std::f32::consts::TAU))
    }

    /// An index, drawn in proportion to its weight. None when no weight is positive.
    pub fn pick(&mut self, weights: impl Iterator<Item = f32> + Clone) -> Option<usize> {
        let candidates = weights.enumerate().filter(|&(_, weight)| weight > 0.0);
        let mut left = self.fraction() * candidates.clone().fold(0.0, |total, (_, weight)| total + weight);
        let mut picked = None;
        for (index, weight) in candidates {
            picked = Some(index);
            left -= weight;
            if left < 0.0 {
                break;
            }
        }
        picked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn picks_follow_the_weights() {
        let mut random = Random::new(1);
        let mut counts = [0u32; 3];
        for _ in 0..4000 {
            counts[random.pick([1.0, 0.0, 3.0].into_iter()).unwrap()] += 1;
        }
        assert!(counts[0].abs_diff(1000) < 100 && counts[1] == 0, "{counts:?}");
        assert_eq!(random.pick([0.0, -1.0].into_iter()), None);
    }
}
