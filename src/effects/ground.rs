//! The ground's planes, and the stamping of marks into them.

use glam::{UVec2, Vec2, Vec3};

use super::Square;
use super::tiles::{Footprint, Tiles};
use crate::error::{Error, Result};
use crate::gpu::shared::*;
use crate::gpu::{Buffer, Commands, Format, Image, shaders};
use crate::graph::{Bundle, Graph, Pass};
use crate::resident::Textures;
use crate::scene::effects::{Deposit, Ground, Mark};

/// The time constant with which blood dries.
const DRYING_SECONDS: f64 = 45.0;
/// Blood is stamped ever wetter instead of being dried, and all wetness is scaled back this often to fit a half float.
const EPOCH_SECONDS: f64 = 8.0 * DRYING_SECONDS;
/// Sixteen bytes a texel. `stamp.comp.glsl` says what they hold.
const PLANES: [(&str, Format); 3] =
    [("ground_color", Format::Rgba8), ("ground_cover", Format::Rgba8), ("ground_film", Format::Rgba16Float)];
/// Keeps a dispatch's tables small when hours of marks are stamped again.
const MOST_IN_A_BATCH: usize = 1 << 16;

pub struct GroundPlanes {
    pub(super) planes: [Image; 3],
    textures: Textures,
    stamps: Buffer,
    tiles: Tiles,
    stamped_tiles: Buffer,
    square: Square,
    weathers: bool,
    /// How many marks the planes hold, and the identity of the last.
    held: (usize, Option<u64>),
    /// The time at which a wetness of 1 was fresh.
    epoch: f64,
}

impl GroundPlanes {
    pub fn new(commands: &mut Commands) -> Result<Self> {
        Ok(Self {
            planes: blank_planes(commands, 1)?,
            textures: Textures::default(),
            stamps: Buffer::array::<StampData>(commands.gpu(), "stamps", 1024)?,
            tiles: Tiles::new(commands, "stamps' tiles", STAMP_TILE)?,
            stamped_tiles: Buffer::array::<u32>(commands.gpu(), "stamped tiles", 1 << 14)?,
            square: Square::UNIT,
            weathers: false,
            held: (0, None),
            epoch: 0.0,
        })
    }

    /// Stamps the marks that are new, or all of them if the ground is no longer what the planes hold.
    pub fn update(&mut self, graph: &mut Graph, ground: Option<&Ground>) -> Result<()> {
        let (marks, resolution) = ground.map_or((&[][..], 1), |ground| (ground.marks(), ground.resolution));
        let square = ground.map_or(Square::UNIT, |ground| Square::around(ground.center, ground.size));
        let weathers = ground.is_some_and(|ground| ground.weathers);
        let last_held = marks.get(self.held.0.wrapping_sub(1)).map(|mark| mark.identity);
        let is_new = resolution != self.resolution();
        if is_new {
            (self.planes, self.held) = (blank_planes(&mut graph.commands, resolution)?, (0, None));
        } else if (square, weathers, last_held) != (self.square, self.weathers, self.held.1) {
            self.planes.iter().for_each(|plane| graph.commands.clear_image(plane));
            self.held = (0, None);
        }
        (self.square, self.weathers) = (square, weathers);
        let Some(ground) = ground else { return Ok(()) };
        self.textures.update(&mut graph.commands, &ground.textures)?;
        for batch in is_new.then_some(&[][..]).into_iter().chain(marks[self.held.0..].chunks(MOST_IN_A_BATCH)) {
            graph.scope("bake", |graph| self.stamp(graph, batch))?;
        }
        Ok(())
    }

    pub fn describe(&self, clock: f64, inputs: &mut EffectInputs) {
        inputs.ground_corner = self.square.corner;
        inputs.ground_size = self.square.size;
        inputs.ground_texel = self.square.size / self.resolution() as f32;
        inputs.does_ground_weather = self.weathers.into();
        inputs.freshness_scale = wetness_after(self.epoch - clock);
    }

    fn resolution(&self) -> u32 {
        self.planes[0].extent().x
    }

    fn stamp(&mut self, graph: &mut Graph, marks: &[Mark]) -> Result<()> {
        let (mut stamps, mut footprints, mut epoch) = (Vec::new(), Vec::new(), self.epoch);
        for (index, mark) in (self.held.0..).zip(marks) {
            // An epoch depends only on the marks, so it turns at the same one however they are batched.
            let own_epoch = (mark.time / EPOCH_SECONDS).floor() * EPOCH_SECONDS;
            if index > 0 && own_epoch > epoch {
                let wetness = wetness_after(epoch - own_epoch);
                stamps.push(StampData { kind: STAMP_NEW_EPOCH, wetness, half_size: Vec2::ONE, ..StampData::default() });
                footprints.push(Footprint::EVERYWHERE);
            }
            epoch = if index > 0 { own_epoch.max(epoch) } else { own_epoch };
            let stamp = self.describe_mark(mark, epoch)?;
            footprints.push(footprint(&stamp));
            stamps.push(stamp);
        }
        let resolution = self.resolution();
        self.tiles.fill(&mut graph.commands, UVec2::splat(resolution), &footprints)?;
        let tiles: Vec<_> = self.tiles.occupied().collect();
        graph.commands.upload_growing(&mut self.stamps, "stamps", &stamps)?;
        graph.commands.upload_growing(&mut self.stamped_tiles, "stamped tiles", &tiles)?;

        let tile_count = tiles.len() as u32;
        let groups = UVec2::new(tile_count.min(STAMP_TILES_ACROSS), tile_count.div_ceil(STAMP_TILES_ACROSS));
        let pass = graph.pass("stamp", &shaders::STAMP).features(0).with(&self.tiles);
        let pass = PLANES.iter().zip(&self.planes).fold(pass, |pass, ((name, _), plane)| pass.write(name, plane));
        pass.read("stamps", &self.stamps)
            .read("stamped_tiles", &self.stamped_tiles)
            .constants(StampConstants { resolution, tile_count, melted: if self.weathers { MELTED } else { 0.0 } })
            .dispatch(groups.max(UVec2::ONE) * STAMP_TILE)?;
        self.held = (self.held.0 + marks.len(), marks.last().map(|mark| mark.identity));
        self.epoch = epoch;
        Ok(())
    }

    fn describe_mark(&self, &Mark { stamp, time, .. }: &Mark, epoch: f64) -> Result<StampData> {
        let (kind, seed, tint) = match stamp.deposit {
            Deposit::Pool => (STAMP_POOL, stamp.seed, Vec3::ONE),
            Deposit::Spray => (STAMP_SPRAY, stamp.seed, Vec3::ONE),
            Deposit::Scorch => (STAMP_SCORCH, stamp.seed, Vec3::ONE),
            Deposit::Casing => (STAMP_CASING, stamp.seed, Vec3::ONE),
            Deposit::Ice => (STAMP_ICE, stamp.seed, Vec3::ONE),
            Deposit::Remains { texture, tint } => {
                let texture = self.textures.get(texture).ok_or_else(|| Error::InvalidScene {
                    object: "the ground".into(),
                    cause: "the texture of one of its stamps was removed".into(),
                })?;
                (STAMP_REMAINS, texture.index(), tint)
            }
        };
        let texels_a_metre = self.resolution() as f32 / self.square.size;
        Ok(StampData {
            center: (stamp.center - self.square.corner) * texels_a_metre,
            direction: stamp.direction.normalize(),
            half_size: (stamp.half_size * texels_a_metre).max(Vec2::splat(1e-3)),
            kind,
            seed,
            tint,
            amount: stamp.amount,
            wetness: wetness_after(time - epoch),
        })
    }
}

impl Bundle for GroundPlanes {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        PLANES.iter().zip(&self.planes).fold(pass, |pass, ((name, _), plane)| pass.read(name, plane))
    }
}

/// The wetness of blood that is spilt this long after blood whose wetness is 1.
fn wetness_after(seconds: f64) -> f32 {
    (seconds.min(EPOCH_SECONDS) / DRYING_SECONDS).exp() as f32
}

fn footprint(stamp: &StampData) -> Footprint {
    // With the half texel that smooths its edge.
    let [length, width] = (stamp.half_size + 0.5).to_array();
    let along = stamp.direction * (length - width).max(0.0);
    let radius = if stamp.kind < STAMP_FIRST_OBLONG { width } else { width.hypot(length.min(width)) };
    Footprint { ends: [stamp.center - along, stamp.center + along], radius }
}

fn blank_planes(commands: &mut Commands, resolution: u32) -> Result<[Image; 3]> {
    let [color, cover, film] = PLANES.map(|(name, format)| super::blank_image(commands, name, resolution, format));
    Ok([color?, cover?, film?])
}
