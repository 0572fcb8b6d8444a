//! A denoiser and an overlay of your own: `cargo run --release --example plugins -- plugins.png`.
//!
//! Their shaders are in `shaders-glsl/examples`.

use alizarin::glam::{UVec2, Vec3};
use alizarin::plugin::{Answer, Canvas, Denoiser, Format, Lighting, NoisyFrame, Overlay, Passes, Shader};
use alizarin::scene::Showcase;
use alizarin::{Error, Options, Renderer};

/// Blurs the bounced light, and leaves the rest to the built-in denoiser.
struct Blur(Shader);

impl Denoiser for Blur {
    fn denoise<'f>(&mut self, passes: &mut Passes<'f>, frame: &NoisyFrame<'f>) -> Result<Option<Answer<'f>>, Error> {
        let size = frame.lighting.bounced.size();
        let bounced = passes.image("blurred", Format::Rgba16Float, size)?;
        let (reach, gain) = (2.0, 1.0);
        passes
            .pass("blur", self.0)
            .read("noisy", &frame.lighting.bounced)
            .read("normals", &frame.normal_roughness)
            .write("blurred", &bounced)
            .constants([size.extent.x as f32, size.extent.y as f32, reach, gain])
            .dispatch(size.extent)?;
        Ok(Some(Answer { lighting: Lighting { bounced, ..frame.lighting.clone() }, then_built_in: true }))
    }
}

/// Rings a point of the world.
struct Marker(Shader, Vec3);

impl Overlay for Marker {
    fn draw<'f>(&mut self, passes: &mut Passes<'f>, canvas: &Canvas<'f>) -> Result<(), Error> {
        let extent = canvas.layer.size().extent;
        let centre = (canvas.clip_from_world.project_point3(self.1).truncate() + 1.0) / 2.0 * extent.as_vec2();
        passes.pass("ring", self.0).write("layer", &canvas.layer).constants(centre.extend(20.0)).dispatch(extent)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("plugins.png".into());
    let (scene, _) = Showcase::build("cornell").ok_or("no such scene")?;
    // SAFETY: glslc made both, and they stay within their images.
    let (blur, ring) = unsafe {
        (
            Shader::compute("blur", include_bytes!("../assets/spirv/example_blur.comp.spv")),
            Shader::compute("ring", include_bytes!("../assets/spirv/example_ring.comp.spv")),
        )
    };
    let mut renderer = Renderer::offscreen(UVec2::splat(256), &Options::default())?;
    renderer.set_denoiser(Some(Box::new(Blur(blur))));
    renderer.set_overlay(Some(Box::new(Marker(ring, Vec3::Y))));
    for _ in 0..16 {
        renderer.render(&scene)?;
    }
    if let Some(warning) = renderer.status().warnings.first() {
        return Err(warning.to_string().into());
    }
    Ok(renderer.capture()?.save(path)?)
}
