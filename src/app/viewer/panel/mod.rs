//! The viewer's panel.

mod lights;
mod scene;
mod settings;

use alizarin::{Mode, Renderer};
use egui::{Align2, CollapsingHeader, Color32, ComboBox, Grid, Ui};

use super::{Frame, MODES, Viewer, controls, wipe};

const WIDTH: f32 = 298.0;
const NOTICE_SECONDS: f32 = 8.0;
const ALIZARIN: Color32 = Color32::from_rgb(170, 34, 48);

impl Viewer {
    pub(super) fn lay_out_panel(&mut self, frame: &mut Frame) {
        let context = frame.ui.ctx().clone();
        context.global_style_mut(|style| {
            (style.visuals.selection.bg_fill, style.visuals.selection.stroke.color) = (ALIZARIN, Color32::WHITE);
            style.spacing.slider_width = 80.0;
        });
        let backing = egui::Frame::popup(&context.global_style()).inner_margin(8.0).multiply_with_opacity(0.97);
        if self.shows_panel {
            let height = frame.ui.max_rect().height() - 34.0;
            egui::Area::new(egui::Id::unique("panel")).fixed_pos([8.0, 8.0]).show(&context, |ui| {
                backing.show(ui, |ui| {
                    ui.set_width(WIDTH);
                    let scrolling = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
                    scrolling.show(ui, |ui| self.sections(ui, frame));
                });
            });
        }

        self.notice =
            self.notice.take().map(|(text, age)| (text, age + frame.seconds)).filter(|(_, age)| *age < NOTICE_SECONDS);
        if self.notice.is_some() || self.loading.is_some() {
            egui::Area::new(egui::Id::unique("notice")).anchor(Align2::CENTER_BOTTOM, [0.0, -40.0]).show(
                &context,
                |ui| {
                    backing.show(ui, |ui| match (&self.loading, &self.notice) {
                        (Some(loading), _) => {
                            ui.add(egui::ProgressBar::new(loading.progress()).desired_width(WIDTH).text("Loading"))
                        }
                        (None, notice) => ui.label(notice.as_ref().map_or("", |(text, _)| text)),
                    });
                },
            );
        }
    }

    fn sections(&mut self, ui: &mut Ui, frame: &mut Frame) {
        modes(ui, &mut frame.renderer.settings.mode);
        let mut is_split = self.wipe.is_some();
        if ui.checkbox(&mut is_split, "Compare, on the left").changed() {
            self.toggle_wipe(frame);
        }
        if let Some(wipe) = &mut self.wipe {
            modes(ui, &mut wipe.mode);
        }
        CollapsingHeader::new("Scene").default_open(true).show_unindented(ui, |ui| self.scene_section(ui));
        CollapsingHeader::new("Settings").show_unindented(ui, |ui| settings::show(ui, &mut frame.renderer.settings));
        CollapsingHeader::new("Lights").show_unindented(ui, |ui| lights::show(ui, &mut self.stage.scene));
        CollapsingHeader::new("Times").show_unindented(ui, |ui| times(ui, frame.renderer));
        CollapsingHeader::new("Keys").show_unindented(ui, |ui| {
            Grid::new("keys").show(ui, |ui| controls::HELP.map(|(keys, action)| row(ui, keys, |ui| ui.weak(action))));
        });
        ui.weak(format!("{:.1} ms a frame, {} triangles", frame.seconds * 1e3, self.stage.scene.triangle_count()));
    }
}

fn modes(ui: &mut Ui, chosen: &mut Mode) {
    ui.horizontal(|ui| MODES.map(|mode| ui.selectable_value(chosen, mode, wipe::label(mode))));
}

fn times(ui: &mut Ui, renderer: &Renderer) {
    let status = renderer.status();
    ui.label(format!("{}, tracer: {}", status.device.name, crate::app::name_of(&status.tracer)));
    Grid::new("times").striped(true).show(ui, |ui| {
        row(ui, "", |ui| ["GPU ms", "CPU ms"].map(|heading| ui.strong(heading)));
        for pass in status.passes {
            let name = "   ".repeat(pass.depth) + pass.name;
            row(ui, &name, |ui| [pass.gpu_ms, pass.cpu_ms].map(|time| ui.monospace(format!("{time:6.2}"))));
        }
    });
}

/// One labelled row of a grid.
fn row<T>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.label(label);
    let answer = contents(ui);
    ui.end_row();
    answer
}

/// A row with a drop-down list. It gives the index of the choice that was just made.
fn pick(ui: &mut Ui, label: &str, current: &str, choices: &[impl AsRef<str>]) -> Option<usize> {
    row(ui, label, |ui| {
        let list = ComboBox::from_id_salt(label).selected_text(current).width(130.0).truncate().height(400.0);
        let opened = list.show_ui(ui, |ui| {
            let clicks =
                choices.iter().map(|choice| ui.selectable_label(choice.as_ref() == current, choice.as_ref()).clicked());
            Vec::from_iter(clicks).iter().position(|&clicked| clicked)
        });
        opened.inner.flatten()
    })
}
