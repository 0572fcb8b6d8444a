//! The G-buffer: the surface that each pixel shows, through mirrors and glass.

use std::sync::Arc;

use super::{RadianceCache, Stage, optional_image};
use crate::error::Result;
use crate::gpu::shared::{FEATURE_EXTRA_LOBES, FEATURE_SEE_THROUGH, FEATURE_TRANSLUCENCY};
use crate::gpu::{Format, Image, shaders};
use crate::graph::{Bundle, Graph, History, Pass};

/// `lighting/gbuffer.hlsli` has the layout.
pub struct GBuffer {
    images: Vec<(&'static str, Arc<Image>)>,
    guide: History,
}

impl GBuffer {
    pub fn new(graph: &mut Graph, stage: &Stage, visibility: &Arc<Image>, cache: &RadianceCache) -> Result<Self> {
        let has_lobes = graph.features & (FEATURE_EXTRA_LOBES | FEATURE_TRANSLUCENCY) != 0;
        let sees_through = graph.features & FEATURE_SEE_THROUGH != 0;
        let mut image = |name, format, is_used| Ok((name, optional_image(graph, name, format, stage.world, is_used)?));
        let images = vec![
            image("gbuffer_shape", Format::Rgba32Uint, true)?,
            image("gbuffer_material", Format::Rgba32Uint, true)?,
            image("gbuffer_lobes", Format::Rgba32Uint, has_lobes)?,
            image("gbuffer_replaced", Format::Rg32Uint, sees_through)?,
            // A replaced pixel has no more use for its triangle.
            ("gbuffer_throughput", visibility.clone()),
        ];
        let gbuffer = Self { images, guide: graph.history("guide", Format::Rg32Uint, stage.lighting)? };

        let listed = graph.work_list("see-through pixels", stage.world)?;
        let surfaces = graph.pass("surfaces", &shaders::SURFACES).with(stage).write("see_through", &listed);
        gbuffer.written_by(surfaces, visibility).dispatch(stage.world.extent)?;
        if sees_through {
            let see_through = graph.pass("see-through", &shaders::SEE_THROUGH).with(stage).with(cache);
            gbuffer.written_by(see_through, visibility).dispatch_over(&listed)?;
        }
        Ok(gbuffer)
    }

    /// Gives up the memory of all but depth, normals and motion.
    pub fn into_shapes(mut self) -> Self {
        self.images.truncate(1);
        self
    }

    pub(super) fn guide(&self) -> &Image {
        &self.guide.current
    }

    fn written_by<'a>(&'a self, pass: Pass<'a>, visibility: &'a Image) -> Pass<'a> {
        let pass = pass.read("visibility", visibility).write("guide", &self.guide.current);
        self.images.iter().fold(pass, |pass, (name, image)| pass.write(name, image))
    }
}

impl Bundle for GBuffer {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        let pass = self.images.iter().fold(pass, |pass, (name, image)| pass.read(name, image));
        pass.read("guide", &self.guide.current).read("previous_guide", &self.guide.previous)
    }
}
