//! What playing and watching share: the player's options, hands, sound, the console and the function keys.

use std::path::PathBuf;

use alizarin::{DebugView, Mode, Settings, Signal};
use egui::{Align, Event, Key, Vec2};

use super::bindings::Button;
use super::console::{Console, Request, other_mode};
use super::devices::Devices;
use super::hands::Hands;
use super::options::Options;
use super::sound::Sound;
use super::store::{Folders, Stored};
use super::ui::screen::{BONE, Screen};
use crate::app::{name_of, picture};
use crate::arena::look::View;

const NOTICE_SECONDS: f32 = 2.0;

/// The player's folders and what was saved in them.
pub struct Profile {
    pub folders: Folders,
    pub options: Options,
}

impl Profile {
    pub fn load() -> anyhow::Result<Self> {
        let folders = Folders::find()?;
        Ok(Self { options: Options::load(&options_path(&folders)), folders })
    }
}

fn options_path(folders: &Folders) -> PathBuf {
    folders.config.join("settings.toml")
}

pub struct Shell {
    pub folders: Folders,
    /// Change them freely: they are applied and saved as the frame ends.
    pub options: Options,
    /// How this launch draws.
    pub settings: Settings,
    pub hands: Hands,
    pub sound: Sound,
    /// What the last frame was shown in.
    pub signal: Option<Signal>,
    /// Whether this frame's page wants the calibration picture behind it.
    pub calibrates: bool,
    /// With its extension.
    pub wants_screenshot: Option<&'static str>,
    pub wants_to_quit: bool,
    /// The picture has nothing to do with the last one.
    pub camera_cut: bool,
    saved: Options,
    console: Console,
    devices: Devices,
    /// With the seconds that it has left.
    notice: (String, f32),
}

impl Shell {
    pub fn new(Profile { folders, options }: Profile, settings: Settings) -> Self {
        let devices = Devices::open();
        Self {
            folders,
            options,
            settings,
            hands: Hands::default(),
            sound: Sound::new(devices.mixer()),
            signal: None,
            calibrates: false,
            wants_screenshot: None,
            wants_to_quit: false,
            camera_cut: false,
            saved: options,
            console: Console::default(),
            devices,
            notice: Default::default(),
        }
    }

    /// Sorts a frame's events between the function keys, the console and the players' hands.
    pub fn begin_frame(&mut self, events: &[Event]) {
        let mut for_hands = Vec::new();
        for event in events {
            let (pressed, modifiers) = match *event {
                Event::Key { key, physical_key, pressed: true, repeat: false, modifiers } => {
                    (physical_key.or(Some(key)), modifiers)
                }
                _ => Default::default(),
            };
            match pressed {
                Some(Key::Backtick) => self.console.open ^= true,
                Some(Key::F4) => self.choose_mode(other_mode(self.settings.mode)),
                Some(Key::F6) => {
                    self.cycle_debug_view(matches!(event, Event::Key { modifiers, .. } if modifiers.shift))
                }
                Some(Key::F11) => self.options.fullscreen ^= true,
                Some(Key::F12) => self.wants_screenshot = Some(picture::screenshot_extension(modifiers)),
                _ if self.console.open => match self.console.handle(event, &mut self.settings) {
                    Some(Request::ChooseMode(mode)) => self.choose_mode(mode),
                    Some(Request::Quit) => self.wants_to_quit = true,
                    None => {}
                },
                _ => for_hands.push(event.clone()),
            }
        }
        self.hands.gather(&for_hands);
        self.devices.poll(&mut self.hands);
        if self.console.open {
            self.hands.let_go();
        }
        self.sound.volume = self.options.volume;
    }

    pub fn end_frame(&mut self, screen: &Screen, seconds: f32) {
        let (notice, seconds_left) = &mut self.notice;
        if *seconds_left > 0.0 {
            screen.caps(screen.rect.right_top() + Vec2::new(-28.0, 100.0), Align::Max, 11.0, BONE, notice);
            *seconds_left -= seconds;
        }
        if self.console.open {
            self.console.draw(screen);
        }
        self.options.apply_changes(&self.saved, &mut self.settings);
        // A slider is saved once it is let go.
        if !self.hands.holds(Button::CLICK) {
            self.save_options();
        }
    }

    pub fn save_options(&mut self) {
        if std::mem::replace(&mut self.saved, self.options) != self.options {
            let saved = Options::update(&options_path(&self.folders), |options| *options = self.options);
            self.report("Options not saved", saved);
        }
    }

    fn cycle_debug_view(&mut self, backward: bool) {
        let views = DebugView::ALL;
        let shown = views.iter().position(|&view| view == self.settings.debug_view).unwrap_or(0);
        self.settings.debug_view = views[(shown + if backward { views.len() - 1 } else { 1 }) % views.len()];
        self.notice = (format!("Debug view: {}", name_of(&self.settings.debug_view)), NOTICE_SECONDS);
    }

    /// The console stops the clock.
    pub fn is_typing(&self) -> bool {
        self.console.open
    }

    /// Switches the lighting, as the player's lasting choice.
    pub fn choose_mode(&mut self, mode: Mode) {
        (self.options.mode, self.settings.mode) = (mode, mode);
        self.announce(&format!("Lighting: {}", name_of(&mode)));
    }

    pub fn announce(&mut self, text: &str) {
        self.notice = (text.to_owned(), NOTICE_SECONDS);
    }

    /// Tells of a failure that the game can go on after.
    pub fn report<T>(&mut self, headline: &str, outcome: anyhow::Result<T>) -> Option<T> {
        let tell = |error| {
            log::warn!("{headline}: {error:#}");
            self.announce(headline);
        };
        outcome.map_err(tell).ok()
    }

    pub fn view(&self, screen: &Screen, blend: f32) -> View {
        let (shake, flashes) = (self.options.shake, self.options.flashes());
        View { blend, shake, flashes, ..View::of(screen.pixels().into(), &self.settings) }
    }
}
