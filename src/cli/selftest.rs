//! `alizarin selftest`.

use alizarin::glam::{UVec2, Vec3};
use alizarin::image::Rgb32FImage;
use alizarin::scene::Showcase;
use alizarin::{DeviceInfo, Options, Renderer, Settings, TracerKind};
use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::drawing::Drawing;

/// It has every kind of light, material and motion.
const SCENE: &str = "museum";
const FRAMES: u16 = 12;
/// The mean difference between the tracers' pictures, over their mean.
const MOST_DISAGREEMENT: f32 = 0.05;

/// Draw a scene on both tracers, check the pixels, and print one JSON verdict for a bug report
#[derive(clap::Args)]
pub struct Selftest {
    #[command(flatten)]
    drawing: Drawing,
}

#[derive(Default, Serialize)]
struct Verdict {
    passed: bool,
    version: &'static str,
    system: [&'static str; 2],
    device: Option<DeviceInfo>,
    checks: Vec<Check>,
    /// What stopped the test, if anything did.
    error: Option<String>,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    tracer: TracerKind,
    value: f32,
    passed: bool,
}

impl Selftest {
    pub fn run(self) -> Result<()> {
        let system = [std::env::consts::OS, std::env::consts::ARCH];
        let mut verdict = Verdict { version: env!("CARGO_PKG_VERSION"), system, ..Verdict::default() };
        let size = self.drawing.size.unwrap_or(UVec2::new(160, 90));
        let outcome = self.drawing.run(Settings::default(), |options| verdict.examine(size, options));
        verdict.error = outcome.err().map(|error| format!("{error:#}"));
        verdict.passed = verdict.error.is_none() && verdict.checks.iter().all(|check| check.passed);
        super::print(&serde_json::to_string_pretty(&verdict)?)?;
        ensure!(verdict.passed, "the self-test failed");
        Ok(())
    }
}

impl Verdict {
    fn examine(&mut self, size: UVec2, options: &Options) -> Result<()> {
        let (tracer, first) = self.examine_tracer(size, options)?;
        if tracer == TracerKind::Pipeline {
            let (tracer, second) = self.examine_tracer(size, &Options { fallback_bvh: true, ..options.clone() })?;
            let value = mean(first.iter().zip(second.iter()).map(|(a, b)| (a - b).abs())) / brightness(&first);
            self.checks.push(Check { name: "tracers_agree", tracer, value, passed: value < MOST_DISAGREEMENT });
        }
        Ok(())
    }

    fn examine_tracer(&mut self, size: UVec2, options: &Options) -> Result<(TracerKind, Rgb32FImage)> {
        let mut renderer = Renderer::offscreen(size, options)?;
        let tracer = renderer.status().tracer;
        self.device = Some(renderer.status().device.clone());
        let mut draw = |change: fn(&mut Settings)| -> Result<(Rgb32FImage, f32)> {
            let (mut scene, showcase) = Showcase::build(SCENE).context("the scene is missing")?;
            renderer.settings = options.settings.clone();
            change(&mut renderer.settings);
            for frame in 0..FRAMES {
                showcase.pose(&mut scene, f32::from(frame) / 60.0);
                renderer.render(&scene)?;
                puffin::GlobalProfiler::lock().new_frame();
            }
            let shown = mean(renderer.capture()?.pixels().map(|pixel| f32::from(pixel[1]) / 255.0));
            Ok((renderer.capture_linear()?, shown))
        };
        let (full, shown) = draw(|_| {})?;
        let direct = brightness(&draw(|settings| settings.gi = false)?.0);
        let unshadowed = brightness(&draw(|settings| (settings.gi, settings.shadows) = (false, false))?.0);
        let broken = full.pixels().filter(|pixel| !Vec3::from(pixel.0).is_finite()).count();

        let mut check = |name, value: f32, holds: fn(f32) -> bool| {
            self.checks.push(Check { name, tracer, value, passed: holds(value) })
        };
        check("neither_black_nor_white", shown, |level| (0.1..0.9).contains(&level));
        check("no_nan", broken as f32, |pixels| pixels == 0.0);
        check("bounces_add_light", brightness(&full) / direct, |ratio| ratio > 1.05);
        check("shadows_take_light", direct / unshadowed, |ratio| ratio < 0.95);
        Ok((tracer, full))
    }
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f64;
    (values.map(f64::from).sum::<f64>() / count) as f32
}

fn brightness(picture: &Rgb32FImage) -> f32 {
    mean(picture.iter().copied())
}
