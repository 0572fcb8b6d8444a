//! The viewer's keys, pointer and dropped files.

use std::ops::ControlFlow;

use alizarin::glam::{Vec2, Vec3};
use egui::{Key, PointerButton, Sense};

use super::wipe::Wipe;
use super::{Frame, MODES, TOUR_STOP_SECONDS, Viewer, Viewpoint};

pub const HELP: [(&str, &str); 15] = [
    ("Drag", "orbit"),
    ("Right drag", "look around"),
    ("Middle or Shift drag", "pan"),
    ("Wheel", "zoom"),
    ("W A S D, Q E", "fly; Shift is faster"),
    ("F", "frame the scene"),
    ("C", "next camera"),
    ("R", "classic, real time, path traced"),
    ("V", "split-screen wipe"),
    ("Space", "play or pause"),
    ("N, T", "next stop, tour"),
    ("H", "hide the panel"),
    ("F3, F11", "times, fullscreen"),
    ("F12, Shift F12", "screenshot, as EXR"),
    ("Esc", "quit"),
];

impl Viewer {
    pub(super) fn take_keys(&mut self, frame: &mut Frame) -> ControlFlow<()> {
        let input = frame.ui.input(Clone::clone);
        if let Some(file) = input.raw.dropped_files.last() {
            self.tour = None;
            self.open(file.path().into());
        }
        // Escape has already left a field or closed a list by now, and must not also quit.
        let panel_has_keys = frame.ui.egui_wants_keyboard_input() || egui::Popup::is_any_open(frame.ui);
        if std::mem::replace(&mut self.panel_had_keys, panel_has_keys) || panel_has_keys {
            return ControlFlow::Continue(());
        }
        for event in &input.events {
            let egui::Event::Key { key, pressed: true, repeat: false, modifiers, .. } = event else { continue };
            match key {
                Key::Escape => return ControlFlow::Break(()),
                Key::F => self.cut_to(Viewpoint::Framing),
                Key::C => self.cut_to(Viewpoint::Camera(self.next_camera() % self.stage.cameras().len().max(1))),
                Key::R => {
                    let mode = &mut frame.renderer.settings.mode;
                    *mode = MODES.into_iter().skip_while(|other| other != mode).nth(1).unwrap_or(MODES[0]);
                }
                Key::V => self.toggle_wipe(frame),
                Key::Space => self.playhead.is_playing ^= true,
                Key::N => self.next_stop(),
                Key::T => self.toggle_tour(),
                Key::H => self.shows_panel ^= true,
                Key::F12 => self.wants_screenshot = Some(crate::app::picture::screenshot_extension(*modifiers)),
                _ => {}
            }
        }
        let axis = |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        let way = Vec3::new(axis(Key::A, Key::D), axis(Key::Q, Key::E), axis(Key::W, Key::S));
        if way != Vec3::ZERO {
            let haste = if input.modifiers.shift { 4.0 } else { 1.0 };
            self.navigate(|navigator| navigator.fly(way.normalize() * haste * frame.seconds.min(0.25)));
        }
        ControlFlow::Continue(())
    }

    pub(super) fn take_pointer(&mut self, frame: &Frame) {
        let window = frame.ui.max_rect();
        let picture = frame.ui.interact(window, egui::Id::unique("picture"), Sense::DRAG);
        let drag = Vec2::new(picture.drag_delta().x, picture.drag_delta().y) / window.height();
        if drag != Vec2::ZERO {
            let pans = picture.dragged_by(PointerButton::Middle) || frame.ui.input(|input| input.modifiers.shift);
            self.navigate(|navigator| match () {
                () if picture.dragged_by(PointerButton::Secondary) => navigator.look(drag / 2.0),
                () if pans => navigator.pan(drag),
                () => navigator.orbit(drag),
            });
        }
        let zoom = frame.ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        if picture.hovered() && zoom != 1.0 {
            self.navigate(|navigator| navigator.zoom(zoom));
        }
    }

    pub(super) fn toggle_tour(&mut self) {
        self.tour = self.tour.xor(Some(TOUR_STOP_SECONDS));
    }

    pub(super) fn toggle_wipe(&mut self, frame: &Frame) {
        if self.wipe.take().is_none() {
            self.wipe = self.report(Wipe::new(frame.renderer, &self.options));
        }
    }
}
