//! The procedural sky: light scattered once in a flat, even atmosphere, which has a closed form, and a guess at the rest.

use std::f32::consts::PI;

use glam::{UVec2, Vec3};

use crate::scene::{EnvironmentMap, Sky};

const SIZE: UVec2 = UVec2::new(128, 128);
// Optical depths straight up, for red, green and blue.
const AIR: Vec3 = Vec3::new(0.046, 0.108, 0.265);
const HAZE: f32 = 0.03;
const OZONE: Vec3 = Vec3::new(0.022, 0.028, 0.002);
const HAZE_ANISOTROPY: f32 = 0.76;
/// Light scattered more than once, as a share of an even phase function.
const MULTIPLE_SCATTERING: f32 = 1.1;

/// How many times the vertical depth a direction crosses (Rozenberg 1966).
fn air_mass(height: f32) -> f32 {
    let height = height.max(0.0);
    1.0 / (height + 0.025 * (-11.0 * height).exp())
}

/// The sun's illuminance at the ground, facing it.
pub fn sunlight(sky: &Sky) -> Vec3 {
    let height = sky.toward_sun.normalize().y;
    sky.sun_illuminance * (-(AIR + HAZE + OZONE) * air_mass(height)).exp() * (1.0 + height * 50.0).clamp(0.0, 1.0)
}

fn sky_radiance(direction: Vec3, toward_sun: Vec3) -> Vec3 {
    let (cosine, g) = (direction.dot(toward_sun), HAZE_ANISOTROPY);
    let air_phase = 0.75 * (1.0 + cosine * cosine) + MULTIPLE_SCATTERING;
    let haze_phase = (1.0 - g * g) / (1.0 + g * g - 2.0 * g * cosine).powf(1.5);
    let (depth, sun_mass) = (AIR + HAZE, air_mass(toward_sun.y));
    // The air that scatters lies high up, so the sun reaches it through less than the whole depth.
    let view_mass = air_mass(direction.y);
    let reaching = (-(depth * 0.3 * (1.0 - 0.7 * direction.y.max(0.0).sqrt()) + OZONE) * sun_mass).exp();
    let twilight = (toward_sun.y.min(0.0) * 25.0).exp() * (0.3 + 2.0 * toward_sun.y.max(0.0)).min(1.0);
    (AIR * air_phase + HAZE * haze_phase) / depth * (1.0 - (-depth * view_mass * 0.8).exp()) * reaching * twilight
        / (4.0 * PI)
}

/// The direction through the middle of a panorama's texel. `panorama_direction` in the shaders is its twin.
fn texel_direction(x: u32, y: u32) -> Vec3 {
    let (azimuth, polar) = (((x as f32 + 0.5) / SIZE.x as f32 - 0.5) * 2.0 * PI, (y as f32 + 0.5) / SIZE.y as f32 * PI);
    Vec3::new(azimuth.sin() * polar.sin(), polar.cos(), -azimuth.cos() * polar.sin())
}

/// The sky and the land, without the sun.
pub fn panorama(sky: &Sky) -> EnvironmentMap {
    let toward_sun = sky.toward_sun.normalize();
    let radiance = |direction: Vec3| sky_radiance(direction, toward_sun) * sky.sun_illuminance;
    let skylight = radiance(Vec3::new(-toward_sun.z, 0.6, toward_sun.x).normalize());
    let land = sky.ground_albedo * (sunlight(sky) * toward_sun.y.max(0.0) / PI + skylight);
    let pixels = (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| texel_direction(x, y)));
    // Distant land fades into the horizon.
    let pixels = pixels.map(|direction| land.lerp(radiance(direction), (direction.y.min(0.0) * 14.0).exp()));
    EnvironmentMap { size: SIZE, pixels: pixels.collect() }
}
