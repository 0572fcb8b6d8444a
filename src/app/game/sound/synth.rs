//! Every sound of the game, synthesized from sweeps and filtered noise.

use std::f32::consts::TAU;

use crate::arena::sim::Family;

pub const SAMPLE_RATE: u32 = 44_100;
/// A layer ends after this many of its time constants.
const TAIL: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cue {
    Shot(Family),
    Buckshot,
    Hit,
    Squelch,
    Shatter,
    Crackle,
    Blast,
    Nuke,
    ClipOut,
    ClipIn,
    Hurt,
    Knell,
    Pickup,
    Fanfare,
    Roar,
    Click,
}

#[derive(Clone, Copy)]
enum Voice {
    Sine,
    Saw,
    /// Low-passed at the layer's pitch.
    Noise,
}

/// A voice that glides between two pitches as it dies away.
#[derive(Clone, Copy)]
struct Layer {
    voice: Voice,
    hertz: [f32; 2],
    /// Its time constant, in seconds.
    decay: f32,
    gain: f32,
    delay: f32,
}

impl Layer {
    fn after(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    fn mix_into(self, samples: &mut Vec<f32>, rng: &mut fastrand::Rng) {
        let rate = SAMPLE_RATE as f32;
        let (start, length) = ((self.delay * rate) as usize, (self.decay * TAIL * rate) as usize);
        samples.resize(samples.len().max(start + length), 0.0);
        let (mut phase, mut filtered) = (0.0f32, [0.0f32; 2]);
        for (step, sample) in samples[start..start + length].iter_mut().enumerate() {
            let seconds = step as f32 / rate;
            let fading = (-seconds / self.decay).exp();
            let pitch = (self.hertz[1] + (self.hertz[0] - self.hertz[1]) * fading) / rate;
            phase = (phase + pitch).fract();
            let wave = match self.voice {
                Voice::Sine => (phase * TAU).sin(),
                Voice::Saw => {
                    (1..=5u8).map(f32::from).map(|harmonic| (phase * TAU * harmonic).sin() / harmonic).sum::<f32>()
                        * 0.6
                }
                Voice::Noise => {
                    let openness = 1.0 - (-TAU * pitch).exp();
                    filtered[0] += (rng.f32() * 2.0 - 1.0 - filtered[0]) * openness;
                    filtered[1] += (filtered[0] - filtered[1]) * openness;
                    // A closed filter passes little, so it is made up for.
                    filtered[1] * 1.5 / openness.sqrt()
                }
            };
            // It starts and ends at silence, or it would click.
            *sample += wave * self.gain * (seconds * 1000.0).min(1.0) * (fading - (-TAIL).exp());
        }
    }
}

fn layers(cue: Cue) -> Vec<Layer> {
    let layer = |voice| move |from, to, decay, gain| Layer { voice, hertz: [from, to], decay, gain, delay: 0.0 };
    let (sine, saw, noise) = (layer(Voice::Sine), layer(Voice::Saw), layer(Voice::Noise));
    let arpeggio = |notes: &[f32], step: f32, decay: f32| {
        let notes = notes.iter().zip(0u8..);
        notes.map(|(&hertz, index)| saw(hertz, hertz, decay, 0.22).after(step * f32::from(index))).collect()
    };
    match cue {
        Cue::Shot(Family::Bullet) => {
            vec![noise(6000.0, 500.0, 0.03, 0.6), sine(220.0, 50.0, 0.035, 0.6), noise(700.0, 250.0, 0.12, 0.1)]
        }
        Cue::Shot(Family::Gauss) => {
            vec![noise(9000.0, 900.0, 0.03, 0.6), saw(3200.0, 140.0, 0.09, 0.4), sine(130.0, 40.0, 0.12, 0.6)]
        }
        Cue::Shot(Family::Fire) => vec![noise(2600.0, 260.0, 0.08, 0.6), sine(170.0, 45.0, 0.06, 0.6)],
        Cue::Shot(Family::Ion) => {
            vec![saw(1500.0, 160.0, 0.055, 0.3), saw(1560.0, 150.0, 0.055, 0.3), noise(8000.0, 3000.0, 0.02, 0.2)]
        }
        Cue::Shot(Family::Plasma) => vec![sine(820.0, 90.0, 0.05, 0.55), saw(410.0, 60.0, 0.05, 0.25)],
        Cue::Shot(Family::SpiderPlasma) => vec![sine(160.0, 620.0, 0.05, 0.3), noise(900.0, 2400.0, 0.04, 0.15)],
        Cue::Shot(Family::Pulse) => vec![sine(340.0, 55.0, 0.06, 0.75), noise(500.0, 150.0, 0.05, 0.2)],
        Cue::Shot(Family::Shrink) => vec![sine(300.0, 1900.0, 0.05, 0.35), sine(450.0, 2800.0, 0.05, 0.15)],
        Cue::Shot(Family::Rocket) => vec![noise(500.0, 2600.0, 0.16, 0.4), sine(130.0, 50.0, 0.06, 0.6)],
        Cue::Shot(Family::Flame) => vec![noise(350.0, 900.0, 0.07, 0.16)],
        Cue::Buckshot => vec![
            noise(5000.0, 220.0, 0.075, 0.9),
            sine(150.0, 38.0, 0.08, 0.8),
            noise(3500.0, 1500.0, 0.012, 0.25).after(0.3),
        ],
        Cue::Hit => vec![noise(1300.0, 300.0, 0.018, 0.25), sine(190.0, 80.0, 0.02, 0.2)],
        Cue::Squelch => vec![
            noise(1800.0, 180.0, 0.06, 0.35),
            saw(210.0, 55.0, 0.07, 0.22),
            noise(500.0, 120.0, 0.03, 0.3).after(0.3),
        ],
        Cue::Shatter => {
            [arpeggio(&[3100.0, 2350.0, 3900.0], 0.025, 0.03), vec![noise(9000.0, 5000.0, 0.05, 0.3)]].concat()
        }
        Cue::Crackle => vec![
            noise(9000.0, 4000.0, 0.02, 0.2),
            saw(110.0, 95.0, 0.04, 0.15),
            noise(7000.0, 3000.0, 0.015, 0.2).after(0.035),
        ],
        Cue::Blast => vec![noise(2400.0, 90.0, 0.2, 0.9), sine(110.0, 32.0, 0.18, 0.9)],
        Cue::Nuke => vec![noise(3200.0, 200.0, 0.25, 1.0), noise(300.0, 50.0, 0.8, 0.9), sine(80.0, 24.0, 0.7, 1.0)],
        Cue::ClipOut => vec![noise(4200.0, 1500.0, 0.01, 0.3), sine(520.0, 380.0, 0.02, 0.12).after(0.06)],
        Cue::ClipIn => vec![noise(2600.0, 900.0, 0.012, 0.35), noise(5200.0, 2200.0, 0.012, 0.4).after(0.08)],
        Cue::Hurt => vec![saw(170.0, 95.0, 0.07, 0.5), noise(1100.0, 300.0, 0.04, 0.4)],
        Cue::Knell => arpeggio(&[220.0, 174.6, 146.8, 110.0], 0.22, 0.35),
        Cue::Pickup => arpeggio(&[659.3, 987.8], 0.06, 0.07),
        Cue::Fanfare => arpeggio(&[392.0, 523.3, 659.3, 784.0], 0.08, 0.16),
        Cue::Roar => vec![saw(92.0, 48.0, 0.45, 0.5), saw(97.0, 51.0, 0.45, 0.5), noise(800.0, 200.0, 0.35, 0.3)],
        Cue::Click => vec![sine(900.0, 700.0, 0.015, 0.2)],
    }
}

/// Mono samples within -1 and 1.
pub fn render(cue: Cue) -> Vec<f32> {
    let (mut samples, mut rng) = (Vec::new(), fastrand::Rng::with_seed(1));
    layers(cue).into_iter().for_each(|layer| layer.mix_into(&mut samples, &mut rng));
    samples.into_iter().map(f32::tanh).collect()
}
