//! Every kind of light in the one form that shaders take.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use super::emitters::Emitters;
use super::environment::ResidentEnvironment;
use crate::gpu::shared::*;
use crate::scene::{Light, LightShape, Scene};

/// Names a light from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Light(u64),
    /// An instance's slot, and which of its patches.
    Patch(u32, u32),
    Sun,
    BrightEnvironment,
    /// The rest of the environment. Rays find it, so it is listed only for its changes to be noticed.
    DimEnvironment,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    pub key: Key,
    pub data: LightData,
    pub proxy: LightProxy,
}

impl Source {
    /// Fills in the proxy's strength and range.
    pub fn new(key: Key, data: LightData, proxy: LightProxy) -> Self {
        // Between luminance and the peak channel, so that a deep blue light is not starved of samples.
        let strength = data.intensity.element_sum() / 3.0 * data.illumination_gain.max(data.reflection_gain);
        Self { key, data, proxy: LightProxy { strength, inverse_range_squared: data.inverse_range_squared, ..proxy } }
    }

    pub fn from_light(key: Key, light: &Light) -> Self {
        let mut data = LightData {
            kind: LIGHT_POINT,
            intensity: light.color * light.intensity,
            shape: Vec2::Y,
            inverse_range_squared: light.range.max(1e-9).powi(-2),
            illumination_gain: light.illumination_gain,
            reflection_gain: light.reflection_gain,
            ..LightData::default()
        };
        let mut proxy = LightProxy { cone: Vec2::Y, ..LightProxy::default() };
        match light.shape {
            LightShape::Point { position, radius } => (data.position, data.radius) = (position, radius),
            LightShape::Spot { position, radius, direction, inner_angle, outer_angle } => {
                let scale = 1.0 / (inner_angle.cos() - outer_angle.cos()).max(1e-3);
                data = LightData {
                    position,
                    radius,
                    axis: direction.normalize(),
                    shape: Vec2::new(scale, -outer_angle.cos() * scale),
                    ..data
                };
                (proxy.axis, proxy.cone) = (data.axis, data.shape);
            }
            LightShape::Directional { direction, angular_radius } => {
                data = LightData {
                    kind: LIGHT_DIRECTIONAL,
                    axis: -direction.normalize(),
                    radius: angular_radius.min(1.0).tan(),
                    ..data
                };
                (proxy.axis, proxy.flags) = (data.axis, PROXY_DIRECTIONAL);
            }
            LightShape::Segment { tail, head, radius, tail_brightness, head_share } => {
                data = LightData {
                    kind: LIGHT_SEGMENT,
                    position: tail,
                    axis: head - tail,
                    radius,
                    shape: Vec2::new(tail_brightness, head_share),
                    ..data
                };
                (proxy.position, proxy.radius) = (0.5 * data.axis, 0.5 * data.axis.length());
            }
            LightShape::Ring { center, axis, ring_radius, radius } => {
                data = LightData {
                    kind: LIGHT_RING,
                    position: center,
                    axis: axis.normalize(),
                    radius,
                    shape: Vec2::X * ring_radius,
                    ..data
                };
                proxy.radius = ring_radius;
            }
        }
        Self::new(
            key,
            data,
            LightProxy { position: proxy.position + data.position, radius: proxy.radius + data.radius, ..proxy },
        )
    }

    /// Light of this illuminance from no one direction.
    pub fn everywhere(key: Key, data: LightData, illuminance: Vec3) -> Self {
        let data = LightData { intensity: illuminance, illumination_gain: 1.0, reflection_gain: 1.0, ..data };
        Self::new(
            key,
            data,
            LightProxy { flags: PROXY_EVERYWHERE, axis: Vec3::Y, radius: 2.0, ..LightProxy::default() },
        )
    }

    pub fn is_distant(&self) -> bool {
        self.proxy.flags & (PROXY_DIRECTIONAL | PROXY_EVERYWHERE) != 0
    }

    /// In proportion to the flux of a light that is not distant.
    pub fn power(&self) -> f32 {
        let Vec2 { x: scale, y: offset } = self.proxy.cone;
        self.proxy.strength * if scale > 0.0 { ((scale + offset) / (2.0 * scale)).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// Its mean illuminance, were it spread over this area.
    pub fn illuminance_over(&self, area: f32) -> f32 {
        if self.is_distant() { self.proxy.strength } else { 4.0 * PI * self.power() / area }
    }

    pub fn scaled(mut self, scale: f32) -> Self {
        self.data.intensity *= scale;
        self.proxy.strength *= scale;
        self
    }
}

/// Every light that is on.
pub fn sources<'a>(
    scene: &'a Scene,
    environment: &'a ResidentEnvironment,
    emitters: &'a Emitters,
) -> impl Iterator<Item = Source> {
    let lights = scene.lights.iter().map(|(handle, light)| Source::from_light(Key::Light(handle.identity()), light));
    lights
        .chain(environment.sources())
        .chain(emitters.sources().iter().copied())
        .filter(|source| source.proxy.strength > 0.0)
}
