//! Beams, flames and the other glows, with pressure fronts: one tiled pass over the anti-aliased world.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2};

use super::tiles::{Footprint, Tiles};
use super::{Picture, Square};
use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{Buffer, Commands, Format, Image, shaders};
use crate::graph::{Graph, Size};
use crate::lighting::{GBuffer, Stage};
use crate::scene::effects::{Effects, Glow, GlowShape, PressureFront};

const NAME: &str = "glows";
/// No stored light may be brighter, so that sums stay finite.
const BRIGHTEST: f32 = 6e4;

pub struct Glows {
    glows: Buffer,
    tiles: Tiles,
    /// Absent when no glow is in view.
    constants: Option<GlowConstants>,
}

/// A glow, and how far from its axis, or its centre if it has no length, it can show.
struct Bounded {
    data: GlowData,
    reach: f32,
}

impl Glows {
    pub fn new(commands: &Commands) -> Result<Self> {
        Ok(Self {
            glows: Buffer::array::<GlowData>(commands.gpu(), NAME, 1024)?,
            tiles: Tiles::new(commands, "glows' tiles", GLOW_TILE)?,
            constants: None,
        })
    }

    /// `smoke` is where the smoke lies, if there is any in the air.
    pub(super) fn upload(
        &mut self,
        commands: &mut Commands,
        effects: &Effects,
        frame: &Frame,
        Picture { extent, crop }: Picture,
        smoke: Option<Square>,
    ) -> Result<()> {
        self.constants = None;
        let (view, world) = (&frame.view, frame.view.extent.as_vec2());
        let constants = GlowConstants {
            position: view.position,
            orthographic: view.orthographic,
            right: view.right * crop.x,
            down: view.down * crop.y,
            forward: view.forward,
            extent,
            depth_scale: world * crop / extent.as_vec2(),
            depth_offset: 0.5 * world * (1.0 - crop) - 0.5 - view.jitter,
            depth_extent: view.extent,
            smoke_corner: smoke.unwrap_or(Square::UNIT).corner,
            smoke_size: smoke.unwrap_or(Square::UNIT).size,
        };
        let shown = effects.glows.iter().filter(|glow| !glow.needs_smoke || smoke.is_some());
        let glows = shown.map(|glow| describe(glow, frame.pre_exposure));
        let bounded = glows.chain(effects.pressure_fronts.iter().map(describe_front));
        let (glows, footprints): (Vec<_>, Vec<_>) =
            bounded.filter_map(|glow| Some((glow.data, footprint(&glow, &constants)?))).unzip();
        if !glows.is_empty() {
            commands.upload_growing(&mut self.glows, NAME, &glows)?;
            self.tiles.fill(commands, extent, &footprints)?;
            self.constants = Some(constants);
        }
        Ok(())
    }

    /// Returns a copy of the world with the glows in it. The original is the anti-aliasing's history.
    pub fn add(&self, graph: &mut Graph, stage: &Stage, gbuffer: &GBuffer, world: Arc<Image>) -> Result<Arc<Image>> {
        let Some(constants) = self.constants else { return Ok(world) };
        let depths = graph.image("first depths", Format::R32Float, stage.world)?;
        let glowing = graph.image("glowing world", Format::Rgba16Float, Size::fixed(constants.extent))?;
        graph
            .pass("first-depths", &shaders::FIRST_DEPTHS)
            .with(stage)
            .with(gbuffer)
            .write("first_depths", &depths)
            .dispatch(stage.world.extent)?;
        graph
            .pass("glows", &shaders::GLOWS)
            .features(0)
            .with(stage)
            .with(&self.tiles)
            .read("glows", &self.glows)
            .read("world", &world)
            .read("first_depths", &depths)
            .write("glowing_world", &glowing)
            .constants(constants)
            .dispatch(constants.extent)?;
        Ok(glowing)
    }
}

fn describe(glow: &Glow, pre_exposure: f32) -> Bounded {
    let radiance = (glow.radiance * pre_exposure).min(Vec3::splat(BRIGHTEST));
    let base =
        GlowData { radiance, whiteness: glow.whiteness, needs_smoke: glow.needs_smoke.into(), ..GlowData::default() };
    let at = |kind, position, radius| GlowData { kind, position, radius, ..base };
    let (data, reach) = match glow.shape {
        GlowShape::Ball { center, radius } => {
            (GlowData { shape: vec2(0.0, radius), ..at(GLOW_BEAM, center, 0.0) }, HALO_REACH * radius)
        }
        GlowShape::Beam { tail, head, radius, tail_brightness, head_radius } => (
            GlowData { axis: head - tail, shape: vec2(tail_brightness, head_radius), ..at(GLOW_BEAM, tail, radius) },
            HALO_REACH * radius.max(head_radius),
        ),
        GlowShape::Arc { from, to, radius, seed } => (
            GlowData { axis: to - from, seed, ..at(GLOW_ARC, from, radius) },
            HALO_REACH * radius + ARC_STRAY * from.distance(to),
        ),
        GlowShape::Ring { center, axis, radius, width } => (
            GlowData { axis: axis.normalize(), shape: vec2(width, 0.0), ..at(GLOW_RING, center, radius) },
            radius + 0.1 * width,
        ),
        GlowShape::Dome { center, direction, radius } => {
            (GlowData { axis: direction.normalize(), ..at(GLOW_DOME, center, radius) }, radius)
        }
        GlowShape::Bubble { center, radius } => (at(GLOW_BUBBLE, center, radius), radius),
        GlowShape::Flame { center, radius, age, seed } => {
            (GlowData { shape: vec2(age, 0.0), seed, ..at(GLOW_FLAME, center, radius) }, radius)
        }
    };
    Bounded { data, reach }
}

fn describe_front(&PressureFront { center, axis, radius, width, displacement }: &PressureFront) -> Bounded {
    let (position, axis, shape) = (center, axis.normalize(), vec2(width, displacement));
    let data = GlowData { kind: GLOW_PRESSURE, position, axis, radius, shape, ..GlowData::default() };
    Bounded { data, reach: radius + width }
}

/// The pixels that a glow can touch, unless it is behind the camera.
fn footprint(&Bounded { data, reach }: &Bounded, view: &GlowConstants) -> Option<Footprint> {
    let length = if matches!(data.kind, GLOW_BEAM | GLOW_ARC) { data.axis } else { Vec3::ZERO };
    let offsets = [data.position, data.position + length].map(|end| end - view.position);
    let depths = offsets.map(|offset| offset.dot(view.forward));
    let is_orthographic = view.orthographic > 0.0;
    if depths.iter().all(|&depth| depth < -reach) {
        return None;
    } else if !is_orthographic && depths.iter().any(|&depth| depth <= 1.01 * reach) {
        return Some(Footprint::EVERYWHERE);
    }
    let half_extent = 0.5 * view.extent.as_vec2();
    let [(from, from_radius), (to, to_radius)] = [0, 1].map(|end| {
        let (offset, depth) = (offsets[end], depths[end]);
        let across = [view.right, view.down].map(|axis| offset.dot(axis) / axis.length_squared());
        // Perspective stretches a ball that is near, or off to one side.
        let (w, radius) = match is_orthographic {
            true => (1.0, reach),
            false => (depth, reach * offset.length() / (depth * (depth - reach))),
        };
        ((Vec2::from(across) / w + 1.0) * half_extent, radius * half_extent.y / view.down.length())
    });
    // A glow is never drawn thinner than a pixel, and its halo widens with it.
    Some(Footprint { ends: [from, to], radius: from_radius.max(to_radius) + HALO_REACH })
}
