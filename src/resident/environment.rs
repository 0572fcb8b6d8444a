//! The environment on the GPU. A panorama is split in two: a dim part that rays find well enough, and the excess of its
//! brightest texels, which is sampled as a light.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};
use half::f16;

use super::alias::alias_table;
use super::light_shapes::{Key, Source};
use super::{invalid, sky};
use crate::error::Result;
use crate::gpu::shared::{Frame, LIGHT_ENVIRONMENT, LightData, NO_INDEX};
use crate::gpu::{BoundTexture, Buffer, Commands, Format, Image, Tracker};
use crate::scene::{Environment, EnvironmentMap, Light, LightShape};

/// The widest that the two parts are kept.
const LIGHTING_WIDTH: u32 = 512;
/// A texel is bright when it is this many times the mean of the rest.
const BRIGHT_RATIO: f32 = 8.0;
/// The sun is drawn no smaller than ours is.
const LEAST_SUN_RADIUS: f32 = 0.0047;

struct BrightPart {
    dim: BoundTexture,
    table: Buffer,
    table_length: u32,
    texel_size: Vec2,
    solid_angle: f32,
    illuminance: Vec3,
}

/// Its values are divided by `scale`, so that they fit half floats.
struct Panorama {
    whole: BoundTexture,
    bright: Option<BrightPart>,
    scale: f32,
    mean: Vec3,
}

#[derive(Default)]
pub struct ResidentEnvironment {
    shown: Option<Environment>,
    panorama: Option<Panorama>,
}

impl ResidentEnvironment {
    /// Returns whether it has changed.
    pub fn update(&mut self, commands: &mut Commands, environment: &Environment, memory: &Tracker) -> Result<bool> {
        let check =
            |environment: &Environment| environment.check().map_err(|cause| invalid("the environment", "", cause));
        // Comparing two panoramas' pixels on every frame would be slow, so they are told apart by address.
        if let (
            Some(Environment::Map { image: shown, intensity: was, rotation: turned }),
            Environment::Map { image, intensity, rotation },
        ) = (&self.shown, environment)
            && Arc::ptr_eq(shown, image)
        {
            if (was, turned) == (intensity, rotation) {
                return Ok(false);
            }
            let image = Arc::new(EnvironmentMap { size: UVec2::ONE, pixels: vec![Vec3::ZERO] });
            check(&Environment::Map { image, intensity: *intensity, rotation: *rotation })?;
        } else if !matches!(environment, Environment::Map { .. }) && self.shown.as_ref() == Some(environment) {
            return Ok(false);
        } else {
            check(environment)?;
            self.panorama = match environment {
                Environment::Uniform(_) => None,
                Environment::Sky(sky) => Some(Panorama::new(commands, &sky::panorama(sky), false, memory)?),
                Environment::Map { image, .. } => Some(Panorama::new(commands, image, true, memory)?),
            };
        }
        self.shown = Some(environment.clone());
        Ok(true)
    }

    /// What the panorama's values are multiplied by, or the radiance itself if there is no panorama.
    fn scale(&self) -> Vec3 {
        let stored = self.panorama.as_ref().map_or(1.0, |panorama| panorama.scale);
        match self.shown {
            Some(Environment::Uniform(radiance)) => radiance,
            Some(Environment::Map { intensity, .. }) => Vec3::splat(intensity * stored),
            _ => Vec3::splat(stored),
        }
    }

    fn turn(&self) -> Vec2 {
        Vec2::from_angle(if let Some(Environment::Map { rotation, .. }) = self.shown { rotation } else { 0.0 })
    }

    pub fn mean_radiance(&self) -> Vec3 {
        self.scale() * self.panorama.as_ref().map_or(Vec3::ONE, |panorama| panorama.mean)
    }

    pub fn sources(&self) -> impl Iterator<Item = Source> {
        let sun = match &self.shown {
            Some(Environment::Sky(sky)) => {
                let shape = LightShape::Directional { direction: -sky.toward_sun, angular_radius: sky.sun_radius };
                Some(Source::from_light(Key::Sun, &Light::new(shape, sky::sunlight(sky), 1.0)))
            }
            _ => None,
        };
        let bright = self.panorama.as_ref().and_then(|panorama| panorama.bright.as_ref()).map(|bright| {
            let BrightPart { table_length, texel_size: shape, .. } = *bright;
            let data = LightData {
                kind: LIGHT_ENVIRONMENT,
                table: bright.table.address(),
                table_length,
                shape,
                ..LightData::default()
            };
            Source::everywhere(Key::BrightEnvironment, data, 0.5 * bright.illuminance * self.scale())
        });
        let dim = Source::everywhere(Key::DimEnvironment, LightData::default(), PI * self.mean_radiance());
        // A turning panorama counts as a turning light.
        let turned = |mut source: Source| {
            source.proxy.axis = Vec3::new(self.turn().x, 0.0, self.turn().y);
            source
        };
        sun.into_iter().chain(bright.into_iter().chain([dim]).map(turned))
    }

    pub fn describe(&self, frame: &mut Frame) {
        let bright = self.panorama.as_ref().and_then(|panorama| panorama.bright.as_ref());
        frame.environment_scale = self.scale() * frame.pre_exposure;
        frame.environment_texture = self.panorama.as_ref().map_or(NO_INDEX, |panorama| panorama.whole.index());
        frame.dim_environment_texture = bright.map_or(frame.environment_texture, |bright| bright.dim.index());
        frame.bright_environment_density = bright.map_or(0.0, |bright| 1.0 / bright.solid_angle);
        frame.environment_turn = self.turn();
        if let Some(Environment::Sky(sky)) = &self.shown {
            let radius = sky.sun_radius.max(LEAST_SUN_RADIUS);
            (frame.toward_sun, frame.sun_cosine) = (sky.toward_sun.normalize(), radius.cos());
            frame.sun_radiance = sky::sunlight(sky) * frame.pre_exposure / (PI * radius.sin().powi(2));
        }
    }
}

impl Panorama {
    fn new(commands: &mut Commands, map: &EnvironmentMap, may_be_bright: bool, memory: &Tracker) -> Result<Self> {
        let mut small = shrunk(map);
        let size = small.size;
        let solid_angle = |index: usize| {
            let [top, bottom] = [0, 1].map(|edge| ((index as u32 / size.x + edge) as f32 / size.y as f32 * PI).cos());
            (top - bottom) * 2.0 * PI / size.x as f32
        };
        let mean_below = |ceiling: f32| {
            let pixels = small.pixels.iter().enumerate();
            pixels.map(|(index, pixel)| pixel.min(Vec3::splat(ceiling)) * solid_angle(index)).sum::<Vec3>() / (4.0 * PI)
        };
        let mean = mean_below(f32::MAX);
        let ceiling = BRIGHT_RATIO * mean_below(BRIGHT_RATIO * mean.max_element()).max_element();
        let peak = map.pixels.iter().map(|pixel| pixel.max_element()).fold(0.0, f32::max);
        let scale = (peak / 60_000.0).max(mean.max_element()).max(f32::MIN_POSITIVE);
        let mut panorama = Self { whole: upload(commands, map, scale)?, bright: None, scale, mean: mean / scale };

        let mut items = Vec::new();
        let mut bright_angle = 0.0;
        for (index, pixel) in small
            .pixels
            .iter_mut()
            .enumerate()
            .filter(|(_, pixel)| may_be_bright && pixel.max_element() > 1.01 * ceiling)
        {
            let dim = *pixel * (ceiling / pixel.max_element());
            let light = (std::mem::replace(pixel, dim) - dim) / scale * solid_angle(index);
            items.push(((index as u32 % size.x) | (index as u32 / size.x) << 16, light.max_element(), light));
            bright_angle += solid_angle(index);
        }
        if !items.is_empty() {
            panorama.bright = Some(BrightPart {
                dim: upload(commands, &small, scale)?,
                table: commands.addressed_buffer_with("bright directions", &alias_table(&items), memory)?,
                table_length: items.len() as u32,
                texel_size: 1.0 / size.as_vec2(),
                solid_angle: bright_angle,
                illuminance: items.iter().map(|item| item.2).sum(),
            });
        }
        Ok(panorama)
    }
}

/// Averaged down to the width that lighting needs.
fn shrunk(map: &EnvironmentMap) -> EnvironmentMap {
    let size = map.size.min(UVec2::new(LIGHTING_WIDTH, LIGHTING_WIDTH / 2));
    let mut sums = vec![(Vec3::ZERO, 0.0); size.element_product() as usize];
    for (y, row) in (0..).zip(map.pixels.chunks(map.size.x as usize)) {
        for (x, &pixel) in (0..).zip(row) {
            let texel = UVec2::new(x, y) * size / map.size;
            let sum = &mut sums[(texel.y * size.x + texel.x) as usize];
            *sum = (sum.0 + pixel, sum.1 + 1.0);
        }
    }
    EnvironmentMap { size, pixels: sums.into_iter().map(|(sum, count)| sum / count).collect() }
}

fn upload(commands: &mut Commands, map: &EnvironmentMap, scale: f32) -> Result<BoundTexture> {
    let most = commands.gpu().largest_image_side();
    if map.size.max_element() > most {
        return Err(invalid("the environment", "", format!("this GPU allows sides of at most {most}")));
    }
    let texels: Vec<_> =
        map.pixels.iter().map(|pixel| (pixel / scale).extend(1.0).to_array().map(f16::from_f32)).collect();
    let image = Image::texture(commands.gpu(), "environment", map.size, Format::Rgba16Float, false)?;
    BoundTexture::new(commands, image, bytemuck::cast_slice(&texels))
}
