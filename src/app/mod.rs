//! What the user sees and touches: the window, the viewer and the game.

pub mod game;
pub mod picture;
pub mod stage;
pub mod viewer;
pub mod window;

use alizarin::Settings;
use serde_json::{Map, Value};

/// How a value is written in settings and on the command line.
pub fn name_of(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default().trim_matches('"').into()
}

/// Every setting's value. They pass through text, which keeps 0.35 from widening to 0.3499999940395355.
pub fn settings_by_name(settings: &Settings) -> Map<String, Value> {
    serde_json::to_string(settings).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}
