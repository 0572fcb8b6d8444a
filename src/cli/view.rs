//! `alizarin view`.

use std::path::PathBuf;

use alizarin::Settings;
use anyhow::Result;

use super::drawing::Drawing;
use super::staging::{self, Staging};
use crate::app::stage::Surroundings;
use crate::app::viewer::Viewer;
use crate::app::window;

/// Look at a scene in a window. Drop a model or a panorama on it to open that
#[derive(clap::Args)]
pub struct View {
    #[arg(help = staging::scene_help(), default_value = "museum")]
    scene: PathBuf,
    #[command(flatten)]
    staging: Staging,
    #[command(flatten)]
    drawing: Drawing,
}

impl View {
    pub fn run(self) -> Result<()> {
        let (stage, camera) = self.staging.open(&self.scene, Surroundings::Studio)?;
        let mut settings = Settings::default();
        settings.exposure = stage.exposure();
        self.drawing.run(settings, |options| {
            let mut viewer = Viewer::new(stage, camera, self.staging.time, options);
            window::run(&viewer.title(), self.drawing.size, options, &mut viewer)
        })
    }
}
