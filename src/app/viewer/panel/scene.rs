//! Which scene is shown, from where, in what surroundings and at what moment.

use alizarin::scene::Showcase;
use egui::{Grid, Slider, Ui};

use super::super::loading::Loading;
use super::super::playhead::Playhead;
use super::super::{Viewer, Viewpoint};
use super::{pick, row};
use crate::app::stage::Surroundings;

impl Viewer {
    pub(super) fn scene_section(&mut self, ui: &mut Ui) {
        Grid::new("scene").show(ui, |ui| {
            let names = Vec::from_iter(Showcase::names());
            if let Some(index) = pick(ui, "scene", &self.stage.name, &names) {
                self.loading = Some(Loading::start(names[index].into()));
            }
            self.camera_row(ui);
            let own = self.stage.model().is_none().then_some(Surroundings::Own);
            let all =
                Vec::from_iter(own.into_iter().chain([Surroundings::Studio, Surroundings::Sky, Surroundings::None]));
            let names = Vec::from_iter(all.iter().map(Surroundings::to_string));
            if let Some(index) = pick(ui, "environment", &self.stage.surroundings().to_string(), &names) {
                self.surround(all[index].clone());
            }
            self.variant_row(ui);
            self.animation_rows(ui);
            if row(ui, "tour", |ui| ui.checkbox(&mut self.tour.is_some(), "built-in scenes")).changed() {
                self.toggle_tour();
            }
        });
        for warning in self.stage.warnings().iter().take(20) {
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
    }

    fn camera_row(&mut self, ui: &mut Ui) {
        let choices = [vec!["whole scene"], self.stage.cameras()].concat();
        let current = match self.viewpoint {
            Viewpoint::Camera(index) => choices.get(index + 1).unwrap_or(&choices[0]),
            Viewpoint::Framing => choices[0],
            Viewpoint::Free(_) => "free",
        };
        if let Some(index) = pick(ui, "camera", current, &choices) {
            self.cut_to(index.checked_sub(1).map_or(Viewpoint::Framing, Viewpoint::Camera));
        }
    }

    fn variant_row(&mut self, ui: &mut Ui) {
        let choices = [vec!["usual"], self.stage.variants()].concat();
        let current = choices[self.stage.variant().map_or(0, |index| index + 1)];
        if choices.len() > 1
            && let Some(index) = pick(ui, "variant", current, &choices)
        {
            self.stage.set_variant(index.checked_sub(1));
        }
    }

    fn animation_rows(&mut self, ui: &mut Ui) {
        let choices = [vec!["rest pose", "all"], self.stage.animations()].concat();
        let count = choices.len() - 2;
        let current = match self.stage.model().map_or(&[][..], |model| model.playing()) {
            [] => choices[0],
            [only] => choices[only + 2],
            all if all.len() == count => choices[1],
            _ => "several",
        };
        if count > 0
            && let Some(index) = pick(ui, "animation", current, &choices)
        {
            self.stage.play(if index < 2 { 0..index * count } else { index - 2..index - 1 });
            self.playhead = Playhead::at(0.0);
        }
        if self.stage.duration() > 0.0 {
            let Playhead { seconds, is_playing, .. } = &mut self.playhead;
            ui.checkbox(is_playing, "play");
            let scrubber = Slider::new(seconds, 0.0..=self.stage.duration())
                .custom_formatter(|time, _| format!("{time:.2}"))
                .suffix(" s");
            *is_playing &= !ui.add(scrubber).dragged();
            ui.end_row();
        }
    }
}
