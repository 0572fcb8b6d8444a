//! The high scores.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::store::{Stored, now};
use crate::arena::sim::{Game, GameMode};

/// Of each game, the file keeps this many.
const KEPT: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Score {
    pub game: GameMode,
    pub points: u32,
    pub ticks: u32,
    pub kills: u32,
    pub players: usize,
    /// When the run ended, in UTC.
    pub date: String,
    /// The path of its recording.
    pub replay: String,
}

impl Score {
    pub fn of(game: &Game, replay: String) -> Self {
        Self {
            game: game.setup.mode,
            points: game.progress.experience,
            ticks: game.ticks_survived,
            kills: game.progress.kills,
            players: game.setup.players,
            date: now(),
            replay,
        }
    }

    fn merit(&self) -> u32 {
        match self.game {
            GameMode::Survival => self.points,
            GameMode::Rush => self.ticks,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scores {
    scores: Vec<Score>,
}

impl Stored for Scores {
    const VERSION: u32 = 1;
}

impl Scores {
    /// One game's scores, best first. Of two that tie, the older leads.
    pub fn ranked(&self, game: GameMode) -> Vec<&Score> {
        let mut ranked: Vec<_> = self.scores.iter().filter(|score| score.game == game).collect();
        ranked.sort_by_key(|score| Reverse(score.merit()));
        ranked
    }

    pub fn remove(&mut self, score: &Score) {
        self.scores.retain(|kept| kept != score);
    }

    pub fn add(&mut self, score: Score) {
        self.scores.push(score);
        let best = |game| self.ranked(game).into_iter().take(KEPT).cloned();
        self.scores = best(GameMode::Survival).chain(best(GameMode::Rush)).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_game_keeps_its_best_by_its_own_measure() {
        let mut scores = Scores::default();
        let mut order: Vec<u32> = (0..150).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut order);
        for (points, game) in
            order.into_iter().flat_map(|points| [(points, GameMode::Survival), (points, GameMode::Rush)])
        {
            scores.add(Score { game, points, ticks: 1000 - points, ..Score::default() });
        }
        let points = |game| scores.ranked(game).iter().map(|score| score.points).collect::<Vec<_>>();
        assert_eq!(points(GameMode::Survival), (50..150).rev().collect::<Vec<_>>());
        assert_eq!(points(GameMode::Rush), (0..100).collect::<Vec<_>>());
    }
}
