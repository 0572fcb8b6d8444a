//! The effects on the GPU: what lasts between frames, and the passes that add them to the lit world.
//!
//! The ground and the smoke's shadow are read by the lighting's own shaders, through `effects/inputs.hlsli`.
//!
//! In a scene with ground or smoke, each pass runs once on the first frame though it has nothing to do. That makes its
//! pipeline and its images, so that the first shot of a fight waits for neither.

mod glows;
mod ground;
mod heat;
mod smoke;
#[cfg(test)]
mod tests;
mod tiles;
mod views;

use glam::{UVec2, Vec2};

use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{Buffer, Commands, Format, Image, shaders};
use crate::graph::{Bundle, Graph, Pass};
use crate::lighting::{DebugView, GBuffer, Signals, Stage};
use crate::scene::effects::Effects;

pub struct ResidentEffects {
    ground: ground::GroundPlanes,
    heat: heat::HeatTrails,
    smoke: smoke::SmokeField,
    glows: glows::Glows,
    inputs: Buffer,
}

/// The finished picture's extent, and the share of the world's that it shows.
#[derive(Clone, Copy)]
pub struct Picture {
    pub extent: UVec2,
    pub crop: Vec2,
}

impl ResidentEffects {
    pub fn new(commands: &mut Commands) -> Result<Self> {
        Ok(Self {
            ground: ground::GroundPlanes::new(commands)?,
            heat: heat::HeatTrails::new(commands)?,
            smoke: smoke::SmokeField::new(commands)?,
            glows: glows::Glows::new(commands)?,
            inputs: Buffer::array::<EffectInputs>(commands.gpu(), "effect inputs", 1)?,
        })
    }

    /// Brings the ground and the smoke up to the effects' clock.
    pub fn advance(&mut self, graph: &mut Graph, effects: &Effects, solves_smoke: bool) -> Result<()> {
        effects.check()?;
        let smoke = effects.smoke.as_ref().filter(|_| solves_smoke);
        self.ground.update(graph, effects.ground.as_ref())?;
        self.heat.update(graph, effects.ground.as_ref(), effects.clock)?;
        self.smoke.update(graph, smoke, effects.clock)?;
        let mut inputs = EffectInputs::default();
        self.ground.describe(effects.clock, &mut inputs);
        self.heat.describe(&mut inputs);
        smoke.into_iter().for_each(|smoke| self.smoke.describe(smoke, &mut inputs));
        graph.commands.upload(&self.inputs, 0, &[inputs])
    }

    /// Makes the smoke catch up a step a frame, if the next frame starts it over.
    pub fn hold_smoke_back(&mut self) {
        self.smoke.lag = smoke::MOST_STEPS;
    }

    pub fn let_smoke_catch_up(&mut self) {
        self.smoke.lag = 0;
    }

    /// Readies this frame's glows, and tells the lighting whether there may be smoke.
    pub fn upload(&mut self, graph: &mut Graph, effects: &Effects, frame: &Frame, picture: Picture) -> Result<()> {
        graph.features |= if self.smoke.is_solved() { FEATURE_SMOKE } else { 0 };
        self.glows.upload(graph, effects, frame, picture, self.smoke.square())
    }

    /// Adds what should be anti-aliased to the composed world, or replaces that with one of the effects' debug views.
    pub fn add_media(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        gbuffer: &GBuffer,
        signals: &Signals,
        [visibility, shadows, composed]: [&Image; 3],
        debug_view: DebugView,
    ) -> Result<()> {
        let Some(view) = views::number(debug_view) else { return Ok(()) };
        if view != SHOWS_PICTURE {
            views::show(graph, stage, gbuffer, signals, [shadows, composed], view)?;
        } else if graph.features & FEATURE_FLESH != 0 && graph.features & FEATURE_RAYS != 0 {
            graph
                .pass("thin-flesh", &shaders::THIN_FLESH)
                .with(stage)
                .with(gbuffer)
                .read("visibility", visibility)
                .write("composed", composed)
                .dispatch(stage.world.divided(4).extent)?;
        }
        let shows_smoke = matches!(view, SHOWS_PICTURE | SHOWS_NO_DIRECT | SHOWS_SMOKE_DENSITY | SHOWS_SMOKE_LIGHT);
        let is_first = self.smoke.is_solved() && stage.frame.history_length == 0;
        if shows_smoke && (is_first || self.smoke.square().is_some()) {
            smoke::veil(graph, stage, gbuffer, composed, view)?;
        }
        Ok(())
    }

    /// Finds what hides and what mirrors the glows and pressure fronts, if any are to be shown. They are too crisp and
    /// fast for a history, so they are added after anti-aliasing.
    pub fn sight_glows(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        gbuffer: &GBuffer,
        debug_view: DebugView,
    ) -> Result<Option<glows::SightedGlows<'_>>> {
        match views::number(debug_view) {
            Some(SHOWS_PICTURE | SHOWS_NO_DIRECT) => self.glows.sight(graph, stage, gbuffer),
            _ => Ok(None),
        }
    }
}

impl Bundle for ResidentEffects {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        pass.read("effects", &self.inputs).with(&self.ground).with(&self.heat).with(&self.smoke)
    }
}

/// A part of the world, seen from above.
#[derive(Clone, Copy, PartialEq)]
struct Square {
    /// Its lowest X and Z.
    corner: Vec2,
    size: f32,
}

impl Square {
    /// Stands in where a scene has none.
    const UNIT: Self = Self { corner: Vec2::ZERO, size: 1.0 };

    fn around(center: Vec2, size: f32) -> Self {
        Self { corner: center - size / 2.0, size }
    }

    fn touches(self, center: Vec2, radius: f32) -> bool {
        center.clamp(self.corner, self.corner + self.size).distance(center) <= radius
    }
}

fn blank_image(commands: &mut Commands, name: &str, side: u32, format: Format) -> Result<Image> {
    let image = Image::new(commands.gpu(), name, UVec2::splat(side), format)?;
    commands.clear_image(&image);
    Ok(image)
}
