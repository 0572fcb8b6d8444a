//! The caller's own passes in a frame: a [`Denoiser`] for the lighting, and an [`Overlay`] on the picture.
//!
//! Both record compute [`Shader`]s through [`Passes`], which is the renderer's own frame graph: resources go by name,
//! barriers are derived, and each pass is timed. One that fails with a shader's or the driver's error is switched off,
//! and named in [`Status::warnings`](crate::Status::warnings). `examples/plugins.rs` has one of each.

mod denoiser;
mod overlay;
mod passes;

pub(crate) use denoiser::denoise;
pub use denoiser::{Answer, Denoiser, Lighting, NoisyFrame, Scales};
use glam::{Mat4, Vec2, Vec3, Vec4};
pub(crate) use overlay::draw_overlay;
pub use overlay::{Canvas, Overlay};
pub use passes::{Format, Image, Pass, Passes};

pub use crate::gpu::CallersShader as Shader;
use crate::gpu::shared::View;
pub use crate::graph::Size;

/// X and Y over W run from -1 to 1, rightward and downward across the share `crop` of the view. Z is the depth.
fn clip_from_world(view: &View, crop: Vec2) -> Mat4 {
    let along = |axis: Vec3| axis.extend(-axis.dot(view.position));
    let across = |half_side: Vec3| along(half_side / half_side.length_squared());
    let depth = along(view.forward);
    let rows = [across(view.right * crop.x), across(view.down * crop.y), depth, depth.lerp(Vec4::W, view.orthographic)];
    Mat4::from_cols_array_2d(&rows.map(Into::into)).transpose()
}
