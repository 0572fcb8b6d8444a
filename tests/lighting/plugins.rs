//! A caller's denoiser and overlay, through the public frame graph.

use alizarin::glam::{Affine3A, UVec2, Vec2, Vec3};
use alizarin::plugin::{Answer, Canvas, Denoiser, Format, Lighting, NoisyFrame, Overlay, Passes, Scales, Shader};
use alizarin::scene::{Material, Mesh, Scene};
use alizarin::{Error, WarningCode};

use crate::common::{assert_near, dark_scene_from_above, on_both_tracers, render};

const SIZE: UVec2 = UVec2::splat(32);

fn shader(spirv: &'static [u8]) -> Shader {
    // SAFETY: glslc made the examples' shaders, and they stay within their images.
    unsafe { Shader::compute("example", spirv) }
}

fn floor_under_the_sky() -> Scene {
    let mut scene = Scene { environment: Scene::default().environment, ..dark_scene_from_above(4.0) };
    scene.add_object(Mesh::plane(Vec2::splat(10.0)), Material::dielectric(Vec3::splat(0.5), 0.8), Affine3A::IDENTITY);
    scene
}

/// Scales all the light, and answers at half the resolution. With no gain it declines.
struct Amplifier {
    gain: Option<f32>,
    then_built_in: bool,
    shader: Shader,
}

impl Denoiser for Amplifier {
    fn denoise<'f>(&mut self, passes: &mut Passes<'f>, frame: &NoisyFrame<'f>) -> Result<Option<Answer<'f>>, Error> {
        assert_eq!(frame.albedo.size().extent, SIZE);
        let Some(gain) = self.gain else { return Ok(None) };
        let size = frame.albedo.size().divided(2);
        let mut amplify = |name, noisy| {
            let answer = passes.image(name, Format::Rgba16Float, size)?;
            let pass = passes.pass(name, self.shader).read("noisy", noisy).read("normals", &frame.normal_roughness);
            pass.write("blurred", &answer).constants([16.0, 16.0, 1.0, gain]).dispatch(size.extent)?;
            Ok::<_, Error>(answer)
        };
        let Lighting { direct, bounced, specular } = &frame.lighting;
        // The renderer has images of these names too.
        let (direct, bounced) = (amplify("direct", direct)?, amplify("bounced", bounced)?);
        let lighting = Lighting { direct, bounced, specular: amplify("specular", specular)? };
        Ok(Some(Answer { lighting, then_built_in: self.then_built_in }))
    }

    fn scales(&self) -> Option<Scales> {
        Some(Scales { world_scale: 1.0, lighting_stride: 1 })
    }
}

/// Rings the point 1 m east and 0.5 m south, through the binding that it is given.
struct Marker(Shader, &'static str);

impl Overlay for Marker {
    fn draw<'f>(&mut self, passes: &mut Passes<'f>, canvas: &Canvas<'f>) -> Result<(), Error> {
        let place = canvas.clip_from_world.project_point3(Vec3::new(1.0, 0.0, 0.5)).truncate();
        let ring = ((place + 1.0) / 2.0 * SIZE.as_vec2()).extend(0.0);
        passes.pass("ring", self.0).write(self.1, &canvas.layer).constants(ring).dispatch(SIZE)
    }
}

#[test]
fn a_denoiser_s_answer_lights_the_frame_unless_it_declines() {
    let (scene, shader) = (floor_under_the_sky(), shader(include_bytes!("../../assets/spirv/example_blur.comp.spv")));
    on_both_tracers(SIZE, |renderer| {
        let usual = render(renderer, &scene, 6).mean();
        let mut light = |gain, then_built_in| {
            renderer.set_denoiser(Some(Box::new(Amplifier { gain, then_built_in, shader })));
            let light = render(renderer, &scene, 6).mean();
            assert_eq!(renderer.status().warnings, []);
            let is_filtered = renderer.status().passes.iter().any(|pass| pass.name == "filter");
            assert_eq!(is_filtered, then_built_in || gain.is_none());
            light
        };
        // What is left is the sun, which is exact.
        let sun = light(Some(0.0), false);
        assert!((usual - sun).min_element() > 0.02 * usual.max_element(), "{sun} of {usual}");
        assert_near(light(Some(1.0), false) - sun, usual - sun, 0.1);
        assert_near(light(Some(3.0), true) - sun, 3.0 * (usual - sun), 0.1);
        assert_near(light(None, false) - sun, usual - sun, 0.1);
    });
}

#[test]
fn an_overlay_draws_on_top_and_a_broken_one_is_switched_off() {
    let (scene, shader) = (floor_under_the_sky(), shader(include_bytes!("../../assets/spirv/example_ring.comp.spv")));
    on_both_tracers(SIZE, |renderer| {
        for (binding, draws) in [("misspelt", false), ("layer", true)] {
            renderer.set_overlay(Some(Box::new(Marker(shader, binding))));
            render(renderer, &scene, 2);
            let picture = renderer.capture().unwrap();
            let is_green = |x, y| picture.get_pixel(x, y).0 == [0, 255, 0, 255];
            assert_eq!((is_green(24, 20), is_green(24, 12)), (draws, false));
            let warnings = renderer.status().warnings;
            let named =
                Vec::from_iter(warnings.iter().map(|one| (one.code, &*one.object, one.cause.contains("`layer`"))));
            assert_eq!(named, Vec::from_iter((!draws).then_some((WarningCode::PassSwitchedOff, "overlay", true))));
        }
    });
}
