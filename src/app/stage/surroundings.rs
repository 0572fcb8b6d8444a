//! What lights a model from outside.

use std::convert::Infallible;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use alizarin::glam::Vec3;
use alizarin::scene::{Environment, EnvironmentMap, Handle, Instance, Scene, Sky};
use anyhow::{Result, ensure};

use super::{Stage, studio};

/// Dark, since most of the picture is land, and glTF's default material mirrors whatever lies around it.
const LAND: Vec3 = Vec3::new(0.06, 0.07, 0.085);

#[derive(Clone, Debug, PartialEq)]
pub enum Surroundings {
    /// What a built-in scene comes with.
    Own,
    None,
    Sky,
    /// Soft lamps, and a floor that catches shadows.
    Studio,
    Panorama(PathBuf),
}

impl FromStr for Surroundings {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let named = [Self::None, Self::Sky, Self::Studio].into_iter().find(|named| named.to_string() == text);
        Ok(named.unwrap_or_else(|| Self::Panorama(text.into())))
    }
}

impl fmt::Display for Surroundings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Own => f.write_str("the scene's own"),
            Self::None => f.write_str("none"),
            Self::Sky => f.write_str("sky"),
            Self::Studio => f.write_str("studio"),
            Self::Panorama(path) => path.file_name().unwrap_or_default().display().fmt(f),
        }
    }
}

/// The surroundings that a stage has now, and what is needed to undo them.
pub(super) struct Applied {
    choice: Surroundings,
    own: Environment,
    floor: Option<Handle<Instance>>,
}

impl Applied {
    pub fn new(scene: &Scene) -> Self {
        Self { choice: Surroundings::Own, own: scene.environment.clone(), floor: None }
    }
}

impl Stage {
    pub fn surroundings(&self) -> &Surroundings {
        &self.surroundings.choice
    }

    /// A model gets `for_unlit` unless it has a punctual light, or both a camera and an emitter.
    pub fn usual_surroundings(&self, for_unlit: Surroundings) -> Surroundings {
        let Some(model) = self.model() else { return Surroundings::Own };
        let Scene { instances, materials, lights, .. } = &self.scene;
        let emits = |instance: &Instance| materials.get(instance.material).is_ok_and(|m| m.emissive != Vec3::ZERO);
        let has_emitter = instances.iter().any(|(_, instance)| emits(instance));
        if !lights.is_empty() || (model.cameras().len() > 0 && has_emitter) { Surroundings::None } else { for_unlit }
    }

    /// On an error, the surroundings stay as they were.
    pub fn surround(&mut self, choice: Surroundings) -> Result<()> {
        let panorama = |image: EnvironmentMap| Environment::Map { image: image.into(), intensity: 1.0, rotation: 0.0 };
        self.scene.environment = match &choice {
            Surroundings::Own => self.surroundings.own.clone(),
            Surroundings::None => Environment::NONE,
            Surroundings::Sky => Environment::Sky(Sky { ground_albedo: LAND, ..Sky::default() }),
            Surroundings::Studio => panorama(studio::panorama()),
            Surroundings::Panorama(path) => {
                let is_path = path.exists() || path.extension().is_some();
                ensure!(is_path, "{} is neither a file nor `sky`, `studio` or `none`", path.display());
                panorama(EnvironmentMap::load(path)?)
            }
        };
        if let Some(floor) = self.surroundings.floor.take() {
            let floor = self.scene.instances.remove(floor)?;
            self.scene.meshes.remove(floor.mesh)?;
            self.scene.materials.remove(floor.material)?;
        }
        if choice == Surroundings::Studio && !self.bounds.is_empty() {
            self.surroundings.floor = Some(studio::add_floor(&mut self.scene, self.bounds));
        }
        self.surroundings.choice = choice;
        Ok(())
    }
}
