//! A glTF file or a built-in scene, with the camera and the surroundings that it is shown in.

mod studio;
mod surroundings;

use std::path::Path;

use alizarin::scene::{Bounds, Camera, Model, Scene, Showcase, limits};
use anyhow::{Result, ensure};
pub use surroundings::Surroundings;

const MOMENTS_MEASURED: u8 = 8;

pub struct Stage {
    pub name: String,
    pub scene: Scene,
    /// Those of its contents throughout their motion when it was opened, without any floor.
    pub bounds: Bounds,
    content: Content,
    variant: Option<usize>,
    surroundings: surroundings::Applied,
}

enum Content {
    File(Box<Model>),
    BuiltIn(Showcase),
}

impl Stage {
    /// A file wins over a built-in scene of the same name.
    pub fn open(source: &Path, progress: impl Fn(usize, usize) + Sync) -> Result<Self> {
        let built_in = source.to_str().filter(|_| !source.is_file()).and_then(Showcase::build);
        let (scene, content) = match built_in {
            Some((scene, showcase)) => (scene, Content::BuiltIn(showcase)),
            None => {
                let names = Vec::from_iter(Showcase::names()).join(", ");
                let is_path = source.exists() || source.extension().is_some();
                ensure!(is_path, "{} is neither a file nor a built-in scene ({names})", source.display());
                let mut scene = Scene::default();
                let model = Model::load_with_progress(source, &mut scene, progress)?;
                model.warnings().iter().for_each(|warning| log::warn!("{}: {warning}", source.display()));
                (scene, Content::File(model.into()))
            }
        };
        let name = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let surroundings = surroundings::Applied::new(&scene);
        let mut stage = Self { name, bounds: Bounds::EMPTY, scene, content, variant: None, surroundings };
        let moments = if stage.duration() > 0.0 { MOMENTS_MEASURED } else { 1 };
        for moment in (0..moments).rev() {
            stage.pose(stage.duration() * f32::from(moment) / f32::from(moments));
            stage.bounds = stage.bounds.union(stage.scene.bounds());
        }
        let reach = stage.bounds.min.abs().max(stage.bounds.max.abs()).max_element();
        let is_near = stage.bounds == Bounds::EMPTY || reach <= limits::COORDINATE;
        ensure!(
            is_near,
            "cannot show {}: it reaches {reach:e} m, past the limit of {:e}",
            source.display(),
            limits::COORDINATE
        );
        Ok(stage)
    }

    pub fn model(&self) -> Option<&Model> {
        match &self.content {
            Content::File(model) => Some(model),
            Content::BuiltIn(_) => None,
        }
    }

    pub fn warnings(&self) -> &[String] {
        self.model().map_or(&[], Model::warnings)
    }

    /// The stops that it asks for, on top of automatic exposure.
    pub fn exposure(&self) -> f32 {
        match &self.content {
            Content::File(_) => 0.0,
            Content::BuiltIn(showcase) => showcase.exposure(),
        }
    }

    pub fn pose(&mut self, seconds: f32) {
        match &self.content {
            Content::File(model) => model.pose(&mut self.scene, seconds),
            Content::BuiltIn(showcase) => showcase.pose(&mut self.scene, seconds),
        }
    }

    /// The seconds after which its motion repeats; 0 if it is still.
    pub fn duration(&self) -> f32 {
        match &self.content {
            Content::File(model) => model.duration(),
            Content::BuiltIn(showcase) => showcase.duration(),
        }
    }

    pub fn cameras(&self) -> Vec<&str> {
        match &self.content {
            Content::File(model) => model.cameras().collect(),
            Content::BuiltIn(showcase) => showcase.views().iter().map(|(name, _)| *name).collect(),
        }
    }

    /// One of its own cameras, if it has that many.
    pub fn camera(&self, index: usize, seconds: f32) -> Option<Camera> {
        match &self.content {
            Content::File(model) => model.camera(index, seconds),
            Content::BuiltIn(showcase) => showcase.views().get(index).map(|(_, camera)| *camera),
        }
    }

    pub fn animations(&self) -> Vec<&str> {
        self.model().iter().flat_map(|model| model.animations()).map(|animation| animation.name.as_str()).collect()
    }

    pub fn play(&mut self, animations: impl IntoIterator<Item = usize>) {
        if let Content::File(model) = &mut self.content {
            model.play(animations);
        }
    }

    pub fn variants(&self) -> Vec<&str> {
        self.model().iter().flat_map(|model| model.variants()).map(String::as_str).collect()
    }

    pub fn variant(&self) -> Option<usize> {
        self.variant
    }

    pub fn set_variant(&mut self, variant: Option<usize>) {
        self.variant = variant;
        if let Content::File(model) = &self.content {
            model.set_variant(&mut self.scene, variant);
        }
    }
}
