//! A control for each of the renderer's settings, made from their serialized form so that none can be missed.

use alizarin::{DebugView, Hdr, Preset, Settings, ToneMap};
use egui::{Grid, Slider, Ui};
use serde_json::Value;

use super::{pick, row};
use crate::app::{name_of, settings_by_name};

pub fn show(ui: &mut Ui, settings: &mut Settings) {
    ui.horizontal(|ui| {
        for preset in Preset::ALL {
            let mut applied = settings.clone();
            applied.apply(preset);
            if ui.selectable_label(applied == *settings, name_of(&preset)).clicked() {
                *settings = applied;
            }
        }
    });
    Grid::new("settings").show(ui, |ui| {
        // The mode has its own buttons, at the top of the panel.
        for (name, value) in settings_by_name(settings).into_iter().filter(|(name, _)| name != "mode") {
            if let Some(text) = control(ui, &name, value) {
                // A slider passes over values that a setting refuses, such as an interval of 3.
                let _ = settings.set(&name, &text);
            }
        }
    });
}

/// Gives the new value, if the user has just changed it.
fn control(ui: &mut Ui, name: &str, value: Value) -> Option<String> {
    let label = name.replace('_', " ");
    match (&value, Settings::range(name)) {
        (&Value::Bool(mut is_on), _) => {
            row(ui, &label, |ui| ui.checkbox(&mut is_on, "")).changed().then(|| is_on.to_string())
        }
        (Value::Number(number), Some(range)) => {
            let mut amount = number.as_f64()? as f32;
            let slider = Slider::new(&mut amount, range).max_decimals(2);
            let slider = if number.is_f64() { slider } else { slider.integer() };
            row(ui, &label, |ui| ui.add(slider)).changed().then(|| amount.to_string())
        }
        _ => {
            let choices = match name {
                "debug_view" => DebugView::ALL.iter().map(name_of).collect(),
                "hdr" => Hdr::ALL.iter().map(name_of).collect(),
                "tone_map" => [ToneMap::Shoulder, ToneMap::Aces, ToneMap::Clip].iter().map(name_of).collect(),
                _ => vec![name_of(&value)],
            };
            pick(ui, &label, &name_of(&value), &choices).map(|index| choices[index].clone())
        }
    }
}
