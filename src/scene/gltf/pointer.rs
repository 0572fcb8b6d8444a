//! `KHR_animation_pointer` on materials, lights and cameras.
//!
//! An animated object is kept as JSON. Each pose writes the channels' numbers into it and converts it as the importer
//! did, so whatever is read can be animated, with the same defaults and clamps.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::{Value, json, to_value};

use super::schema::{self, Document, Whole};
use super::{attachments, material};
use crate::scene::animation::Posture;
use crate::scene::load_error::Result;
use crate::scene::{Camera, Handle, Light, LightShape, Material, Scene, TextureRef};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Material,
    Light,
    Camera,
}

const LISTS: [(&str, Kind); 3] = [
    ("/materials/", Kind::Material),
    ("/extensions/KHR_lights_punctual/lights/", Kind::Light),
    ("/cameras/", Kind::Camera),
];

#[derive(Clone, Debug)]
struct Object {
    json: Value,
    /// Each animated member's pointer within it, and its place in a posture's values.
    members: BTreeMap<String, usize>,
}

/// A model's animated objects, and what became of them in the scene.
#[derive(Clone, Debug, Default)]
pub struct Pointers {
    objects: BTreeMap<(Kind, Whole), Object>,
    member_count: usize,
    materials: Vec<(Whole, Handle<Material>, Vec<Option<TextureRef>>)>,
    lights: Vec<(Whole, Handle<Light>)>,
    /// The file's camera for each of the model's.
    pub cameras: Vec<Option<Whole>>,
}

/// Splits `3/color` into an index and `/color`.
pub fn split_index(pointer: &str) -> Option<(Whole, &str)> {
    let (index, member) = pointer.split_at(pointer.find('/')?);
    Some((Whole(index.parse().ok()?), member))
}

impl Pointers {
    /// Its place in a posture's values, unless it is not a member of `width` numbers that is drawn.
    pub fn register(&mut self, document: &Document, pointer: &str, width: usize) -> Result<Option<usize>> {
        let found = LISTS.iter().find_map(|&(list, kind)| Some((kind, split_index(pointer.strip_prefix(list)?)?)));
        let Some((kind, (index, member))) = found else { return Ok(None) };
        let json = match kind {
            Kind::Material => to_value(document.materials.at(index)?),
            Kind::Light => to_value(document.extensions.punctual.lights.at(index)?),
            Kind::Camera => to_value(document.cameras.at(index)?),
        };
        let trial = Object { json: json.unwrap_or_default(), members: [(member.into(), 0)].into() };
        let values = [(0, vec![0.5; width])].into();
        let fits = match kind {
            Kind::Material => trial.with::<schema::material::Material>(&values).is_some(),
            Kind::Light => trial.with::<schema::Light>(&values).is_some(),
            Kind::Camera => trial.with::<schema::Camera>(&values).is_some(),
        };
        Ok(fits.then(|| {
            let object = self.objects.entry((kind, index)).or_insert(Object { members: BTreeMap::new(), ..trial });
            self.member_count += 1;
            *object.members.entry(member.into()).or_insert(self.member_count)
        }))
    }

    pub fn note_material(&mut self, index: Whole, handle: Handle<Material>, textures: Vec<Option<TextureRef>>) {
        self.materials.extend(self.objects.contains_key(&(Kind::Material, index)).then_some((index, handle, textures)));
    }

    pub fn note_light(&mut self, index: Whole, handle: Handle<Light>) {
        self.lights.extend(self.objects.contains_key(&(Kind::Light, index)).then_some((index, handle)));
    }

    /// An object that a pose would make invalid stays as it is.
    pub fn apply(&self, scene: &mut Scene, posture: &Posture) {
        for (index, handle, textures) in &self.materials {
            let posed =
                self.posed(Kind::Material, *index, posture).map(|from| material::with_textures(&from, textures));
            if let Some(posed) = posed.filter(|posed| posed.check().is_ok()) {
                scene.materials.update(*handle, |_| posed);
            }
        }
        for &(index, handle) in &self.lights {
            let posed = self.posed(Kind::Light, index, posture).and_then(|from| attachments::light(&from).ok());
            if let Some(posed) = posed.filter(|posed| posed.check().is_ok()) {
                scene.lights.update(handle, |light| shining_like(*light, posed));
            }
        }
    }

    /// One of the model's cameras, unmoved, if its lens is animated.
    pub fn camera(&self, index: usize, posture: &Posture) -> Option<Camera> {
        let from = self.posed(Kind::Camera, (*self.cameras.get(index)?)?, posture)?;
        attachments::camera(&from).ok().filter(|camera| camera.check().is_ok())
    }

    fn posed<T: DeserializeOwned>(&self, kind: Kind, index: Whole, posture: &Posture) -> Option<T> {
        self.objects.get(&(kind, index))?.with(&posture.values)
    }
}

impl Object {
    fn with<T: DeserializeOwned>(&self, values: &BTreeMap<usize, Vec<f32>>) -> Option<T> {
        let mut json = self.json.clone();
        for (member, numbers) in self.members.iter().filter_map(|(member, place)| Some((member, values.get(place)?))) {
            *json.pointer_mut(member)? = if let [number] = numbers[..] { json!(number) } else { json!(numbers) };
        }
        serde_json::from_value(json).ok()
    }
}

/// The light keeps its place and its radius.
fn shining_like(mut light: Light, other: Light) -> Light {
    if let (
        LightShape::Spot { inner_angle, outer_angle, .. },
        LightShape::Spot { inner_angle: inner, outer_angle: outer, .. },
    ) = (&mut light.shape, other.shape)
    {
        (*inner_angle, *outer_angle) = (inner, outer);
    }
    Light { color: other.color, intensity: other.intensity, range: other.range, ..light }
}
