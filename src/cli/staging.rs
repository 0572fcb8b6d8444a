//! The flags that choose what `render` and `view` show of a scene.

use std::path::Path;

use alizarin::scene::{LightShape, Showcase};
use anyhow::{Context, Result};

use super::non_negative;
use super::progress::Progress;
use crate::app::stage::{Stage, Surroundings};

#[derive(clap::Args)]
#[command(next_help_heading = "Scene")]
pub struct Staging {
    /// `sky`, `studio`, `none`, or an equirectangular .hdr or .exr file
    #[arg(long, value_name = "NAME|FILE")]
    environment: Option<Surroundings>,
    /// One of the scene's cameras, or `frame` to show all of it [default: the first]
    #[arg(long, value_name = "NAME|INDEX")]
    camera: Option<String>,
    /// The one animation to play, or `none` for the rest pose
    #[arg(long, value_name = "NAME|INDEX")]
    animation: Option<String>,
    /// One of the file's material variants
    #[arg(long, value_name = "NAME|INDEX")]
    variant: Option<String>,
    /// Where in the animation to start
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = non_negative)]
    pub time: f32,
    /// Give every point and spot light this radius, for softer shadows
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, value_parser = non_negative)]
    light_radius: Option<f32>,
}

pub fn scene_help() -> String {
    format!("A .gltf or .glb file, or one of: {}", Vec::from_iter(Showcase::names()).join(", "))
}

impl Staging {
    /// The stage, and the index of the camera to look through. `for_unlit` surrounds a model with no light.
    pub fn open(&self, source: &Path, for_unlit: Surroundings) -> Result<(Stage, Option<usize>)> {
        let progress = Progress::new("loading");
        let mut stage = Stage::open(source, |done, total| progress.set(done, total))?;
        drop(progress);
        let find = |kind, wanted: &str, names: Vec<&str>| {
            choose(kind, wanted, &names).with_context(|| source.display().to_string())
        };
        match self.animation.as_deref() {
            None => {}
            Some("none") => stage.play(None),
            Some(wanted) => stage.play([find("animation", wanted, stage.animations())?]),
        }
        if let Some(wanted) = &self.variant {
            stage.set_variant(Some(find("variant", wanted, stage.variants())?));
        }
        let camera = match self.camera.as_deref() {
            None => (!stage.cameras().is_empty()).then_some(0),
            Some("frame") => None,
            Some(wanted) => Some(find("camera", wanted, stage.cameras())?),
        };
        if let Some(wanted) = self.light_radius {
            for handle in Vec::from_iter(stage.scene.lights.iter().map(|(handle, _)| handle)) {
                let shape = &mut stage.scene.lights.get_mut(handle)?.shape;
                if let LightShape::Point { radius, .. } | LightShape::Spot { radius, .. } = shape {
                    *radius = wanted;
                }
            }
        }
        stage.surround(self.environment.clone().unwrap_or_else(|| stage.usual_surroundings(for_unlit)))?;
        Ok((stage, camera))
    }
}

fn choose(kind: &str, wanted: &str, names: &[&str]) -> Result<usize> {
    let by_name = names.iter().position(|name| *name == wanted);
    by_name.or(wanted.parse().ok().filter(|&index| index < names.len())).with_context(|| {
        let choices = Vec::from_iter(names.iter().enumerate().map(|(index, name)| format!("{index} {name:?}")));
        format!(
            "there is no {kind} {wanted:?}; it has {}",
            if names.is_empty() { "none".into() } else { choices.join(", ") }
        )
    })
}
