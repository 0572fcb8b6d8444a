//! A camera as shaders take it.

use glam::{UVec2, Vec2, Vec3};

use crate::gpu::shared::View;
use crate::scene::{Bounds, Camera, Projection};

/// `crop` is the share of the rendered extent that the picture, of this aspect ratio, shows.
pub fn view(camera: &Camera, aspect_ratio: f32, extent: UVec2, crop: Vec2, jitter: Vec2, scene: Bounds) -> View {
    let rotation = camera.rotation.normalize();
    let (half_height, orthographic, depth_mapping) = match camera.projection {
        // Reversed, with no far plane.
        Projection::Perspective { vertical_fov } => ((vertical_fov / 2.0).tan(), 0.0, Vec2::new(0.0, camera.near)),
        Projection::Orthographic { height } => {
            let reach =
                if scene.is_empty() { 1.0 } else { scene.center().distance(camera.position) + scene.size().length() };
            (height / 2.0, 1.0, Vec2::new(-1.0, reach + camera.near) / reach.max(1e-9))
        }
    };
    let half_size = Vec2::new(aspect_ratio, 1.0) * half_height / crop;
    View {
        position: camera.position,
        orthographic,
        right: rotation * Vec3::X * half_size.x,
        near: camera.near,
        down: rotation * Vec3::NEG_Y * half_size.y,
        pixel_size: 2.0 * half_size.y / extent.y as f32,
        forward: rotation * Vec3::NEG_Z,
        extent,
        jitter,
        depth_mapping,
    }
}

/// Where in its pixel a frame's sample falls. Any run of frames covers the pixel evenly, and the first is its centre.
pub fn jitter(frame: u32) -> Vec2 {
    // Roberts' R2 sequence, in fixed point so that it never loses precision.
    Vec2::from([0xC13F_A9A9_u32, 0x91E1_0DA5].map(|step| frame.wrapping_mul(step) as i32 as f32 / 2f32.powi(32)))
}
