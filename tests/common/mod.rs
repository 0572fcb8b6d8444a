//! Renders small scenes on each tracer, under synchronization validation.

use alizarin::glam::{Quat, UVec2, Vec2, Vec3};
use alizarin::image::Rgb32FImage;
use alizarin::scene::{Camera, Environment, Projection, Scene};
use alizarin::{Options, Renderer, TracerKind, Validation};

/// Runs `test` with a renderer on each tracer. Any validation message fails it, teardown included.
pub fn on_both_tracers<T>(size: UVec2, mut test: impl FnMut(&mut Renderer) -> T) -> [T; 2] {
    [TracerKind::Pipeline, TracerKind::Bvh].map(|tracer| {
        println!("on the {tracer:?} tracer");
        let validation = Validation::default();
        let options = Options {
            fallback_bvh: tracer == TracerKind::Bvh,
            validation: Some(validation.clone()),
            ..Options::default()
        };
        let mut renderer = Renderer::offscreen(size, &options).expect("the tests need a Vulkan device");
        let expected = if imitation::expects_ray_tracing() { tracer } else { TracerKind::Bvh };
        assert_eq!(renderer.status().tracer, expected, "the tests need a device with ray-tracing pipelines");
        let result = test(&mut renderer);
        drop(renderer);
        assert_eq!(validation.messages(), [""; 0]);
        result
    })
}

/// Renders more frames of the scene, and returns the last one's light.
pub fn render(renderer: &mut Renderer, scene: &Scene, frames: u32) -> Picture {
    (0..frames).for_each(|_| renderer.render(scene).unwrap());
    let picture = Picture(renderer.capture_linear().unwrap());
    assert!(picture.0.iter().all(|light| light.is_finite()));
    picture
}

/// No light, and a camera 10 m up that sees `width` metres of the ground, with +X rightward and +Z downward.
pub fn dark_scene_from_above(width: f32) -> Scene {
    let rotation = Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
    let camera = Camera {
        position: Vec3::Y * 10.0,
        rotation,
        projection: Projection::Orthographic { height: width },
        near: 0.01,
    };
    Scene { camera, environment: Environment::NONE, ..Scene::default() }
}

/// Linear light, in nits.
#[derive(PartialEq)]
pub struct Picture(pub Rgb32FImage);

impl Picture {
    /// Each pixel's centre, from -1 to 1 rightward and downward, and its light.
    pub fn pixels(&self) -> impl Iterator<Item = (Vec2, Vec3)> {
        let size = UVec2::from(self.0.dimensions()).as_vec2();
        self.0
            .enumerate_pixels()
            .map(move |(x, y, pixel)| ((UVec2::new(x, y).as_vec2() + 0.5) / size * 2.0 - 1.0, pixel.0.into()))
    }

    /// The mean of the pixels within `reach` of a place, on the scale of [`Self::pixels`].
    pub fn around(&self, place: Vec2, reach: f32) -> Vec3 {
        let near: Vec<_> =
            self.pixels().filter(|(at, _)| (at - place).abs().max_element() <= reach).map(|(_, light)| light).collect();
        near.iter().sum::<Vec3>() / near.len() as f32
    }

    pub fn mean(&self) -> Vec3 {
        self.around(Vec2::ZERO, 1.0)
    }

    /// The mean difference between two pictures' pixels, over this one's mean.
    pub fn difference(&self, other: &Self) -> f32 {
        self.0.iter().zip(other.0.iter()).map(|(a, b)| (a - b).abs()).sum::<f32>() / self.0.iter().sum::<f32>()
    }
}

/// Fails unless each channel is within `share` of what is expected.
#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3, share: f32) {
    let is_near = (actual - expected).abs().cmple(expected * share + expected.max_element() * 1e-3).all();
    assert!(is_near, "{actual} is not within {}% of {expected}", share * 100.0);
}
