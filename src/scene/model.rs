//! A glTF file's contents in a scene, and how to move them.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::animation::{Anchor, Node, Posture};
use super::gltf::Pointers;
use super::{Animation, Camera, Handle, Instance, Light, LightShape, LoadError, Material, Pose, Scene};

/// A glTF file that has been added to a [`Scene`].
///
/// ```no_run
/// # use alizarin::scene::{Camera, Model, Scene};
/// let mut scene = Scene::default();
/// let model = Model::load("fox.glb", &mut scene)?;
/// // Each frame:
/// # let seconds = 0.5;
/// model.pose(&mut scene, seconds);
/// scene.camera = model.camera(0, seconds).unwrap_or_else(|| Camera::framing(scene.bounds(), 16.0 / 9.0));
/// # Ok::<(), alizarin::scene::LoadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub(super) nodes: Vec<Node>,
    /// Those that an animation can change come first.
    pub(super) parts: Vec<(Handle<Instance>, Part)>,
    pub(super) lights: Vec<(Handle<Light>, Anchor)>,
    pub(super) cameras: Vec<Viewpoint>,
    pub(super) animations: Vec<Animation>,
    pub(super) pointers: Pointers,
    pub(super) playing: Vec<usize>,
    pub(super) variants: Vec<String>,
    pub(super) wardrobes: Vec<Wardrobe>,
    pub(super) warnings: Vec<String>,
    pub(super) placement: Affine3A,
}

/// How one instance follows the nodes.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub anchor: Anchor,
    /// Each joint, with its inverse bind matrix in the offset.
    pub skin: Option<Arc<[Anchor]>>,
    pub morph: Morph,
}

#[derive(Clone, Debug)]
pub(super) enum Morph {
    None,
    Fixed(Vec<f32>),
    Node(usize),
}

/// One of the file's cameras, unmoved.
#[derive(Clone, Debug)]
pub(super) struct Viewpoint {
    pub name: String,
    pub anchor: Anchor,
    pub camera: Camera,
}

/// The materials that one instance can wear.
#[derive(Clone, Debug)]
pub(super) struct Wardrobe {
    pub instance: Handle<Instance>,
    pub usual: Handle<Material>,
    pub by_variant: Arc<[(usize, Handle<Material>)]>,
}

impl Model {
    /// Adds the default scene of a `.gltf` or `.glb` file, posed at time zero. On an error, `scene` is untouched.
    ///
    /// The scene keeps its own camera and environment.
    pub fn load(path: impl AsRef<Path>, scene: &mut Scene) -> Result<Self, LoadError> {
        Self::load_with_progress(path, scene, |_, _| {})
    }

    /// Like [`load`](Self::load). Any thread may call `progress` with the meshes and images done, and their total.
    pub fn load_with_progress(
        path: impl AsRef<Path>,
        scene: &mut Scene,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Self, LoadError> {
        super::gltf::import(path.as_ref(), scene, &progress).map_err(|fault| fault.in_file(path.as_ref()))
    }

    /// What the file holds that cannot be drawn or had to be mended. Each names its object.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The instances that it added.
    pub fn instances(&self) -> impl Iterator<Item = Handle<Instance>> {
        self.parts.iter().map(|(instance, _)| *instance)
    }

    /// The file's animations.
    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    /// The animations that [`pose`](Self::pose) shows, by index.
    ///
    /// At first, these are the first one and every later one that moves nothing that those before it do.
    pub fn playing(&self) -> &[usize] {
        &self.playing
    }

    /// Chooses the animations to show, by index; none gives the rest pose. An index that is too high is ignored.
    pub fn play(&mut self, animations: impl IntoIterator<Item = usize>) {
        self.playing = animations.into_iter().filter(|&index| index < self.animations.len()).collect();
    }

    pub(super) fn play_compatible(&mut self) {
        let mut taken = HashSet::new();
        for (index, animation) in self.animations.iter().enumerate() {
            let targets = animation.channels.iter().map(|channel| (channel.target, channel.property));
            if targets.clone().all(|target| !taken.contains(&target)) {
                taken.extend(targets);
                self.playing.push(index);
            }
        }
    }

    /// The seconds after which the playing animations start again.
    pub fn duration(&self) -> f32 {
        self.playing.iter().map(|&index| self.animations[index].duration).fold(0.0, f32::max)
    }

    /// Sets its instances, lights and materials as they are at a time. Only those that differ are marked as changed.
    pub fn pose(&self, scene: &mut Scene, seconds: f32) {
        let animated = self.parts.partition_point(|(_, part)| part.is_animated());
        self.arrange(scene, seconds, &self.parts[..animated], |anchor| anchor.node.is_some());
    }

    /// Puts the whole model somewhere else in the world, posed at a time.
    pub fn place(&mut self, scene: &mut Scene, transform: Affine3A, seconds: f32) {
        self.placement = transform;
        self.arrange(scene, seconds, &self.parts, |_| true);
    }

    /// The names of the file's cameras.
    pub fn cameras(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cameras.iter().map(|viewpoint| viewpoint.name.as_str())
    }

    /// One of the file's cameras at a time, if it has that many.
    pub fn camera(&self, index: usize, seconds: f32) -> Option<Camera> {
        let (viewpoint, posture) = (self.cameras.get(index)?, self.posture(seconds));
        let Camera { projection, near, .. } = self.pointers.camera(index, &posture).unwrap_or(viewpoint.camera);
        Some(Camera { projection, near, ..viewpoint.camera(&posture) })
    }

    /// The names of the file's material variants.
    pub fn variants(&self) -> &[String] {
        &self.variants
    }

    /// Gives its instances the materials of a variant, by index, or else their usual ones.
    pub fn set_variant(&self, scene: &mut Scene, variant: Option<usize>) {
        for Wardrobe { instance, usual, by_variant } in &self.wardrobes {
            let material = by_variant.iter().find(|(index, _)| Some(*index) == variant).map_or(*usual, |found| found.1);
            scene.instances.update(*instance, |instance| Instance { material, ..instance.clone() });
        }
    }

    pub(super) fn posture(&self, seconds: f32) -> Posture {
        // The very end is a pose of its own, not the start again.
        let duration = self.duration();
        let time = if (0.0..=duration).contains(&seconds) { seconds } else { seconds.rem_euclid(duration) };
        let channels = self.playing.iter().flat_map(|&index| &self.animations[index].channels);
        Posture::new(&self.nodes, channels, time, self.placement)
    }

    fn arrange(&self, scene: &mut Scene, seconds: f32, parts: &[(Handle<Instance>, Part)], moves: fn(&Anchor) -> bool) {
        let posture = self.posture(seconds);
        for (handle, part) in parts {
            let (transform, pose) = part.posed(&posture);
            scene.instances.update(*handle, |instance| Instance { transform, pose, ..*instance });
        }
        for (handle, anchor) in self.lights.iter().filter(|(_, anchor)| moves(anchor)) {
            scene.lights.update(*handle, |light| carried(*light, posture.to_world(*anchor)));
        }
        self.pointers.apply(scene, &posture);
    }
}

/// The light at a node's origin, shining along its -Z.
pub(super) fn carried(mut light: Light, to_world: Affine3A) -> Light {
    let (origin, forward) = (to_world.translation.into(), forward(to_world));
    match &mut light.shape {
        LightShape::Point { position, .. } => *position = origin,
        LightShape::Spot { position, direction, .. } => (*position, *direction) = (origin, forward),
        LightShape::Directional { direction, .. } => *direction = forward,
        LightShape::Segment { .. } | LightShape::Ring { .. } => {}
    }
    light
}

fn forward(to_world: Affine3A) -> Vec3 {
    to_world.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z)
}

impl Part {
    pub fn is_animated(&self) -> bool {
        self.anchor.node.is_some() || self.skin.is_some() || matches!(self.morph, Morph::Node(_))
    }

    /// Its instance's transform and pose.
    pub fn posed(&self, posture: &Posture) -> (Affine3A, Option<Pose>) {
        let morph_weights = match &self.morph {
            Morph::None => Vec::new(),
            Morph::Fixed(weights) => weights.clone(),
            Morph::Node(node) => posture.nodes[*node].morph_weights.clone(),
        };
        let joints = self.skin.iter().flat_map(|skin| skin.iter().map(|joint| posture.to_model(*joint))).collect();
        let pose = Some(Pose { joints, morph_weights }).filter(|pose| *pose != Pose::default());
        (posture.to_world(self.anchor), pose)
    }
}

impl Viewpoint {
    /// A node's scale and shear do not reach its camera.
    pub fn camera(&self, posture: &Posture) -> Camera {
        let to_world = posture.to_world(self.anchor);
        let back = -forward(to_world);
        let right = to_world.transform_vector3(Vec3::Y).cross(back).normalize_or(back.any_orthonormal_vector());
        let rotation = glam::Quat::from_mat3(&glam::Mat3::from_cols(right, back.cross(right), back));
        Camera { position: to_world.translation.into(), rotation, ..self.camera }
    }
}
