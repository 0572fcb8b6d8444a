//! The speaker and gamepads. Having neither is no error.

use egui::Key;
use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;
use rodio::mixer::Mixer;
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

use super::hands::{Hands, Pad};

pub struct Devices {
    speaker: Option<MixerDeviceSink>,
    gamepads: Option<Gilrs>,
}

impl Devices {
    pub fn open() -> Self {
        let mut speaker =
            DeviceSinkBuilder::open_default_sink().inspect_err(|error| log::info!("no sound: {error}")).ok();
        speaker.iter_mut().for_each(|speaker| speaker.log_on_drop(false));
        Self { speaker, gamepads: Gilrs::new().map_err(|error| log::info!("no gamepads: {error}")).ok() }
    }

    pub fn mixer(&self) -> Option<Mixer> {
        self.speaker.as_ref().map(|speaker| speaker.mixer().clone())
    }

    /// Reads the gamepads. Their buttons work the menus as the keys that they stand for.
    pub fn poll(&mut self, hands: &mut Hands) {
        let Some(gamepads) = &mut self.gamepads else { return };
        while let Some(event) = gamepads.next_event() {
            let EventType::ButtonPressed(button, _) = event.event else { continue };
            hands.tap(match button {
                Button::DPadUp => Key::ArrowUp,
                Button::DPadDown => Key::ArrowDown,
                Button::DPadLeft => Key::ArrowLeft,
                Button::DPadRight => Key::ArrowRight,
                Button::South => Key::Enter,
                Button::East | Button::Start => Key::Escape,
                _ => continue,
            });
        }
        let pads = gamepads.gamepads().map(|(_, pad)| Pad {
            walk: Vec2::new(pad.value(Axis::LeftStickX), -pad.value(Axis::LeftStickY)),
            aim: Vec2::new(pad.value(Axis::RightStickX), -pad.value(Axis::RightStickY)),
            fire: pad.is_pressed(Button::RightTrigger2) || pad.is_pressed(Button::RightTrigger),
            reload: pad.is_pressed(Button::West) || pad.is_pressed(Button::LeftTrigger),
        });
        hands.pads = pads.collect();
    }
}
