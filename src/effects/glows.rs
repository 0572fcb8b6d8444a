//! Beams, flames and the other glows, with pressure fronts: one tiled pass over the anti-aliased world.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, vec2};

use super::tiles::{Footprint, Tiles};
use super::{Picture, Square};
use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{Buffer, Commands, Format, Image, shaders};
use crate::graph::{Graph, History, Size};
use crate::lighting::{GBuffer, Stage};
use crate::scene::effects::{Effects, Glow, GlowShape, PressureFront};

const NAME: &str = "glows";
/// No stored light may be brighter, so that sums stay finite.
const BRIGHTEST: f32 = 6e4;
const MIRRORING: u32 = FEATURE_RAYS | FEATURE_GROUND;
/// The sine of the steepest slope that mirrors a glow, which bounds where in the picture its image can fall.
const MOST_TILT: f32 = 0.14;

pub struct Glows {
    glows: Buffer,
    tiles: Tiles,
    /// Absent when no glow is in view.
    constants: Option<(GlowConstants, GlowSightsConstants)>,
    /// Whether there is ground that may mirror them.
    has_mirror: bool,
}

/// A glow, and how far from its axis, or its centre if it has no length, it can show.
struct Bounded {
    data: GlowData,
    reach: f32,
}

impl Bounded {
    /// Where its image in the ground can show.
    fn mirrored(&self, level: f32) -> Self {
        let GlowData { position, axis, .. } = self.data;
        let height = (position.y - level).abs() + if self.has_length() { axis.y.abs() } else { 0.0 };
        let (position, axis) = (position.with_y(2.0 * level - position.y), axis.with_y(-axis.y));
        Self { data: GlowData { position, axis, ..self.data }, reach: self.reach + 3.0 * MOST_TILT * height }
    }

    fn has_length(&self) -> bool {
        matches!(self.data.kind, GLOW_BEAM | GLOW_ARC)
    }
}

impl Glows {
    pub fn new(commands: &Commands) -> Result<Self> {
        Ok(Self {
            glows: Buffer::array::<GlowData>(commands.gpu(), NAME, 1024)?,
            tiles: Tiles::new(commands, "glows' tiles", GLOW_TILE)?,
            constants: None,
            has_mirror: false,
        })
    }

    /// `smoke` is where the smoke lies, if there is any in the air.
    pub(super) fn upload(
        &mut self,
        graph: &mut Graph,
        effects: &Effects,
        frame: &Frame,
        Picture { extent, crop }: Picture,
        smoke: Option<Square>,
    ) -> Result<()> {
        self.constants = None;
        let (view, world) = (&frame.view, frame.view.extent.as_vec2());
        let mut constants = GlowConstants {
            position: view.position,
            orthographic: view.orthographic,
            right: view.right * crop.x,
            down: view.down * crop.y,
            forward: view.forward,
            extent,
            smoke_corner: smoke.unwrap_or(Square::UNIT).corner,
            smoke_size: smoke.unwrap_or(Square::UNIT).size,
            mirrored_count: 0,
        };
        let shown = effects.glows.iter().filter(|glow| !glow.needs_smoke || smoke.is_some());
        let level = effects.ground.as_ref().map(|ground| ground.level);
        let level =
            level.filter(|_| graph.features & MIRRORING == MIRRORING && frame.reflection_roughness_limit >= 0.0);
        self.has_mirror = level.is_some();
        let mirrored = shown.clone().filter(|glow| glow.reflection_gain > 0.0).filter_map(|glow| {
            let (level, bounded) = (level?, describe(glow, frame.pre_exposure * glow.reflection_gain));
            Some((bounded.data, footprint(&bounded.mirrored(level), &constants)?))
        });
        let mut visible: Vec<_> = mirrored.collect();
        constants.mirrored_count = visible.len() as u32;
        let glows = shown.map(|glow| describe(glow, frame.pre_exposure));
        let bounded = glows.chain(effects.pressure_fronts.iter().map(describe_front));
        visible.extend(bounded.filter_map(|glow| Some((glow.data, footprint(&glow, &constants)?))));
        let (glows, footprints): (Vec<_>, Vec<_>) = visible.into_iter().unzip();
        let is_first = frame.history_length == 0 && (effects.ground.is_some() || effects.smoke.is_some());
        if is_first || !glows.is_empty() {
            graph.commands.upload_growing(&mut self.glows, NAME, &glows)?;
            self.tiles.fill(&mut graph.commands, extent, &footprints)?;
            let sights = GlowSightsConstants {
                extent,
                world_scale: world * crop / extent.as_vec2(),
                world_offset: 0.5 * world * (1.0 - crop) - 0.5 - view.jitter,
                tile_side: GLOW_TILE,
                mirrored_count: constants.mirrored_count,
                level: level.unwrap_or(0.0),
                most_tilt: MOST_TILT,
            };
            self.constants = Some((constants, sights));
        }
        Ok(())
    }

    pub fn sight(&self, graph: &mut Graph, stage: &Stage, gbuffer: &GBuffer) -> Result<Option<SightedGlows<'_>>> {
        let Some((constants, sights)) = self.constants else { return Ok(None) };
        let picture = Size::fixed(constants.extent);
        let nearness = graph.filled_history("glows' depths", Format::R32Float, picture)?;
        let blocks = if self.has_mirror { picture.divided(2) } else { Size::fixed(UVec2::ONE) };
        let mirrors = graph.filled_image("glows' mirrors", Format::Rgba16Float, blocks)?;
        let pass = graph.pass("glow-depths", &shaders::GLOW_DEPTHS).with(stage).with(gbuffer).with(&self.tiles);
        pass.history("nearness", "previous_nearness", &nearness).constants(sights).dispatch(picture.extent)?;
        if self.has_mirror {
            let pass = graph.pass("glow-mirrors", &shaders::GLOW_MIRRORS).with(stage).with(gbuffer).with(&self.tiles);
            pass.write("mirrors", &mirrors).constants(sights).dispatch(blocks.extent)?;
        }
        Ok(Some(SightedGlows { glows: self, constants, nearness: nearness.current, mirrors }))
    }
}

/// A frame's glows, with all that they need of its G-buffer.
pub struct SightedGlows<'a> {
    glows: &'a Glows,
    constants: GlowConstants,
    nearness: Arc<Image>,
    mirrors: Arc<Image>,
}

impl SightedGlows<'_> {
    /// Returns a copy of the world with the glows in it. The original is the anti-aliasing's history, so the copy
    /// takes the place of the last frame's, which is spent.
    pub fn add(self, graph: &mut Graph, stage: &Stage, world: History) -> Result<Arc<Image>> {
        graph
            .pass("glows", &shaders::GLOWS)
            .features(0)
            .with(stage)
            .with(&self.glows.tiles)
            .read("glows", &self.glows.glows)
            .read("world", &world.current)
            .read("nearness", &self.nearness)
            .read("mirrors", &self.mirrors)
            .write("glowing_world", &world.previous)
            .constants(self.constants)
            .dispatch(self.constants.extent)?;
        Ok(world.previous)
    }
}

fn describe(glow: &Glow, gain: f32) -> Bounded {
    let radiance = (glow.radiance * gain).min(Vec3::splat(BRIGHTEST));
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
fn footprint(glow @ &Bounded { data, reach }: &Bounded, view: &GlowConstants) -> Option<Footprint> {
    let length = if glow.has_length() { data.axis } else { Vec3::ZERO };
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
