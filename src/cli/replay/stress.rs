//! `alizarin replay stress`

use std::time::Instant;

use anyhow::Result;
use clap::Args;

use crate::arena::Daylight;
use crate::arena::replay::{Header, Playback, Replay};
use crate::arena::sim::{GameMode, Rules, Setup, TICKS_PER_SECOND, bot};
use crate::cli::print;

const TICKS_TIMED: usize = 900;
/// Neither the player nor, in a timed crowd, any creature may die.
const IMMORTAL: &str = "player.health = 1e9";

/// Time the simulation alone: a tick in crowds of several sizes, and verifying ten minutes of play
#[derive(Args)]
pub struct Stress {
    /// The sizes of crowd
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "100,1000,10000")]
    creatures: Vec<usize>,
}

fn header(changes: &str) -> Result<Header> {
    let setup = Setup { seed: 1, mode: GameMode::Survival, players: 1 };
    Ok(Header::new(setup, Daylight::default(), Rules::amended(changes)?.into()))
}

impl Stress {
    pub fn run(self) -> Result<()> {
        print("creatures  median tick  95th percentile")?;
        for count in self.creatures {
            let crowd = format!("world = {{ opening_crowd = {count}, most_creatures = {count} }}");
            let fight = "survival = { weapon = 'Ion Minigun', creature_health = [1e6, 0, 0] }";
            let mut game = header(&[IMMORTAL, &crowd, fight].join("\n"))?.start();
            let mut times = [(); TICKS_TIMED].map(|()| {
                let input = bot::play(&game);
                let start = Instant::now();
                game.step(&input);
                start.elapsed().as_secs_f64() * 1e3
            });
            times.sort_by(f64::total_cmp);
            let (median, p95) = (times[TICKS_TIMED / 2], times[TICKS_TIMED * 95 / 100]);
            print(&format!("{:>9}  {median:>8.4} ms  {p95:>12.4} ms", game.creatures.len()))?;
        }

        let (bytes, game) = header(IMMORTAL)?.record_bot(10 * 60 * TICKS_PER_SECOND)?;
        let start = Instant::now();
        Playback::new(Replay::from_bytes("the ten-minute run", &bytes)?).seek(game.tick, |_| {})?;
        print(&format!("ten minutes of play ({} kills) verify in {:.2?}", game.progress.kills, start.elapsed()))?;
        Ok(())
    }
}
