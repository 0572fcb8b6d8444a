//! Watching a replay: pause, step, speed and a seek bar.

use anyhow::Result;
use egui::{Align, Key, Rect, Vec2, vec2};

use super::host::Program;
use super::run::Metronome;
use super::shell::Shell;
use super::spectacle::Spectacle;
use super::ui::hud::clock;
use super::ui::menu::Gesture;
use super::ui::screen::{ASH, BONE, CRIMSON, PANEL, Screen};
use crate::arena::look::Look;
use crate::arena::replay::Playback;
use crate::arena::sim::TICKS_PER_SECOND;

const SKIP_TICKS: u32 = 5 * TICKS_PER_SECOND;
const HINT: &str = "Space: pause   Comma / period: step   Left / right: skip   Up / down: speed";

pub struct Watcher {
    playback: Playback,
    spectacle: Spectacle,
    metronome: Metronome,
    paused: bool,
    speed: f32,
}

impl Watcher {
    pub fn new(playback: Playback) -> Self {
        let spectacle = Spectacle::new(playback.game(), playback.replay.header.daylight);
        Self { playback, spectacle, metronome: Metronome::default(), paused: false, speed: 1.0 }
    }

    /// Goes to a tick, or to the end, with sound if it is playing there and not jumping.
    fn go_to(&mut self, tick: u32, shell: &mut Shell, playing: bool) -> Result<()> {
        let tick = tick.min(self.playback.replay.length());
        shell.camera_cut |= !playing && tick.abs_diff(self.playback.game().tick) > 1;
        self.playback.seek(tick, |game| {
            self.spectacle.observe(game);
            if playing {
                shell.sound.hear(game);
            }
        })
    }

    fn obey(&mut self, gesture: Gesture, bar: Rect, shell: &mut Shell) -> Result<()> {
        let (now, length) = (self.playback.game().tick, self.playback.replay.length());
        self.paused ^= gesture.is(Key::Space) || gesture.is(Key::Enter);
        self.paused |= gesture.is(Key::Comma) || gesture.is(Key::Period);
        self.speed = (self.speed * 2f32.powi(-gesture.downward() as i32)).clamp(0.125, 16.0);
        shell.wants_to_quit |= gesture.is(Key::Escape);
        let target = if gesture.drags(bar.expand(16.0)) {
            ((gesture.pointer.x - bar.left()) / bar.width() * length as f32) as u32
        } else if gesture.is(Key::Home) {
            0
        } else {
            let step = i32::from(gesture.is(Key::Period)) - i32::from(gesture.is(Key::Comma));
            now.saturating_add_signed(step + gesture.sideways() as i32 * SKIP_TICKS as i32)
        };
        self.go_to(target, shell, false)
    }

    fn draw_bar(&self, screen: &Screen, bar: Rect) {
        let (now, length) = (self.playback.game().tick, self.playback.replay.length());
        screen.slab(bar.expand2(vec2(24.0, 32.0)), PANEL);
        screen.gauge(bar, now as f32 / length.max(1) as f32, CRIMSON);
        let pace = if self.paused { "Paused".to_owned() } else { format!("{}x", self.speed) };
        let position = format!("{} / {}   tick {now}", clock(now), clock(length));
        screen.caps(bar.left_top() - Vec2::Y * 16.0, Align::Min, 10.0, BONE, &position);
        screen.caps(bar.right_top() - Vec2::Y * 16.0, Align::Max, 10.0, BONE, &pace);
        screen.caps(bar.center_bottom() + Vec2::Y * 17.0, Align::Center, 7.5, ASH, HINT);
    }
}

impl Program for Watcher {
    fn frame(&mut self, shell: &mut Shell, screen: &Screen, seconds: f32) -> Result<()> {
        let bar = Rect::from_center_size(screen.rect.center_bottom() - Vec2::Y * 136.0, vec2(620.0, 7.0));
        self.obey(Gesture::take(&mut shell.hands, screen), bar, shell)?;
        let now = self.playback.game().tick;
        if self.paused || shell.is_typing() || now == self.playback.replay.length() {
            self.metronome.blend = 1.0;
        } else {
            let ticks = self.metronome.advance(seconds, self.speed);
            self.go_to(now + ticks, shell, true)?;
        }
        let view = shell.view(screen, self.metronome.blend);
        self.spectacle.look.draw(self.playback.game(), view);
        self.spectacle.draw_hud(screen, self.playback.game(), view, None);
        self.draw_bar(screen, bar);
        Ok(())
    }

    fn look(&self) -> &Look {
        &self.spectacle.look
    }

    fn close(&mut self, _: &mut Shell) {
        log::info!("stopped after {}", self.playback.game().summary());
    }
}
