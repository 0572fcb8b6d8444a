//! Controls for the environment, the fog and each light.

use std::f32::consts::{FRAC_PI_2, PI};

use alizarin::glam::{Quat, Vec3};
use alizarin::scene::{Environment, Light, LightShape, Scene};
use egui::{DragValue, Grid, Slider, Ui};

use super::row;

const LIGHTS_IN_VIEW: f32 = 8.0;

pub fn show(ui: &mut Ui, scene: &mut Scene) {
    Grid::new("surroundings").show(ui, |ui| {
        match &mut scene.environment {
            Environment::Uniform(radiance) => row(ui, "background", |ui| color(ui, radiance)),
            Environment::Sky(sky) => {
                row(ui, "sun, lux", |ui| amount(ui, &mut sky.sun_illuminance, 1e6));
                direction(ui, &mut sky.toward_sun);
            }
            Environment::Map { intensity, rotation, .. } => {
                row(ui, "panorama", |ui| amount(ui, intensity, 1e6));
                row(ui, "its turn", |ui| angle(ui, rotation, PI));
            }
        }
        row(ui, "fog, per metre", |ui| amount(ui, &mut scene.fog.density, 100.0));
    });

    let (handles, height) =
        (Vec::from_iter(scene.lights.iter().map(|(handle, _)| handle)), ui.spacing().interact_size.y);
    let list = egui::ScrollArea::vertical().id_salt("lights").max_height(LIGHTS_IN_VIEW * height);
    list.show_rows(ui, height, handles.len(), |ui, shown| {
        for &handle in &handles[shown] {
            let Ok(&before) = scene.lights.get(handle) else { continue };
            let mut after = before;
            ui.horizontal(|ui| light(ui, &mut after));
            // Borrowing a light marks it as changed, which restarts the path tracer.
            if after != before
                && let Ok(light) = scene.lights.get_mut(handle)
            {
                *light = after;
            }
        }
    });
}

fn light(ui: &mut Ui, light: &mut Light) {
    let (kind, unit, radius, largest) = match &mut light.shape {
        LightShape::Point { radius, .. } => ("point", "cd", radius, 1e3),
        LightShape::Spot { radius, .. } => ("spot", "cd", radius, 1e3),
        LightShape::Directional { angular_radius, .. } => ("sun", "lux", angular_radius, 1.0),
        LightShape::Segment { radius, .. } => ("beam", "cd", radius, 1e3),
        LightShape::Ring { radius, .. } => ("ring", "cd", radius, 1e3),
    };
    color(ui, &mut light.color);
    ui.label(kind);
    amount(ui, &mut light.intensity, 1e12);
    ui.label(format!("{unit}, radius"));
    amount(ui, radius, largest);
}

/// A number that is dragged in proportion to its size.
fn amount(ui: &mut Ui, value: &mut f32, most: f32) {
    let speed = (*value * 0.01).max(1e-4);
    ui.add(DragValue::new(value).speed(speed).range(0.0..=most).clamp_existing_to_range(false));
}

fn color(ui: &mut Ui, color: &mut Vec3) {
    let mut edited = color.to_array();
    if ui.color_edit_button_rgb(&mut edited).changed() {
        *color = edited.into();
    }
}

/// Whether it has just been changed.
fn angle(ui: &mut Ui, radians: &mut f32, most: f32) -> bool {
    let mut degrees = radians.to_degrees().round();
    let is_changed =
        ui.add(Slider::new(&mut degrees, -most.to_degrees()..=most.to_degrees()).integer().suffix("°")).changed();
    if is_changed {
        *radians = degrees.to_radians();
    }
    is_changed
}

fn direction(ui: &mut Ui, toward: &mut Vec3) {
    let (mut bearing, mut height) = (toward.x.atan2(toward.z), toward.normalize().y.asin());
    if row(ui, "its bearing", |ui| angle(ui, &mut bearing, PI))
        | row(ui, "its height", |ui| angle(ui, &mut height, FRAC_PI_2 - 0.01))
    {
        *toward = Quat::from_rotation_y(bearing) * Quat::from_rotation_x(-height) * Vec3::Z;
    }
}
