//! The split screen: a second renderer draws the scene in another mode, and its picture covers the left side.

use alizarin::scene::Scene;
use alizarin::{Error, Mode, Options, Renderer};
use anyhow::Result;
use egui::{Align2, Color32, ColorImage, CursorIcon, Rect, Sense, TextureHandle, TextureOptions, pos2, vec2};

use super::Frame;

pub struct Wipe {
    pub mode: Mode,
    /// The share of the window that it covers.
    position: f32,
    renderer: Renderer,
    picture: Option<TextureHandle>,
}

impl Wipe {
    pub fn new(main: &Renderer, options: &Options) -> Result<Self> {
        let options = Options { gpu: Some(main.status().device.index.to_string()), ..options.clone() };
        let mode = if main.settings.mode == Mode::Rtx { Mode::Classic } else { Mode::Rtx };
        Ok(Self { mode, position: 0.5, renderer: Renderer::offscreen(main.size(), &options)?, picture: None })
    }

    pub fn show(&mut self, frame: &Frame, scene: &Scene, is_cut: bool) -> Result<(), Error> {
        self.renderer.resize(frame.renderer.size())?;
        self.renderer.settings.clone_from(frame.renderer.status().drawn_with);
        self.renderer.settings.mode = self.mode;
        if is_cut {
            self.renderer.reset_history();
        }
        self.renderer.render(scene)?;
        let pixels = self.renderer.capture()?;
        let image = ColorImage::from_rgba_premultiplied([pixels.width() as usize, pixels.height() as usize], &pixels);
        let picture = self.picture.insert(frame.ui.load_texture("wipe", image, TextureOptions::NEAREST));

        let window = frame.ui.max_rect();
        let x = window.lerp_inside(vec2(self.position, 0.0)).x;
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        let painter = frame.ui.painter();
        painter.with_clip_rect(window.with_max_x(x)).image(picture.id(), window, whole, Color32::WHITE);
        painter.vline(x, window.y_range(), (2.0, Color32::WHITE));
        let sides =
            [(self.mode, -10.0, Align2::RIGHT_BOTTOM), (frame.renderer.settings.mode, 10.0, Align2::LEFT_BOTTOM)];
        for (mode, offset, corner) in sides {
            let text = painter.layout_no_wrap(label(mode).into(), egui::FontId::proportional(14.0), Color32::WHITE);
            let place = corner.anchor_size(pos2(x + offset, window.bottom() - 10.0), text.size());
            painter.rect_filled(place.expand(4.0), 4.0, Color32::from_black_alpha(160));
            painter.galley(place.min, text, Color32::WHITE);
        }

        let handle =
            frame.ui.interact(window.with_min_x(x - 8.0).with_max_x(x + 8.0), egui::Id::unique("wipe"), Sense::DRAG);
        if let Some(pointer) = handle.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos() {
            self.position = (pointer.x / window.width()).clamp(0.01, 0.99);
        }
        Ok(())
    }
}

pub fn label(mode: Mode) -> &'static str {
    match mode {
        Mode::Classic => "Classic",
        Mode::Rtx => "Real time",
        Mode::Reference => "Path traced",
    }
}
