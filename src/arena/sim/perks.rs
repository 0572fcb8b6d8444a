//! Experience, levels and perks, which the whole team shares.

use serde::{Deserialize, Serialize};

use super::{Event, Game};

macro_rules! traits {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What perks give. They add up, and 0 is no effect. Most are shares: 0.25 is a quarter more.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Traits {
            $($(#[$doc])* #[serde(skip_serializing_if = "is_zero")] pub $name: f32,)*
        }

        impl Traits {
            fn add(&mut self, other: &Self) {
                $(self.$name += other.$name;)*
            }
        }
    };
}

traits! {
    damage,
    ion_damage,
    fire_damage,
    fire_rate,
    reload_rate,
    clip,
    accuracy,
    blast_radius,
    speed,
    damage_taken,
    drop_chance,
    bonus_seconds,
    /// More creatures that each shot passes through.
    pierce,
    /// More jumps for ion lightning.
    arcs,
    /// Health a second.
    regeneration,
    /// Health a kill.
    leech,
    /// Damage to a creature that bites.
    thorns,
    /// Damage a second to creatures nearby.
    aura,
    /// How fast bonuses drift toward a player, in units a second.
    magnet,
    /// The fireballs that burst out when an empty clip is changed.
    reload_burst,
    /// The fireballs in each cough.
    cough,
    /// Above 0, a dying player sets off a nuke.
    revenge,
    /// Above 0, guns have a laser sight.
    laser_sight,
    /// Above 0, creatures show as heat.
    monster_vision,
}

fn is_zero(value: &f32) -> bool {
    *value == 0.0
}

/// The team's growth through a run.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub experience: u32,
    pub kills: u32,
    /// Counted from 0; players see one more.
    pub levels_gained: u32,
    /// The perks taken, in order.
    pub perks: Vec<usize>,
    /// The perks to choose from now. Empty when no choice is due.
    pub offer: Vec<usize>,
    pub traits: Traits,
}

impl Progress {
    /// How many times a perk has been taken.
    pub fn rank(&self, perk: usize) -> usize {
        self.perks.iter().filter(|&&taken| taken == perk).count()
    }
}

impl Game {
    /// The experience at which the team has gained `levels` levels.
    pub fn experience_for(&self, levels: u32) -> u64 {
        let ([first, growth], levels) = (self.rules.player.level_cost.map(u64::from), u64::from(levels));
        (levels * first).saturating_add((levels * levels.saturating_sub(1) / 2).saturating_mul(growth))
    }

    pub(super) fn take_perk(&mut self, choice: u8) {
        let Some(&perk) = self.progress.offer.get(usize::from(choice)) else { return };
        self.progress.offer.clear();
        self.progress.perks.push(perk);
        self.progress.traits.add(&self.rules.perks[perk].gives);
        self.events.push(Event::PerkTaken { perk });
    }

    pub(super) fn gain_levels(&mut self) {
        if !self.mode_rules().perks {
            return;
        }
        if u64::from(self.progress.experience) >= self.experience_for(self.progress.levels_gained + 1) {
            self.progress.levels_gained += 1;
            self.events.push(Event::LevelReached { level: self.progress.levels_gained + 1 });
        }
        let progress = &mut self.progress;
        if progress.offer.is_empty() && progress.perks.len() < progress.levels_gained as usize {
            for _ in 0..self.rules.player.perks_offered {
                let weights = self.rules.perks.iter().enumerate().map(|(index, perk)| {
                    f32::from(progress.rank(index) < usize::from(perk.ranks) && !progress.offer.contains(&index))
                });
                let Some(perk) = self.random.pick(weights) else { break };
                progress.offer.push(perk);
            }
        }
    }
}
