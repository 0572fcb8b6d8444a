//! Holds a frame rate by moving up and down a ladder of quality. It reads only GPU time, which vsync does not change.

mod ladder;
#[cfg(test)]
mod tests;

use self::ladder::{Rung, ladder};
use super::warnings::Warnings;
use super::{Mode, Settings, WarningCode};
use crate::gpu::{DeviceKind, FRAMES_IN_FLIGHT};

/// Shares of a frame's time: above the first it steps down, and it steps to where it expects the second.
const LIMIT: f32 = 0.97;
const AIM: f32 = 0.92;
/// Below this it tries the next rung up whatever it expects, since its guesses may be too wary.
const SLACK: f32 = 0.75;
/// It judges the median of at least this many frames and milliseconds, so one slow frame moves nothing.
const LEAST_FRAMES: usize = 3;
const LEAST_MS: f32 = 120.0;
/// A step up that was too costly is tried again after this long, and after twice as long each time it fails again;
/// or once the scene costs this share of what it did.
const RETRY_MS: f32 = 30_000.0;
const RETRY_SHARE: f32 = 0.85;
/// On the last rung and over the limit for this long, it warns.
const PATIENCE_MS: f32 = 5000.0;
/// A software driver gets 640 by 360 pixels and 30 frames a second, unless a target is set.
const SOFTWARE_RENDERSIZE: f32 = 0.5;
const SOFTWARE_FPS: f32 = 30.0;

pub struct Governor {
    pub refresh_rate: f32,
    is_software: bool,
    /// The share of the top rung's cost that it starts from.
    first_share: f32,
    rungs: Vec<Rung>,
    /// An index into `rungs`, where 0 is the best.
    rung: usize,
    /// Frames still to come back that were drawn before the last step.
    stale_frames: usize,
    samples: Vec<f32>,
    /// The scene's load before the last step, if that was upward and has not been judged yet.
    rose_at: Option<f32>,
    barred: Option<Bar>,
    /// Steps up that have failed in a row.
    failures: i32,
    overloaded_ms: f32,
}

/// A rung that proved too costly. Without this, a wrong guess of its cost would be made over and over.
struct Bar {
    rung: usize,
    load: f32,
    left_ms: f32,
}

impl Governor {
    pub fn new(device: DeviceKind, has_ray_tracing: bool) -> Self {
        let first_share = match device {
            DeviceKind::Discrete if has_ray_tracing => 1.0,
            DeviceKind::Discrete => 0.6,
            DeviceKind::Integrated | DeviceKind::Other | DeviceKind::Software => 0.3,
        };
        let (rungs, rung, stale_frames, samples, rose_at, barred, failures, overloaded_ms) = Default::default();
        let (refresh_rate, is_software) = (60.0, device == DeviceKind::Software);
        Self {
            refresh_rate,
            is_software,
            first_share,
            rungs,
            rung,
            stale_frames,
            samples,
            rose_at,
            barred,
            failures,
            overloaded_ms,
        }
    }

    /// Takes the newest finished frame's time, which is 0 without a timer, and returns what to draw the next with.
    pub fn steer(&mut self, settings: &Settings, gpu_ms: f32, warnings: &mut Warnings) -> Settings {
        // The path tracer has no rungs, and a change would make it start over.
        if !settings.governor || settings.mode == Mode::Reference {
            self.stale_frames = FRAMES_IN_FLIGHT;
            return settings.clone();
        }
        self.follow(ladder(settings));
        let usual_fps = if self.is_software { self.refresh_rate.min(SOFTWARE_FPS) } else { self.refresh_rate };
        let fps = if settings.target_fps > 0.0 { settings.target_fps } else { usual_fps };
        if let Some((median, span_ms)) = self.measure(gpu_ms, 1000.0 / fps) {
            let share = median * fps / 1000.0;
            let is_stuck = share > LIMIT && self.rung == self.rungs.len() - 1;
            self.overloaded_ms = if is_stuck { self.overloaded_ms + span_ms } else { 0.0 };
            if self.overloaded_ms > PATIENCE_MS {
                let cause = format!("{fps:.0} is out of reach, as the cheapest frame takes {median:.1} ms");
                warnings.raise(WarningCode::TargetOutOfReach, "target_fps", &cause);
            }
            self.judge(share, span_ms);
        }
        let mut governed = self.rungs[self.rung].applied_to(settings);
        if self.is_software && settings.target_fps == 0.0 {
            let cap = Some(settings.rendersize).filter(|&cap| cap > 0.0).unwrap_or(f32::MAX);
            governed.rendersize = cap.min(SOFTWARE_RENDERSIZE);
        }
        governed
    }

    /// When the user's settings change, it goes to the rung of theirs that costs what the present one does.
    fn follow(&mut self, rungs: Vec<Rung>) {
        if rungs != self.rungs {
            let cost = match self.rungs.get(self.rung) {
                None => self.first_share * rungs[0].cost(),
                Some(_) if self.rung == 0 => f32::MAX,
                Some(present) => present.cost(),
            };
            (self.rungs, self.rose_at, self.barred) = (rungs, None, None);
            self.step_to(self.best_within(cost));
        }
    }

    /// Once there are enough frames, gives their median and about how long they were shown for.
    fn measure(&mut self, gpu_ms: f32, frame_ms: f32) -> Option<(f32, f32)> {
        if self.stale_frames > 0 {
            self.stale_frames -= 1;
        } else if gpu_ms > 0.0 {
            self.samples.push(gpu_ms);
        }
        self.samples.sort_by(f32::total_cmp);
        let (count, median) = (self.samples.len(), *self.samples.get(self.samples.len() / 2)?);
        let span_ms = count as f32 * median.max(frame_ms);
        (count >= LEAST_FRAMES && span_ms >= LEAST_MS).then(|| {
            self.samples.clear();
            (median, span_ms)
        })
    }

    /// `share` is the part of a frame's time that the GPU has been taking.
    fn judge(&mut self, share: f32, span_ms: f32) {
        let load = share / self.rungs[self.rung].cost();
        let (fitting, rose_at) = (self.best_within(AIM / load), self.rose_at.take());
        self.barred.take_if(|bar| {
            bar.left_ms -= span_ms;
            bar.left_ms < 0.0 || load < bar.load * RETRY_SHARE
        });
        if let Some(load) = rose_at.filter(|_| share > LIMIT) {
            self.barred = Some(Bar { rung: self.rung, load, left_ms: RETRY_MS * 2f32.powi(self.failures) });
            self.failures += 1;
        } else if rose_at.is_some() {
            self.failures = 0;
        }
        let hoped = if share < SLACK { fitting.min(self.rung.saturating_sub(1)) } else { fitting };
        let allowed = hoped.max(self.barred.as_ref().map_or(0, |bar| bar.rung + 1));
        if share > LIMIT && fitting > self.rung {
            self.step_to(fitting);
        } else if allowed < self.rung {
            self.rose_at = Some(load);
            self.step_to(allowed);
        }
    }

    /// The last rung, if none is that cheap.
    fn best_within(&self, cost: f32) -> usize {
        self.rungs.iter().position(|rung| rung.cost() <= cost).unwrap_or(self.rungs.len() - 1)
    }

    fn step_to(&mut self, rung: usize) {
        (self.rung, self.stale_frames) = (rung, FRAMES_IN_FLIGHT);
        self.samples.clear();
    }
}
