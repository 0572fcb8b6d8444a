//! The caller's own drawing, over the world and under the interface.

use std::sync::Arc;

use glam::{Mat4, UVec2, Vec2};

use super::{Image, Passes, Size, clip_from_world};
use crate::error::Result;
use crate::gpu::shared::View;
use crate::gpu::{self, Format};
use crate::graph::Graph;

/// Draws over the tone-mapped world, on every frame.
pub trait Overlay: Send {
    /// Records passes that write [`Canvas::layer`].
    fn draw<'frame>(&mut self, passes: &mut Passes<'frame>, canvas: &Canvas<'frame>) -> Result<()>;
}

/// What an [`Overlay`] draws on.
#[non_exhaustive]
pub struct Canvas<'frame> {
    /// `rgba16f`, of the picture's size and clear at first. It holds sRGB with premultiplied alpha, as an interface does.
    pub layer: Image<'frame>,
    /// X and Y over W run from -1 to 1, rightward and downward. Z is the distance along the camera's axis.
    pub clip_from_world: Mat4,
}

/// Returns the layer. `crop` is the share of the view that the picture shows.
pub fn draw_overlay(
    graph: &mut Graph,
    overlay: &mut dyn Overlay,
    view: &View,
    crop: Vec2,
    extent: UVec2,
) -> Result<Arc<gpu::Image>> {
    graph.scope("overlay", |graph| {
        let size = Size::fixed(extent);
        let layer = graph.image("overlay", Format::Rgba16Float, size)?;
        graph.commands.clear_image(&layer);
        let canvas = Canvas { layer: Image::new(layer.clone(), size), clip_from_world: clip_from_world(view, crop) };
        overlay.draw(&mut Passes(graph), &canvas).map(|()| layer)
    })
}
