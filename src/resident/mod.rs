//! The scene as it lives on the GPU. Each frame uploads what has changed, and nothing else.

mod alias;
mod emitters;
mod environment;
mod geometry;
mod instances;
mod light_shapes;
mod lights;
mod materials;
mod mirror;
mod posed;
#[cfg(test)]
mod ray_tests;
mod sky;
mod textures;
mod vertex;

pub use instances::PlacedInstance;
pub use textures::Textures;

use crate::error::{Error, Result};
use crate::gpu::shared::{FEATURE_FOG, FogBox, Frame};
use crate::gpu::{Buffer, Commands, Tracker};
use crate::graph::{Bundle, Graph, Pass};
use crate::scene::{Bounds, Fog, FogZone, Scene};
use crate::trace::Tracer;

/// Names the object that a check has refused.
fn invalid(object: impl std::fmt::Debug, name: &str, cause: impl ToString) -> Error {
    let object = format!("{object:?}").trim_matches('"').to_lowercase();
    Error::InvalidScene {
        object: if name.is_empty() { object } else { format!("{object} `{name}`") },
        cause: cause.to_string(),
    }
}

pub struct ResidentScene {
    textures: Textures,
    materials: materials::Materials,
    meshes: geometry::Meshes,
    instances: instances::Instances,
    emitters: emitters::Emitters,
    environment: environment::ResidentEnvironment,
    lights: lights::Lights,
    tracer: Tracer,
    frame: Buffer,
    fog_boxes: Buffer,
    /// Stands for every buffer that shaders reach by address.
    memory: Tracker,
    is_top_level_stale: bool,
    /// Whether the last update changed anything that can be seen.
    has_changed: bool,
    surroundings: (crate::scene::Ambient, Fog),
}

impl ResidentScene {
    pub fn new(commands: &mut Commands) -> Result<Self> {
        let (textures, meshes, emitters, environment, memory, surroundings) = Default::default();
        Ok(Self {
            materials: materials::Materials::new(commands)?,
            instances: instances::Instances::new(commands)?,
            lights: lights::Lights::new(commands)?,
            tracer: Tracer::new(commands)?,
            frame: Buffer::array::<Frame>(commands.gpu(), "frame", 1)?,
            fog_boxes: Buffer::array::<FogBox>(commands.gpu(), "fog boxes", 16)?,
            is_top_level_stale: true,
            has_changed: true,
            textures,
            meshes,
            emitters,
            environment,
            memory,
            surroundings,
        })
    }

    /// Uploads everything but the lights. After an error, the next call takes up what was left.
    pub fn update(&mut self, graph: &mut Graph, scene: &Scene) -> Result<()> {
        scene.camera.check().map_err(|cause| invalid("the camera", "", cause))?;
        scene.ambient.check().map_err(|cause| invalid("the ambient light", "", cause))?;
        scene.fog.check().map_err(|cause| invalid("the fog", "", cause))?;
        self.has_changed = (&scene.ambient, &scene.fog) != (&self.surroundings.0, &self.surroundings.1);
        self.surroundings = (scene.ambient, scene.fog.clone());

        self.has_changed |= self.environment.update(&mut graph.commands, &scene.environment, &self.memory)?;
        self.has_changed |= self.textures.update(&mut graph.commands, &scene.textures)?;
        self.has_changed |= self.materials.update(&mut graph.commands, scene, &self.textures)?;
        self.meshes.update(graph, &scene.meshes, &self.memory)?;
        self.instances.update(graph, scene, &self.meshes, &self.materials, &self.memory)?;
        self.emitters.update(&mut graph.commands, scene, &mut self.instances, &self.memory)?;
        let have_instances_changed = self.instances.upload(&mut graph.commands)?;
        self.has_changed |= have_instances_changed;
        self.is_top_level_stale |= have_instances_changed | self.meshes.compact(&mut graph.commands)?;
        Ok(())
    }

    /// Needed only by a frame that traces rays.
    pub fn build_top_level(&mut self, graph: &mut Graph) -> Result<()> {
        if self.is_top_level_stale {
            let instances = self.instances.traced(&self.meshes);
            graph.scope("top-level", |graph| self.tracer.build(&mut graph.commands, &instances, &self.memory))?;
            self.is_top_level_stale = false;
        }
        Ok(())
    }

    /// Roughly the radiance of a lit surface, in nits; 0 if nothing gives light.
    pub fn typical_radiance(&self, scene: &Scene) -> f32 {
        let area = self.bounds().size().length_squared().clamp(1e-12, 1e24);
        let ambient = scene.ambient.sky.max(scene.ambient.ground).max_element();
        let lit =
            light_shapes::sources(scene, &self.environment, &self.emitters).map(|source| source.illuminance_over(area));
        (ambient + lit.sum::<f32>() / std::f32::consts::PI).min(1e30)
    }

    /// Uploads the lights, and `frame` with the scene's part filled in.
    pub fn upload_frame(&mut self, commands: &mut Commands, scene: &Scene, frame: &mut Frame) -> Result<()> {
        for (handle, light) in scene.lights.iter() {
            light.check().map_err(|cause| invalid(handle, "", cause))?;
        }
        let sources = light_shapes::sources(scene, &self.environment, &self.emitters);
        self.has_changed |= self.lights.update(commands, sources, self.instances.movers(), self.bounds(), frame)?;
        self.environment.describe(frame);

        let fog = &scene.fog;
        let everywhere = FogZone { bounds: self.bounds(), density: fog.density };
        let zones = fog.zones.iter().chain([&everywhere]).filter(|zone| zone.density > 0.0 && !zone.bounds.is_empty());
        let boxes: Vec<_> =
            zones.map(|zone| FogBox { low: zone.bounds.min, high: zone.bounds.max, density: zone.density }).collect();
        commands.upload_growing(&mut self.fog_boxes, "fog boxes", &boxes)?;
        frame.fog_box_count = boxes.len() as u32;
        frame.fog_albedo = fog.albedo;
        frame.fog_anisotropy = fog.anisotropy.clamp(-0.95, 0.95);
        frame.haze_density = fog.haze_density;
        frame.haze_color = fog.haze_color * frame.pre_exposure;
        frame.ambient_sky = scene.ambient.sky * frame.pre_exposure;
        frame.ambient_ground = scene.ambient.ground * frame.pre_exposure;
        commands.upload(&self.frame, 0, &[*frame])
    }

    /// The `FEATURE_` bits that the scene needs.
    pub fn features(&self) -> u32 {
        let fog = &self.surroundings.1;
        let has_fog = fog.density > 0.0 || !fog.zones.is_empty();
        self.materials.features() | self.instances.features() | if has_fog { FEATURE_FOG } else { 0 }
    }

    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    pub fn bounds(&self) -> Bounds {
        self.instances.bounds()
    }

    pub fn instances(&self) -> impl Iterator<Item = (u32, &PlacedInstance)> {
        self.instances.iter()
    }

    pub fn is_environment_black(&self) -> bool {
        self.environment.mean_radiance() == glam::Vec3::ZERO
    }

    /// The lengths of the tables of lights and of their changes.
    pub fn light_table_lengths(&self) -> (u32, u32) {
        self.lights.table_lengths()
    }
}

impl Bundle for ResidentScene {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        pass.read("frame", &self.frame)
            .read("instances", self.instances.buffer())
            .read("materials", self.materials.buffer())
            .read("fog_boxes", &self.fog_boxes)
            .read_by_address(&self.memory)
            .with(&self.lights)
            .with(&self.tracer)
    }
}
