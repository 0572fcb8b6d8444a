//! Painting in the game's style, on a screen that is at least 1280 by 720 however many pixels it has.

use egui::{
    Align, Align2, Color32, Context, FontId, LayerId, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2,
};

use super::lettering;
use crate::arena::look::{Lens, emblems};
use crate::arena::sim::BonusKind;

pub const CRIMSON: Color32 = Color32::from_rgb(227, 38, 54);
pub const BONE: Color32 = Color32::from_rgb(240, 232, 216);
pub const ASH: Color32 = Color32::from_rgb(164, 158, 150);
pub const AMBER: Color32 = Color32::from_rgb(255, 196, 72);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(8, 6, 8, 190);
const LEAST_SIZE: Vec2 = vec2(1280.0, 720.0);
/// Letters, bars and panels all lean by this slope.
const SLANT: f32 = 0.18;

/// The colour of an sRGB `0xRRGGBB`.
pub fn color(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub struct Screen {
    painter: Painter,
    /// Points of the window for each unit of the screen.
    scale: f32,
    pub rect: Rect,
}

impl Screen {
    pub fn new(context: &Context) -> Self {
        let window = context.viewport_rect().size().max(Vec2::splat(1.0));
        let scale = (window / LEAST_SIZE).min_elem();
        let rect = Rect::from_min_size(Pos2::ZERO, window / scale);
        Self { painter: context.layer_painter(LayerId::background()), scale, rect }
    }

    pub fn aspect_ratio(&self) -> f32 {
        self.rect.aspect_ratio()
    }

    /// The window's width and height.
    pub fn pixels(&self) -> [f32; 2] {
        (self.rect.size() * self.scale * self.painter.pixels_per_point()).into()
    }

    pub fn hide_pointer(&self) {
        self.painter.ctx().set_cursor_icon(egui::CursorIcon::None);
    }

    /// A point of the window, on the screen.
    pub fn locate(&self, pointer: Pos2) -> Pos2 {
        pointer / self.scale
    }

    /// Where a point of the arena shows, lifted by some metres.
    pub fn project(&self, lens: &Lens, point: glam::Vec2, lift: f32) -> Pos2 {
        let point = lens.project(point, lift);
        self.rect.center() + vec2(point.x, -point.y) * self.rect.size() / 2.0
    }

    /// The point of the arena that a point of the screen aims at.
    pub fn aim(&self, lens: &Lens, point: Pos2) -> glam::Vec2 {
        let point = (point - self.rect.center()) / self.rect.size() * 2.0;
        lens.aim(glam::vec2(point.x, -point.y))
    }

    /// A line with square ends, or a loop if it ends where it began.
    pub fn line(&self, points: impl IntoIterator<Item = Pos2>, width: f32, color: Color32) {
        let mut points: Vec<_> = points.into_iter().map(|point| point * self.scale).collect();
        let (stroke, last) = (Stroke::new(width * self.scale, color), points.len() - 1);
        if last > 1 && points[0].distance(points[last]) < 1e-3 {
            points.pop();
            self.painter.add(Shape::closed_line(points, stroke));
            return;
        }
        for (end, neighbour, fallback) in [(0, 1, -Vec2::X), (last, last - 1, Vec2::X)] {
            let outward = points[end] - points[neighbour];
            points[end] += if outward == Vec2::ZERO { fallback } else { outward.normalized() } * stroke.width / 2.0;
        }
        self.painter.add(Shape::line(points, stroke));
    }

    /// Part of a circle, clockwise from the top.
    pub fn arc(&self, center: Pos2, radius: f32, share: f32, width: f32, color: Color32) {
        let angle = |step: u8| std::f32::consts::TAU * (share.clamp(0.01, 1.0) * f32::from(step) / 40.0 - 0.25);
        self.line((0..=40).map(|step| center + Vec2::angled(angle(step)) * radius), width, color);
    }

    pub fn disc(&self, center: Pos2, radius: f32, color: Color32) {
        self.painter.circle_filled(center * self.scale, radius * self.scale, color);
    }

    pub fn polygon(&self, corners: &[Pos2], color: Color32) {
        let corners = corners.iter().map(|&corner| corner * self.scale).collect();
        self.painter.add(Shape::convex_polygon(corners, color, Stroke::NONE));
    }

    /// A leaning bar.
    pub fn slab(&self, rect: Rect, color: Color32) {
        let lean = Vec2::X * (rect.height() * SLANT / 2.0).min(9.0);
        self.polygon(
            &[rect.left_top() + lean, rect.right_top() + lean, rect.right_bottom() - lean, rect.left_bottom() - lean],
            color,
        );
    }

    /// A bar that is a share full.
    pub fn gauge(&self, rect: Rect, share: f32, color: Color32) {
        self.slab(rect.expand(1.5), PANEL);
        self.slab(rect, Color32::from_white_alpha(22));
        if share > 0.0 {
            self.slab(rect.with_max_x(rect.left() + rect.width() * share.min(1.0)), color);
        }
    }

    /// A wash with a colour for each corner, clockwise from the top left.
    pub fn wash(&self, rect: Rect, colors: [Color32; 4]) {
        let mut mesh = Mesh::default();
        let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
        corners.into_iter().zip(colors).for_each(|(corner, color)| mesh.colored_vertex(corner * self.scale, color));
        mesh.add_triangle(0, 1, 2);
        mesh.add_triangle(0, 2, 3);
        self.painter.add(mesh);
    }

    /// Capitals of a `height`, centred on `at` vertically and placed by `align` across.
    pub fn caps(&self, at: Pos2, align: Align, height: f32, color: Color32, text: &str) {
        let ((strokes, width), unit) = (lettering::set(text), height / lettering::HEIGHT);
        let origin = pos2(at.x - align.to_factor() * width * unit, at.y - height / 2.0);
        let shadow = Color32::from_black_alpha(color.a() / 3 * 2);
        for (offset, color) in [(Vec2::splat(0.6 + unit * 0.25), shadow), (Vec2::ZERO, color)] {
            let place = |point: &Pos2| origin + offset + vec2(point.x + (3.0 - point.y) * SLANT, point.y) * unit;
            strokes.iter().for_each(|stroke| self.line(stroke.iter().map(place), unit * 1.05, color));
        }
    }

    /// Sentences, wrapped to a width, from their top left.
    pub fn prose(&self, at: Pos2, width: f32, color: Color32, text: &str) {
        let galley =
            self.painter.layout(text.to_owned(), FontId::proportional(19.0 * self.scale), color, width * self.scale);
        self.painter.galley(at * self.scale, galley, color);
    }

    /// One line of the console, from its bottom left.
    pub fn code(&self, at: Pos2, color: Color32, text: &str) {
        self.painter.text(at * self.scale, Align2::LEFT_BOTTOM, text, FontId::monospace(15.0 * self.scale), color);
    }

    pub fn emblem(&self, center: Pos2, radius: f32, kind: BonusKind) {
        for ends in emblems::strokes(kind).iter().flat_map(|stroke| stroke.array_windows::<2>()) {
            let ends = ends.map(|point| center + vec2(point.x, -point.y) * radius);
            self.line(ends, radius * 0.18, color(emblems::color(kind)));
        }
    }
}
