//! The live times of each pass, over whatever the window shows.

use alizarin::{PassTiming, Renderer};
use egui::{Align2, Color32, FontId, Id, LayerId, Order, Ui, vec2};

/// Numbers that changed on every frame could not be read, so they are means over this long.
const REFRESH_SECONDS: f32 = 0.5;
const MARGIN: f32 = 8.0;

#[derive(Default)]
pub struct Timings {
    /// Summed over the frames since the text was made, with those of one name and depth together.
    passes: Vec<PassTiming>,
    frames: u32,
    seconds: f32,
    text: String,
}

impl Timings {
    pub fn show(&mut self, ui: &Ui, renderer: &Renderer, seconds: f32) {
        // A pass that runs on only some frames is listed after the one before it, and so within its own group.
        let mut next = 0;
        for pass in renderer.status().passes {
            let known = self.passes.iter().position(|sum| (sum.name, sum.depth) == (pass.name, pass.depth));
            match known.map(|index| &mut self.passes[index]) {
                Some(sum) => (sum.gpu_ms, sum.cpu_ms) = (sum.gpu_ms + pass.gpu_ms, sum.cpu_ms + pass.cpu_ms),
                None => {
                    next += self.passes[next..].iter().take_while(|sum| sum.depth > pass.depth).count();
                    self.passes.insert(next, pass.clone());
                }
            }
            next = known.unwrap_or(next) + 1;
        }
        (self.frames, self.seconds) = (self.frames + 1, self.seconds + seconds);
        if self.seconds >= REFRESH_SECONDS || self.text.is_empty() {
            *self = Self { text: self.describe(renderer), ..Self::default() };
        }
        let (window, painter) = (ui.max_rect(), ui.layer_painter(LayerId::new(Order::Tooltip, Id::unique("timings"))));
        let line_height = (window.height() - 4.0 * MARGIN) / self.text.lines().count() as f32;
        let font = FontId::monospace((line_height / 1.25).floor().clamp(6.0, 12.0));
        let text = painter.layout_no_wrap(self.text.clone(), font, Color32::WHITE);
        let place = Align2::RIGHT_TOP.anchor_size(window.right_top() + vec2(-2.0, 2.0) * MARGIN, text.size());
        painter.rect_filled(place.expand(MARGIN), 4.0, Color32::from_black_alpha(225));
        painter.galley(place.min, text, Color32::WHITE);
    }

    fn describe(&self, renderer: &Renderer) -> String {
        let (status, frames) = (renderer.status(), f64::from(self.frames));
        let drawn = status.drawn_with;
        let heading = format!(
            "{:.1} frames a second\n{}\nscale {:.2}, stride {}, GI every {}\n{:20}{:>7}{:>7}",
            self.frames as f32 / self.seconds,
            status.signal,
            drawn.world_scale,
            drawn.lighting_stride,
            drawn.gi_interval,
            "ms",
            "GPU",
            "CPU",
        );
        let rows = self.passes.iter().map(|pass| {
            format!(
                "\n{:20}{:7.2}{:7.2}",
                " ".repeat(pass.depth) + pass.name,
                pass.gpu_ms / frames,
                pass.cpu_ms / frames
            )
        });
        heading + &String::from_iter(rows)
    }
}
