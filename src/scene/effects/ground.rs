//! Lasting marks on the ground: blood, scorches, casings, ice and remains.

use glam::{Vec2, Vec3};

use super::check::refused;
use crate::error::Result;
use crate::scene::store::next_stamp;
use crate::scene::{Handle, Store, Texture};

/// What a [`Stamp`] leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deposit {
    /// A pool of blood, which mirrors the scene while it is wet and dries with a time constant of 45 s.
    Pool,
    /// Drops of blood, thrown along the stamp's direction.
    Spray,
    /// Soot, which dulls and dries whatever it covers.
    Scorch,
    /// A brass cartridge case.
    Casing,
    /// A plate of ice.
    Ice,
    /// Something with a colour and a height, such as a corpse.
    Remains {
        /// One of [`Ground::textures`], with U along the stamp's direction. Alpha is height, and 0 is bare ground.
        texture: Handle<Texture>,
        /// Multiplies its colour.
        tint: Vec3,
    },
}

/// One mark. It covers those made before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// What it leaves.
    pub deposit: Deposit,
    /// Its middle.
    pub center: Vec2,
    /// The way that it points.
    pub direction: Vec2,
    /// Half of its length and half of its width.
    pub half_size: Vec2,
    /// From 0 to 1: how deep blood is, and how opaque anything else.
    pub amount: f32,
    /// Picks its outline.
    pub seed: u32,
}

impl Stamp {
    /// A round mark at full strength.
    pub fn new(deposit: Deposit, center: Vec2, radius: f32) -> Self {
        Self { deposit, center, direction: Vec2::X, half_size: Vec2::splat(radius), amount: 1.0, seed: 0 }
    }
}

/// A place that a body warms, as a thermal camera shows it. It cools with a half-life of 0.3 s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WarmSpot {
    /// Its middle.
    pub center: Vec2,
    /// Its size.
    pub radius: f32,
    /// From 0 to 1, on the scale of [`Flesh::heat`](super::Flesh::heat).
    pub heat: f32,
}

/// A stamp that has been made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub stamp: Stamp,
    pub time: f64,
    /// Unique in the process, so it stands for every mark up to this one.
    pub identity: u64,
}

/// A square of ground that keeps marks. They show, as if cast straight down, on every material whose
/// [`ground`](crate::scene::Material::ground) is true.
#[derive(Clone, Debug)]
pub struct Ground {
    /// The square's middle.
    pub center: Vec2,
    /// Its side, in metres.
    pub size: f32,
    /// The height at which most of it lies. Only what is wet near this height mirrors glows.
    pub level: f32,
    /// Texels along a side, from 1 to 4096. Each takes 16 bytes.
    pub resolution: u32,
    /// Ice melts within a minute and other marks fade to stains within two, so a long fight does not bury the ground.
    pub weathers: bool,
    /// For [`Deposit::Remains`].
    pub textures: Store<Texture>,
    /// The places being warmed in this frame.
    pub warm_spots: Vec<WarmSpot>,
    marks: Vec<Mark>,
}

impl Ground {
    /// Clean ground at height 0, 1024 texels across.
    pub fn new(center: Vec2, size: f32) -> Self {
        let (textures, warm_spots, marks) = Default::default();
        Self { center, size, level: 0.0, resolution: 1024, weathers: false, textures, warm_spots, marks }
    }

    /// Makes a mark, which is fresh at a time on the effects' clock. An error changes nothing.
    pub fn stamp(&mut self, time: f64, stamp: Stamp) -> Result<()> {
        stamp.check(time, &self.textures).map_err(|cause| refused("a stamp", cause))?;
        self.marks.push(Mark { stamp, time, identity: next_stamp() });
        Ok(())
    }

    /// Removes every mark.
    pub fn clear(&mut self) {
        self.marks.clear();
    }

    /// How many marks it holds. They are kept, so that any renderer can draw them again.
    pub fn stamp_count(&self) -> usize {
        self.marks.len()
    }

    pub(crate) fn marks(&self) -> &[Mark] {
        &self.marks
    }
}
