//! The faint halo that an eye sees around bright light, made at an eighth of the resolution or less.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::Exposed;
use crate::error::Result;
use crate::gpu::shared::{GlareBlurConstants, GlareGatherConstants};
use crate::gpu::{Format, Image, shaders};
use crate::graph::{Graph, Size};

/// The halo's standard deviation, over the picture's height.
const SPREAD: f32 = 0.03;

pub struct Glare {
    pub(super) image: Arc<Image>,
    /// The share of the image that lies over the world. The last blocks may reach past its edges.
    pub(super) coverage: Vec2,
}

impl Exposed {
    /// `strength` is the share of the light past white that is spread.
    pub fn add_glare(&mut self, graph: &mut Graph, strength: f32) -> Result<()> {
        let (world_extent, grade) = (self.world.extent(), self.grade);
        let block = if world_extent.y > 720 { 16 } else { 8 };
        let size = Size::fixed(world_extent).divided(block);
        let extent = size.extent;
        let image = graph.image("glare", Format::Rgba16Float, size)?;
        let between = graph.image("half-blurred glare", Format::Rgba16Float, size)?;
        graph
            .pass("glare-gather", &shaders::GLARE_GATHER)
            .features(0)
            .with(self)
            .write("gathered", &image)
            .constants(GlareGatherConstants {
                extent,
                world_extent,
                block,
                gain: grade.gain,
                uses_metered_exposure: grade.is_metered.into(),
                strength,
            })
            .dispatch(extent)?;
        let deviation = SPREAD * world_extent.y as f32 / block as f32;
        for (direction, sharp, blurred) in [(IVec2::X, &image, &between), (IVec2::Y, &between, &image)] {
            graph
                .pass("glare-blur", &shaders::GLARE_BLUR)
                .features(0)
                .read("sharp", sharp)
                .write("blurred", blurred)
                .constants(GlareBlurConstants { extent, direction, deviation })
                .dispatch(extent)?;
        }
        self.glare = Some(Glare { coverage: world_extent.as_vec2() / (image.extent() * block).as_vec2(), image });
        Ok(())
    }
}
