//! Which key or mouse button does what.

use egui::{Key, PointerButton};
use serde::{Deserialize, Serialize};

const MOUSE_NAMES: [(PointerButton, &str); 5] = [
    (PointerButton::Primary, "Mouse Left"),
    (PointerButton::Secondary, "Mouse Right"),
    (PointerButton::Middle, "Mouse Middle"),
    (PointerButton::Extra1, "Mouse Back"),
    (PointerButton::Extra2, "Mouse Forward"),
];

/// A key, by its place on a US keyboard whatever the layout, or a mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub enum Button {
    Key(Key),
    Mouse(PointerButton),
}

impl Button {
    pub const CLICK: Self = Self::Mouse(PointerButton::Primary);

    pub fn name(self) -> &'static str {
        match self {
            Self::Key(key) => key.name(),
            Self::Mouse(button) => MOUSE_NAMES[button as usize].1,
        }
    }
}

impl From<Button> for &'static str {
    fn from(button: Button) -> Self {
        button.name()
    }
}

impl TryFrom<String> for Button {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let mouse = MOUSE_NAMES.iter().find(|(_, known)| *known == name).map(|&(button, _)| Self::Mouse(button));
        mouse.or(Key::from_name(&name).map(Self::Key)).ok_or_else(|| format!("there is no key named {name:?}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bindings {
    pub up: Button,
    pub down: Button,
    pub left: Button,
    pub right: Button,
    pub fire: Button,
    pub reload: Button,
    pub perk: Button,
}

impl Default for Bindings {
    fn default() -> Self {
        let [up, down, left, right, reload, perk] =
            [Key::W, Key::S, Key::A, Key::D, Key::R, Key::Space].map(Button::Key);
        Self { up, down, left, right, fire: Button::CLICK, reload, perk }
    }
}

impl Bindings {
    /// Each action's label and button.
    pub fn actions(&mut self) -> [(&'static str, &mut Button); 7] {
        [
            ("Move up", &mut self.up),
            ("Move down", &mut self.down),
            ("Move left", &mut self.left),
            ("Move right", &mut self.right),
            ("Fire", &mut self.fire),
            ("Reload", &mut self.reload),
            ("Choose a perk", &mut self.perk),
        ]
    }

    /// Gives an action a button. An action that had it takes the old one in exchange, so none is left unbound.
    pub fn bind(&mut self, action: usize, button: Button) {
        let mut actions = self.actions();
        let old = *actions[action].1;
        actions.iter_mut().filter(|(_, bound)| **bound == button).for_each(|(_, bound)| **bound = old);
        *actions[action].1 = button;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_button_is_found_by_its_name() {
        let buttons =
            Key::ALL.iter().copied().map(Button::Key).chain(MOUSE_NAMES.map(|(button, _)| Button::Mouse(button)));
        buttons.for_each(|button| assert_eq!(Button::try_from(button.name().to_owned()), Ok(button)));
    }

    #[test]
    fn binding_a_taken_button_swaps_the_two() {
        let mut bindings = Bindings::default();
        bindings.bind(4, Button::Key(Key::Space));
        assert_eq!((bindings.fire, bindings.perk), (Button::Key(Key::Space), Button::CLICK));
    }
}
