//! Wet ground, smoke and a beam in a scene of your own: `cargo run --example effects [FILE.png]`.

use alizarin::glam::{Affine3A, UVec2, Vec2, Vec3, vec2, vec3};
use alizarin::scene::effects::{Deposit, Glow, GlowShape, Ground, Smoke, SmokeEvent, Stamp};
use alizarin::scene::{Camera, Environment, Light, LightShape, Material, Mesh, Scene};
use alizarin::{Error, Options, Renderer};

const FRAMES: u32 = 20;
const FRAME_SECONDS: f64 = 0.1;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("effects.png".into());
    let mut scene = yard()?;
    let mut renderer = Renderer::offscreen(UVec2::new(640, 360), &Options::default())?;
    renderer.settings.auto_exposure = false;
    for frame in 0..FRAMES {
        // A vent puffs and blows, and the clock moves on.
        let (time, vent) = (scene.effects.clock, vec2(-3.0, -2.0));
        let smoke = scene.effects.smoke.get_or_insert_with(|| Smoke::new(Vec3::ZERO, 24.0));
        let velocity = Vec2::from_angle(0.7 * (frame as f32).sin()) * 4.0;
        smoke.add(time, SmokeEvent::Puff { center: vent, radius: 0.8, thickness: 2.5, heat: 0.7, lingers: false })?;
        smoke.add(time, SmokeEvent::Draught { from: vent, to: vent + Vec2::X, radius: 0.7, velocity, grip: 1.0 })?;
        scene.effects.clock += FRAME_SECONDS;
        renderer.render(&scene)?;
    }
    renderer.capture()?.save(&path)?;
    println!("saved {}", path.display());
    Ok(())
}

fn yard() -> Result<Scene, Error> {
    let camera = Camera::looking_at(vec3(0.0, 4.5, 7.5), vec3(0.0, 0.3, 0.0));
    let mut scene = Scene { camera, environment: Environment::Uniform(vec3(0.06, 0.09, 0.16)), ..Scene::default() };
    scene.lights.add(Light::directional(vec3(1.0, -0.7, -0.3), vec3(1.0, 0.75, 0.5), 2.5));
    let floor = Material { ground: true, ..Material::dielectric(Vec3::splat(0.25), 0.9) };
    scene.add_object(Mesh::plane(Vec2::splat(60.0)), floor, Affine3A::IDENTITY);
    scene.add_object(Mesh::sphere(0.6), Material::default(), Affine3A::from_translation(vec3(1.6, 0.6, -0.4)));

    let ground = scene.effects.ground.insert(Ground::new(Vec2::ZERO, 12.0));
    ground.stamp(0.0, Stamp::new(Deposit::Scorch, vec2(-3.0, -2.0), 1.8))?;
    ground.stamp(0.0, Stamp::new(Deposit::Ice, vec2(2.0, 1.2), 1.8))?;
    ground.stamp(0.0, Stamp::new(Deposit::Pool, vec2(-1.0, 1.4), 2.6))?;

    // A glow is what is seen, in the blood and the ice too. A light of the same shape lights the ground.
    let (tail, head, color) = (vec3(-3.5, 0.7, 0.4), vec3(3.0, 0.7, 0.4), vec3(0.12, 0.4, 1.0));
    let beam = GlowShape::Beam { tail, head, radius: 0.04, tail_brightness: 0.1, head_radius: 0.08 };
    scene.effects.glows.push(Glow { whiteness: 0.5, reflection_gain: 3.0, ..Glow::new(beam, color * 4.0) });
    let shape = LightShape::Segment { tail, head, radius: 0.05, tail_brightness: 0.1, head_share: 0.1 };
    scene.lights.add(Light { reflection_gain: 0.2, ..Light::new(shape, color, 12.0) });
    Ok(scene)
}
