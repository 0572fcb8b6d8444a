//! A digest of the game's state, which replays store for every tick.

use glam::Vec2;

use super::Game;

struct Digest(u64);

impl Digest {
    fn word(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    /// Adding 0 turns -0 into 0: platforms may differ in which of the two `min` and `max` return.
    fn pair(&mut self, pair: Vec2) {
        self.word(u64::from((pair.x + 0.0).to_bits()) << 32 | u64::from((pair.y + 0.0).to_bits()));
    }
}

impl Game {
    /// Differs, all but certainly, between two games that have come apart.
    pub fn checksum(&self) -> u32 {
        let mut digest = Digest(self.random.state);
        let progress = &self.progress;
        digest.word(u64::from(self.tick) << 32 | u64::from(progress.experience));
        progress.perks.iter().for_each(|&perk| digest.word(perk as u64));
        for player in &self.players {
            for pair in [player.position, player.velocity, player.aim, Vec2::new(player.health, player.reloading)] {
                digest.pair(pair);
            }
            digest.word((player.weapon as u64) << 16 | u64::from(player.ammo));
        }
        for creature in &self.creatures {
            digest.pair(creature.position);
            digest.pair(Vec2::new(creature.health, creature.radius));
        }
        self.shots.iter().for_each(|shot| digest.pair(shot.position));
        self.bonuses.iter().for_each(|bonus| digest.pair(bonus.position));
        self.effects.iter().for_each(|effect| digest.pair(Vec2::splat(effect.seconds_left)));
        (digest.0 >> 32) as u32
    }
}
