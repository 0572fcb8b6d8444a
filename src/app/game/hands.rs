//! What the players' hands are doing: the keyboard, the mouse and gamepads.

use std::collections::VecDeque;

use egui::{Event, Key, Pos2};
use glam::Vec2;

use super::bindings::{Bindings, Button};
use crate::arena::sim::Controls;

/// How far ahead of the player a stick aims, in units.
const STICK_REACH: f32 = 150.0;
const DEAD_ZONE: f32 = 0.2;

/// A gamepad's sticks, with +Y down, and the buttons that play.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pad {
    pub walk: Vec2,
    pub aim: Vec2,
    pub fire: bool,
    pub reload: bool,
}

impl Pad {
    fn controls(self) -> Controls {
        let live = |stick: Vec2| {
            stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
        };
        let aim = live(self.aim).normalize_or_zero() * STICK_REACH;
        Controls { fire: self.fire, reload: self.reload, ..Controls::new(live(self.walk), aim) }
    }
}

/// A button going down, and where the pointer was then.
#[derive(Clone, Copy, Debug)]
pub struct Press {
    pub button: Button,
    pub pointer: Pos2,
}

#[derive(Default)]
pub struct Hands {
    pub pads: Vec<Pad>,
    pub pointer: Pos2,
    /// Whether the pointer moved in this frame.
    pub pointer_moved: bool,
    /// Whether the window lost the keyboard in this frame.
    pub lost_focus: bool,
    /// Not yet acted on, oldest first.
    pub presses: VecDeque<Press>,
    focused: bool,
    held: Vec<Button>,
    /// Pressed since the last tick, so that a tap between two ticks still counts.
    tapped: Vec<Button>,
    /// The mouse aims once it has moved, until a stick does.
    mouse_aims: bool,
}

impl Hands {
    /// Takes in a frame's events.
    pub fn gather(&mut self, events: &[Event]) {
        (self.pointer_moved, self.lost_focus) = (false, false);
        for event in events {
            match *event {
                Event::Key { key, repeat: true, .. } if is_arrow(key) && self.presses.is_empty() => self.tap(key),
                Event::Key { key, physical_key, pressed, repeat: false, .. } => {
                    self.set(Button::Key(physical_key.unwrap_or(key)), pressed);
                }
                Event::PointerButton { button, pressed, .. } => self.set(Button::Mouse(button), pressed),
                Event::PointerMoved(pointer) => {
                    (self.pointer, self.pointer_moved, self.mouse_aims) = (pointer, true, true)
                }
                Event::WindowFocused(true) => self.focused = true,
                Event::WindowFocused(false) => {
                    // A new window is told this too, before it has ever had the keyboard.
                    self.lost_focus |= std::mem::take(&mut self.focused);
                    self.let_go();
                }
                _ => {}
            }
        }
    }

    /// Queues a press for the menus only.
    pub fn tap(&mut self, key: Key) {
        self.presses.push_back(Press { button: Button::Key(key), pointer: self.pointer });
    }

    fn set(&mut self, button: Button, pressed: bool) {
        self.held.retain(|&held| held != button);
        if pressed {
            self.held.push(button);
            self.tapped.retain(|&tapped| tapped != button);
            self.tapped.push(button);
            self.presses.push_back(Press { button, pointer: self.pointer });
        }
    }

    pub fn holds(&self, button: Button) -> bool {
        self.held.contains(&button)
    }

    /// Keeps the button that worked a menu from also working the gun. Others that are still held go on counting.
    pub fn spend(&mut self, button: Button) {
        self.held.retain(|&held| held != button);
        self.tapped.clear();
    }

    /// Forgets what is held, for when the releases will go elsewhere.
    pub fn let_go(&mut self) {
        self.held.clear();
        self.tapped.clear();
    }

    /// Whether the first player aims with the mouse.
    pub fn mouse_aims(&self) -> bool {
        self.mouse_aims
    }

    /// Each player's controls for one tick; None for a player with nothing to hold.
    ///
    /// The first player has the keyboard and the mouse, which points at `mouse_aim`, and a gamepad if one is spare.
    pub fn controls(&mut self, players: usize, bindings: &Bindings, mouse_aim: Vec2) -> Vec<Option<Controls>> {
        let mut pads = self.pads.iter().map(|pad| pad.controls());
        let pad = if self.pads.len() >= players { pads.next() } else { None }.unwrap_or_default();
        self.mouse_aims &= pad.aim == [0; 2];
        let down = |button| self.holds(button) || self.tapped.contains(&button);
        let axis = |less, more| f32::from(down(more)) - f32::from(down(less));
        let walk = Vec2::new(axis(bindings.left, bindings.right), axis(bindings.up, bindings.down));
        let desk = Controls::new(walk.normalize_or_zero(), mouse_aim);
        let first = Controls {
            walk: if walk == Vec2::ZERO { pad.walk } else { desk.walk },
            aim: if self.mouse_aims { desk.aim } else { pad.aim },
            fire: down(bindings.fire) || pad.fire,
            reload: down(bindings.reload) || pad.reload,
        };
        self.tapped.clear();
        [Some(first)].into_iter().chain((1..players).map(|_| pads.next())).collect()
    }
}

fn is_arrow(key: Key) -> bool {
    matches!(key, Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_ticks_counts_once_and_keys_go_by_their_place() {
        let (mut hands, modifiers) = (Hands::default(), egui::Modifiers::NONE);
        // The key at W's place on a French keyboard.
        let z = |pressed| Event::Key { key: Key::Z, physical_key: Some(Key::W), pressed, repeat: false, modifiers };
        hands.gather(&[z(true), z(false)]);
        let mut walk = || hands.controls(1, &Bindings::default(), Vec2::ZERO)[0].unwrap().walk;
        assert_eq!([walk(), walk()], [[0, -127], [0, 0]]);
    }

    #[test]
    fn only_a_window_that_had_the_keyboard_can_lose_it() {
        let mut hands = Hands::default();
        let lost = [false, true, false, false].map(|focused| {
            hands.gather(&[Event::WindowFocused(focused)]);
            hands.lost_focus
        });
        assert_eq!(lost, [false, false, true, false]);
    }

    #[test]
    fn gamepads_go_to_the_later_players_first() {
        let pad = Pad { walk: Vec2::new(0.1, 0.1), aim: Vec2::X, fire: true, reload: false };
        let mut hands = Hands { pads: vec![pad], ..Hands::default() };
        let expected = Controls { walk: [0, 0], aim: [1200, 0], fire: true, reload: false };
        assert_eq!(hands.controls(1, &Bindings::default(), Vec2::Y), [Some(expected)]);
        assert_eq!(hands.controls(3, &Bindings::default(), Vec2::Y), [Some(Controls::default()), Some(expected), None]);
    }
}
