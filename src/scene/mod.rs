//! What there is to draw, as plain data: meshes, materials, lights, a camera and their surroundings.
//!
//! Units are glTF's: metres, candela, lux and nits, with +Y up. Colours are linear Rec. 709.

pub mod effects;
pub mod kubelka_munk;
pub mod limits;

mod animation;
mod blob;
mod bounds;
mod camera;
mod check;
mod environment;
mod framing;
mod gltf;
mod images;
mod instance;
mod light;
mod load_error;
mod material;
mod mesh;
mod model;
mod shapes;
mod showcase;
mod store;
mod tangents;
mod texture;

pub use animation::Animation;
pub use bounds::Bounds;
pub use camera::{Camera, Projection};
pub use environment::{Ambient, Environment, EnvironmentMap, Fog, FogZone, Sky};
pub use instance::{Instance, Pose};
pub use light::{Light, LightShape};
pub use load_error::{LoadError, LoadErrorKind};
pub use material::{AlphaMode, Anisotropy, Clearcoat, Iridescence, Material, Sheen, Specular, Transmission};
pub use mesh::{Mesh, MorphTarget};
pub use model::Model;
pub use showcase::Showcase;
pub use store::{Handle, StaleHandle, Store};
pub use texture::{AlbedoVolume, Filter, Texture, TextureRef, Wrap};

/// Everything that a renderer draws. Change any part between frames; the next frame shows it.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Shapes, which instances place.
    pub meshes: Store<Mesh>,
    /// How surfaces look.
    pub materials: Store<Material>,
    /// Images that materials use.
    pub textures: Store<Texture>,
    /// World-space 3D textures that materials use.
    pub volumes: Store<AlbedoVolume>,
    /// The things in the scene.
    pub instances: Store<Instance>,
    /// Lights other than emissive surfaces and the environment.
    pub lights: Store<Light>,
    /// The point of view.
    pub camera: Camera,
    /// The background, which also lights the scene.
    pub environment: Environment,
    /// Light that arrives everywhere, unshadowed.
    pub ambient: Ambient,
    /// What fills the air.
    pub fog: Fog,
    /// Beams, marks on the ground and smoke.
    pub effects: effects::Effects,
}

impl Scene {
    /// Adds a mesh and a material, and one instance of them.
    pub fn add_object(&mut self, mesh: Mesh, material: Material, transform: glam::Affine3A) -> Handle<Instance> {
        let (mesh, material) = (self.meshes.add(mesh), self.materials.add(material));
        self.instances.add(Instance::new(mesh, material, transform))
    }

    /// The triangles of every instance.
    pub fn triangle_count(&self) -> usize {
        let meshes = self.instances.iter().filter_map(|(_, instance)| self.meshes.get(instance.mesh).ok());
        meshes.map(|mesh| mesh.triangles.len()).sum()
    }
}
