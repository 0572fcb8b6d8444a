//! Turns the game's events into sound, placed left and right of the players.

mod synth;

use std::collections::HashMap;
use std::num::NonZero;

use glam::Vec2;
use rodio::Source;
use rodio::buffer::SamplesBuffer;
use rodio::mixer::Mixer;
use rodio::source::{ChannelVolume, LimitSettings, Zero};
pub use synth::Cue;

use crate::arena::sim::{Event, Family, Game, TICK_SECONDS};

const STEREO: NonZero<u16> = NonZero::new(2).unwrap();
const SAMPLE_RATE: NonZero<u32> = NonZero::new(synth::SAMPLE_RATE).unwrap();
/// A sound this many units away is half as loud, and this far to one side it is all on that side.
const EARSHOT: f32 = 450.0;
/// A cue rests for this many ticks, so that a massacre is not a hundred times louder than a kill.
const REST_TICKS: u32 = 2;

pub struct Sound {
    /// None with no speaker.
    mixer: Option<Mixer>,
    /// From 0 to 1.
    pub volume: f32,
    clips: HashMap<Cue, SamplesBuffer>,
    last_ticks: HashMap<Cue, u32>,
}

impl Sound {
    pub fn new(speaker: Option<Mixer>) -> Self {
        let mixer = speaker.map(|speaker| {
            let (mixer, mix) = rodio::mixer::mixer(STEREO, SAMPLE_RATE);
            // A mix with nothing in it ends.
            mixer.add(Zero::new(STEREO, SAMPLE_RATE));
            speaker.add(mix.limit(LimitSettings::default()));
            mixer
        });
        Self { mixer, volume: 1.0, clips: HashMap::new(), last_ticks: HashMap::new() }
    }

    /// Plays a cue at an offset from the listener, in units, and at a speed that also sets its pitch.
    pub fn play(&mut self, cue: Cue, offset: Vec2, speed: f32) {
        let Some(mixer) = &self.mixer else { return };
        let render = || SamplesBuffer::new(NonZero::<u16>::MIN, SAMPLE_RATE, synth::render(cue));
        let clip = self.clips.entry(cue).or_insert_with(render).clone();
        let gain = 0.6 * self.volume * self.volume / (1.0 + offset.length() / EARSHOT);
        let right = (0.5 + 0.5 * offset.x / EARSHOT).clamp(0.0, 1.0);
        mixer.add(ChannelVolume::new(clip.speed(speed), vec![gain * (1.0 - right).sqrt(), gain * right.sqrt()]));
    }

    /// Plays what happened in the last tick.
    pub fn hear(&mut self, game: &Game) {
        let listener = game.players.iter().map(|player| player.position).sum::<Vec2>() / game.players.len() as f32;
        let slowed = (game.step_seconds / TICK_SECONDS).sqrt().max(0.5);
        for (cue, position) in game.events.iter().filter_map(|event| cue_for(game, event)) {
            if self.last_ticks.get(&cue).is_none_or(|last| game.tick.abs_diff(*last) > REST_TICKS) {
                self.last_ticks.insert(cue, game.tick);
                // Things in the world never sound quite the same twice; tunes keep their pitch.
                let variation = if position.is_some() { 0.93 + 0.14 * fastrand::f32() } else { 1.0 };
                self.play(cue, position.map_or(Vec2::ZERO, |position| position - listener), slowed * variation);
            }
        }
    }
}

fn cue_for(game: &Game, event: &Event) -> Option<(Cue, Option<Vec2>)> {
    let at = |cue, position| Some((cue, Some(position)));
    match *event {
        Event::Fired { weapon, muzzle, .. } if game.rules.weapons[weapon].pellets > 4 => at(Cue::Buckshot, muzzle),
        Event::Fired { family, muzzle, .. } => at(Cue::Shot(family), muzzle),
        Event::Spat { position } => at(Cue::Shot(Family::SpiderPlasma), position),
        Event::ReloadStarted { player } => at(Cue::ClipOut, game.players[player].position),
        Event::Reloaded { player } => at(Cue::ClipIn, game.players[player].position),
        Event::Hit { position, family, .. } if family != Family::Flame => at(Cue::Hit, position),
        Event::Arc { to, .. } => at(Cue::Crackle, to),
        Event::Explosion { position, nuclear, .. } => at(if nuclear { Cue::Nuke } else { Cue::Blast }, position),
        Event::Killed(death) => at(if death.shattered { Cue::Shatter } else { Cue::Squelch }, death.position),
        Event::PlayerHurt { position, shielded, .. } => at(if shielded { Cue::Crackle } else { Cue::Hurt }, position),
        Event::BossArrived { position, .. } => at(Cue::Roar, position),
        Event::PlayerDied { .. } => Some((Cue::Knell, None)),
        Event::BonusTaken { .. } | Event::PerkTaken { .. } => Some((Cue::Pickup, None)),
        Event::LevelReached { .. } => Some((Cue::Fanfare, None)),
        Event::Hit { .. } | Event::Casing { .. } | Event::ShotEnded { .. } => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::replay::{Playback, Replay};

    #[test]
    fn every_cue_of_the_demo_is_audible_and_starts_and_ends_in_silence() {
        let (mut playback, mut cues) = (Playback::new(Replay::open("demo".as_ref()).unwrap()), HashMap::new());
        let collect = |game: &Game| cues.extend(game.events.iter().filter_map(|event| cue_for(game, event)));
        playback.seek(playback.replay.length(), collect).unwrap();
        assert!(cues.len() >= 20);
        for cue in cues.into_keys() {
            let samples = synth::render(cue);
            let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
            assert!(peak > 0.1 && samples[0] == 0.0 && samples[samples.len() - 1].abs() < 1e-3, "{cue:?}: {peak}");
        }
    }

    #[test]
    fn a_sound_to_the_east_comes_from_the_right_even_after_a_silence() {
        let (speaker, mut output) = rodio::mixer::mixer(STEREO, SAMPLE_RATE);
        let mut sound = Sound::new(Some(speaker));
        assert!(output.by_ref().take(4000).all(|sample| sample == 0.0));
        sound.play(Cue::Blast, Vec2::X * 300.0, 1.0);
        let mut energy = [0.0; 2];
        output.take(40_000).enumerate().for_each(|(index, sample)| energy[index % 2] += sample * sample);
        assert!(energy[0] > 1.0 && energy[1] > 3.0 * energy[0], "{energy:?}");
    }
}
