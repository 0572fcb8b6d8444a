//! The warmth that bodies leave on the ground, for a thermal camera.

use glam::UVec2;

use super::tiles::{Footprint, Tiles};
use super::{Square, blank_image};
use crate::error::Result;
use crate::gpu::shared::{EffectInputs, STAMP_TILE, WarmGroundConstants, WarmSpotData};
use crate::gpu::{Buffer, Commands, Format, Image, shaders};
use crate::graph::{Bundle, Graph, Pass};
use crate::scene::effects::Ground;

const RESOLUTION: u32 = 384;
const HALF_LIFE_SECONDS: f64 = 0.3;
/// After this long with no warm spot, nothing is left to see.
const COLD_SECONDS: f64 = 8.0 * HALF_LIFE_SECONDS;

pub struct HeatTrails {
    pub(super) heat: Image,
    spots: Buffer,
    tiles: Tiles,
    /// The clock at the last frame and at the last warm spot, unless the ground is cold.
    warm: Option<(f64, f64)>,
}

impl HeatTrails {
    pub fn new(commands: &mut Commands) -> Result<Self> {
        Ok(Self {
            heat: blank_image(commands, "ground heat", 1, Format::Rgba16Float)?,
            spots: Buffer::array::<WarmSpotData>(commands.gpu(), "warm spots", 1024)?,
            tiles: Tiles::new(commands, "warm spots' tiles", STAMP_TILE)?,
            warm: None,
        })
    }

    pub fn update(&mut self, graph: &mut Graph, ground: Option<&Ground>, clock: f64) -> Result<()> {
        let earlier = self.warm.take().filter(|&(drawn, warmed)| drawn <= clock && clock - warmed < COLD_SECONDS);
        let Some(ground) = ground else { return Ok(()) };
        let is_new = self.heat.extent().x != RESOLUTION;
        if is_new {
            self.heat = blank_image(&mut graph.commands, "ground heat", RESOLUTION, Format::Rgba16Float)?;
        }
        let warmed = if ground.warm_spots.is_empty() { earlier.map(|(_, warmed)| warmed) } else { Some(clock) };
        self.warm = warmed.map(|warmed| (clock, warmed));
        if self.warm.is_none() && !is_new {
            return Ok(());
        }

        let (corner, scale) = (Square::around(ground.center, ground.size).corner, RESOLUTION as f32 / ground.size);
        let (spots, footprints): (Vec<_>, Vec<_>) = (ground.warm_spots.iter())
            .map(|spot| {
                let (center, radius) = ((spot.center - corner) * scale, (spot.radius * scale).max(1e-3));
                (WarmSpotData { center, radius, heat: spot.heat }, Footprint::disc(center, radius))
            })
            .unzip();
        graph.commands.upload_growing(&mut self.spots, "warm spots", &spots)?;
        self.tiles.fill(&mut graph.commands, self.heat.extent(), &footprints)?;
        let kept = earlier.map_or(0.0, |(drawn, _)| ((drawn - clock) / HALF_LIFE_SECONDS).exp2() as f32);
        graph
            .pass("heat-stamp", &shaders::WARM_GROUND)
            .features(0)
            .with(&self.tiles)
            .read("spots", &self.spots)
            .write("ground_heat", &self.heat)
            .constants(WarmGroundConstants { resolution: RESOLUTION, kept })
            .dispatch(UVec2::splat(RESOLUTION))
    }

    pub fn describe(&self, inputs: &mut EffectInputs) {
        inputs.is_ground_warm = self.warm.is_some().into();
    }
}

impl Bundle for HeatTrails {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        pass.read("ground_heat", &self.heat)
    }
}
