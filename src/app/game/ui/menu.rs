//! A column of choices that the mouse, the keyboard and a gamepad all work.

use std::ops::RangeInclusive;

use egui::{Align, Color32, Key, Pos2, Rect, Vec2, pos2, vec2};

use super::screen::{AMBER, ASH, BONE, CRIMSON, Screen};
use crate::app::game::bindings::Button;
use crate::app::game::hands::Hands;

/// What a frame asks of a menu. It takes one press at a time, so that quick ones land in order.
#[derive(Clone, Copy)]
pub struct Gesture {
    pub button: Option<Button>,
    /// On the screen.
    pub pointer: Pos2,
    pointing: bool,
    dragging: bool,
}

impl Gesture {
    pub fn take(hands: &mut Hands, screen: &Screen) -> Self {
        let press = hands.presses.pop_front();
        let (button, pointer) = (press.map(|press| press.button), press.map_or(hands.pointer, |press| press.pointer));
        let clicked = button == Some(Button::CLICK);
        let pointing = clicked || (hands.pointer_moved && press.is_none());
        Self {
            button,
            pointer: screen.locate(pointer),
            pointing,
            dragging: pointing && (clicked || hands.holds(Button::CLICK)),
        }
    }

    pub fn is(self, key: Key) -> bool {
        self.button == Some(Button::Key(key))
    }

    /// -1 for left and 1 for right.
    pub fn sideways(self) -> isize {
        isize::from(self.is(Key::ArrowRight) || self.is(Key::D))
            - isize::from(self.is(Key::ArrowLeft) || self.is(Key::A))
    }

    /// -1 for up and 1 for down.
    pub fn downward(self) -> isize {
        isize::from(self.is(Key::ArrowDown) || self.is(Key::S)) - isize::from(self.is(Key::ArrowUp) || self.is(Key::W))
    }

    pub fn points_at(self, rect: Rect) -> bool {
        self.pointing && rect.contains(self.pointer)
    }

    pub fn drags(self, rect: Rect) -> bool {
        self.dragging && rect.contains(self.pointer)
    }

    /// Whether it activates the selected thing, which lies in `rect`.
    pub fn confirms(self, rect: Rect) -> bool {
        self.is(Key::Enter) || (self.button == Some(Button::CLICK) && rect.contains(self.pointer))
    }
}

/// `index` moved by `step` around a list of `count`.
pub fn cycled(index: usize, step: isize, count: usize) -> usize {
    (index as isize + step).rem_euclid(count as isize) as usize
}

pub struct Menu<'a> {
    screen: &'a Screen,
    gesture: Gesture,
    selected: &'a mut usize,
    rows: usize,
    next_row: Rect,
}

impl<'a> Menu<'a> {
    pub fn new(screen: &'a Screen, gesture: Gesture, selected: &'a mut usize, corner: Pos2, row_size: Vec2) -> Self {
        Self { screen, gesture, selected, rows: 0, next_row: Rect::from_min_size(corner, row_size) }
    }

    /// Draws a row's label, and gives its place and whether it is selected.
    fn row(&mut self, label: &str) -> (Rect, bool) {
        let rect = self.next_row;
        if self.gesture.points_at(rect) {
            *self.selected = self.rows;
        }
        let selected = *self.selected == self.rows;
        if selected {
            self.screen.slab(rect.shrink2(vec2(0.0, 2.0)), CRIMSON.gamma_multiply(0.85));
        }
        let at = rect.left_center() + Vec2::X * if selected { 26.0 } else { 18.0 };
        self.screen.caps(at, Align::Min, rect.height() * 0.38, if selected { Color32::WHITE } else { BONE }, label);
        (self.rows, self.next_row) = (self.rows + 1, rect.translate(Vec2::Y * rect.height()));
        (rect, selected)
    }

    fn value(&self, rect: Rect, selected: bool, text: &str) {
        let color = if selected { Color32::WHITE } else { AMBER };
        self.screen.caps(rect.right_center() - Vec2::X * 20.0, Align::Max, rect.height() * 0.33, color, text);
    }

    /// Whether it was activated.
    pub fn button(&mut self, label: &str) -> bool {
        self.labelled_button(label, "")
    }

    pub fn labelled_button(&mut self, label: &str, value: &str) -> bool {
        let (rect, selected) = self.row(label);
        self.value(rect, selected, value);
        selected && self.gesture.confirms(rect)
    }

    /// Steps through some values.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        values: &[T],
        name: impl Fn(&T) -> String,
    ) {
        let (rect, selected) = self.row(label);
        let step = if selected { self.gesture.sideways() + isize::from(self.gesture.confirms(rect)) } else { 0 };
        if step != 0 {
            *value =
                values[values.iter().position(|known| known == value).map_or(0, |at| cycled(at, step, values.len()))];
        }
        self.value(rect, selected, &if selected { format!("< {} >", name(value)) } else { name(value) });
    }

    pub fn toggle(&mut self, label: &str, value: &mut bool) {
        self.choice(label, value, &[false, true], |&on| if on { "On" } else { "Off" }.to_owned());
    }

    pub fn slider(&mut self, label: &str, value: &mut f32, range: RangeInclusive<f32>) {
        self.labelled_slider(label, value, range, |value| format!("{:.0}%", value * 100.0));
    }

    /// A value in twenty steps.
    pub fn labelled_slider(
        &mut self,
        label: &str,
        value: &mut f32,
        range: RangeInclusive<f32>,
        name: impl Fn(f32) -> String,
    ) {
        const STEPS: f32 = 20.0;
        let (rect, selected) = self.row(label);
        let bar = Rect::from_center_size(pos2(rect.right() - 170.0, rect.center().y), vec2(160.0, 8.0));
        let mut share = (*value - range.start()) / (range.end() - range.start());
        let dragged = self.gesture.drags(bar.expand(14.0));
        if dragged || (selected && self.gesture.sideways() != 0) {
            share = if dragged { (self.gesture.pointer.x - bar.left()) / bar.width() } else { share };
            share = ((share * STEPS).round() + self.gesture.sideways() as f32).clamp(0.0, STEPS) / STEPS;
            *value = (egui::lerp(range, share) * 100.0).round() / 100.0;
        }
        self.screen.gauge(bar, share, if selected { Color32::WHITE } else { ASH });
        self.value(rect, selected, &name(*value));
    }

    pub fn gap(&mut self) {
        self.next_row = self.next_row.translate(Vec2::Y * 14.0);
    }
}

impl Drop for Menu<'_> {
    /// Only now is the number of rows known.
    fn drop(&mut self) {
        *self.selected = cycled(*self.selected, self.gesture.downward(), self.rows.max(1));
    }
}
