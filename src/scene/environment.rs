//! What surrounds the scene and fills its air.

use std::sync::Arc;

use glam::{UVec2, Vec3};

use super::Bounds;

/// What a ray sees when it leaves the scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Environment {
    /// The same radiance from every direction, in nits.
    Uniform(Vec3),
    /// A procedural sky and its sun.
    Sky(Sky),
    /// A panorama.
    Map {
        /// Its pixels.
        image: Arc<EnvironmentMap>,
        /// Nits for a pixel value of 1.
        intensity: f32,
        /// A turn about +Y, in radians.
        rotation: f32,
    },
}

impl Environment {
    /// No light and a black background.
    pub const NONE: Self = Self::Uniform(Vec3::ZERO);
}

impl Default for Environment {
    fn default() -> Self {
        Self::Sky(Sky::default())
    }
}

/// A clear sky, whose colours follow the sun's height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    /// Points at the sun.
    pub toward_sun: Vec3,
    /// The sun's light before the air dims it, in lux. The sky's brightness follows it.
    pub sun_illuminance: f32,
    /// The sun's angular radius in radians. Larger gives softer shadows.
    pub sun_radius: f32,
    /// The albedo of the land below the horizon.
    pub ground_albedo: Vec3,
}

impl Default for Sky {
    /// An afternoon in which white paper is near 1 nit, since most models' emitters are made for that scale.
    fn default() -> Self {
        Self {
            toward_sun: Vec3::new(0.5, 0.7, 0.45).normalize(),
            sun_illuminance: 3.5,
            sun_radius: 0.0047,
            ground_albedo: Vec3::splat(0.25),
        }
    }
}

/// An equirectangular panorama, with +Y along its top row and -Z in its middle.
#[derive(Clone, Debug, PartialEq)]
pub struct EnvironmentMap {
    /// Width and height.
    pub size: UVec2,
    /// Linear radiance, row by row from the top.
    pub pixels: Vec<Vec3>,
}

/// Unshadowed light from the upper and lower hemispheres, in nits. Equal values make it flat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ambient {
    /// From above.
    pub sky: Vec3,
    /// From below.
    pub ground: Vec3,
}

/// Haze and lit fog. The default is clear air.
#[derive(Clone, Debug, PartialEq)]
pub struct Fog {
    /// How fast things fade to `haze_color` with distance, per metre. Haze is not lit and costs no rays.
    pub haze_density: f32,
    /// What distant things fade to, in nits.
    pub haze_color: Vec3,
    /// The extinction of lit fog throughout the scene's bounds, per metre.
    pub density: f32,
    /// Boxes of further lit fog.
    pub zones: Vec<FogZone>,
    /// The share of the light that lit fog scatters instead of absorbing.
    pub albedo: Vec3,
    /// From -1, scattering back, to 1, scattering forward.
    pub anisotropy: f32,
}

impl Default for Fog {
    fn default() -> Self {
        Self {
            haze_density: 0.0,
            haze_color: Vec3::ZERO,
            density: 0.0,
            zones: Vec::new(),
            albedo: Vec3::ONE,
            anisotropy: 0.3,
        }
    }
}

/// A box of lit fog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FogZone {
    /// Where it is.
    pub bounds: Bounds,
    /// The extinction that it adds, per metre.
    pub density: f32,
}
