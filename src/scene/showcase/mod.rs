//! The built-in scenes.

mod cornell;
mod museum;
mod patterns;
mod props;
mod spotlights;

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3};

use super::{Camera, Handle, Instance, Light, LightShape, Material, Mesh, Scene, StaleHandle};

/// Sets something in the scene to how it is at a phase of the cycle, in radians.
type Motion = Box<dyn Fn(&mut Scene, f32) -> Result<(), StaleHandle> + Send + Sync>;

/// The viewpoints and the motion of a built-in scene.
///
/// ```
/// # use alizarin::scene::Showcase;
/// let (mut scene, museum) = Showcase::build("museum").unwrap();
/// museum.pose(&mut scene, 1.5);
/// ```
#[derive(Default)]
pub struct Showcase {
    views: Vec<(&'static str, Camera)>,
    motions: Vec<Motion>,
    exposure: f32,
}

/// A scene's name, and what fills it.
type Recipe = (&'static str, fn(&mut Builder));

const RECIPES: [Recipe; 7] = [
    ("museum", museum::build),
    ("spotlights", spotlights::build),
    ("cornell", cornell::blocks),
    ("cornell-metals", cornell::metals),
    ("cornell-glass", cornell::glass),
    ("cornell-jade", cornell::jade),
    ("cornell-fog", cornell::fog),
];

/// The seconds after which all motion repeats.
const CYCLE: f32 = 24.0;

impl Showcase {
    /// The names of the built-in scenes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        RECIPES.iter().map(|(name, _)| *name)
    }

    /// The scene of this name, posed at time zero and seen from its first viewpoint.
    pub fn build(name: &str) -> Option<(Scene, Self)> {
        let (_, fill) = RECIPES.iter().find(|recipe| recipe.0 == name)?;
        let mut scene = Scene::default();
        let cube = scene.meshes.add(Mesh::cuboid(Vec3::ONE));
        let ball = scene.meshes.add(Mesh::sphere(1.0));
        let mut builder = Builder { scene, showcase: Self::default(), origin: Affine3A::IDENTITY, cube, ball };
        fill(&mut builder);
        let Builder { mut scene, showcase, .. } = builder;
        scene.camera = showcase.views[0].1;
        showcase.pose(&mut scene, 0.0);
        Some((scene, showcase))
    }

    /// Its viewpoints, with their names. The first shows the whole scene.
    pub fn views(&self) -> &[(&'static str, Camera)] {
        &self.views
    }

    /// The stops to add to automatic exposure, which would otherwise brighten a scene that is meant to be dark.
    pub fn exposure(&self) -> f32 {
        self.exposure
    }

    /// The seconds after which its motion repeats, or 0 if nothing moves.
    pub fn duration(&self) -> f32 {
        if self.motions.is_empty() { 0.0 } else { CYCLE }
    }

    /// Moves everything to where it is at a time.
    pub fn pose(&self, scene: &mut Scene, seconds: f32) {
        for motion in &self.motions {
            // What the caller has removed no longer moves.
            let _ = motion(scene, (seconds / CYCLE).rem_euclid(1.0) * TAU);
        }
    }
}

/// Adds things to a scene, placed relative to `origin`.
struct Builder {
    scene: Scene,
    showcase: Showcase,
    origin: Affine3A,
    cube: Handle<Mesh>,
    ball: Handle<Mesh>,
}

impl Builder {
    fn material(&mut self, material: Material) -> Handle<Material> {
        self.scene.materials.add(material)
    }

    fn instance(&mut self, mesh: Handle<Mesh>, material: Handle<Material>, transform: Affine3A) -> Handle<Instance> {
        self.scene.instances.add(Instance::new(mesh, material, self.origin * transform))
    }

    fn object(&mut self, mesh: Mesh, material: Material, transform: Affine3A) -> Handle<Instance> {
        self.scene.add_object(mesh, material, self.origin * transform)
    }

    /// A box between two opposite corners.
    fn block(&mut self, material: Handle<Material>, from: [f32; 3], to: [f32; 3]) -> Handle<Instance> {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        let transform = Affine3A::from_translation(from.midpoint(to)) * Affine3A::from_scale((to - from).abs());
        self.instance(self.cube, material, transform)
    }

    /// A ball that rests on a point.
    fn ball(&mut self, material: Material, [x, y, z]: [f32; 3], radius: f32) -> Handle<Instance> {
        let material = self.material(material);
        self.instance(self.ball, material, at(x, y + radius, z) * scaled(radius))
    }

    fn spot(&mut self, from: [f32; 3], toward: [f32; 3], outer_angle: f32, color: Vec3, candela: f32) -> Handle<Light> {
        let (position, target) = (self.point(from), self.point(toward));
        let direction = (target - position).normalize();
        let shape = LightShape::Spot { position, radius: 0.03, direction, inner_angle: 0.6 * outer_angle, outer_angle };
        self.scene.lights.add(Light::new(shape, color, candela))
    }

    fn view(&mut self, name: &'static str, from: [f32; 3], toward: [f32; 3]) -> &mut Camera {
        let camera = Camera::looking_at(self.point(from), self.point(toward));
        &mut self.showcase.views.push_mut((name, camera)).1
    }

    fn animate(&mut self, motion: impl Fn(&mut Scene, f32) -> Result<(), StaleHandle> + Send + Sync + 'static) {
        self.showcase.motions.push(Box::new(motion));
    }

    /// Gives an instance its transform for each phase.
    fn drive(&mut self, instance: Handle<Instance>, transform: impl Fn(f32) -> Affine3A + Send + Sync + 'static) {
        let origin = self.origin;
        self.animate(move |scene, phase| {
            scene.instances.get_mut(instance).map(|instance| instance.transform = origin * transform(phase))
        });
    }

    fn point(&self, local: [f32; 3]) -> Vec3 {
        self.origin.transform_point3(local.into())
    }
}

fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, z))
}

fn scaled(scale: f32) -> Affine3A {
    Affine3A::from_scale(Vec3::splat(scale))
}

const ALIZARIN: Vec3 = Vec3::new(0.62, 0.03, 0.05);
const GOLD: Vec3 = Vec3::new(1.0, 0.77, 0.34);
const COPPER: Vec3 = Vec3::new(0.95, 0.6, 0.48);
const SILVER: Vec3 = Vec3::new(0.95, 0.94, 0.92);
const LAMPLIGHT: Vec3 = Vec3::new(1.0, 0.86, 0.68);

#[cfg(test)]
mod tests {
    use super::*;

    fn check(scene: &Scene) -> Result<(), String> {
        scene.meshes.iter().try_for_each(|(_, mesh)| mesh.check())?;
        scene.materials.iter().try_for_each(|(_, material)| material.check())?;
        scene.textures.iter().try_for_each(|(_, texture)| texture.check())?;
        scene.volumes.iter().try_for_each(|(_, volume)| volume.check())?;
        scene.instances.iter().try_for_each(|(_, instance)| instance.check())?;
        scene.lights.iter().try_for_each(|(_, light)| light.check())?;
        scene.camera.check().and(scene.environment.check()).and(scene.fog.check())
    }

    #[test]
    fn every_scene_is_sound_throughout_and_depends_on_the_time_alone() {
        for name in Showcase::names() {
            let (mut scene, showcase) = Showcase::build(name).unwrap();
            let start = scene.clone();
            let is_at_start = |scene: &Scene| {
                scene.instances.iter().eq(start.instances.iter())
                    && scene.meshes.iter().eq(start.meshes.iter())
                    && scene.lights.iter().eq(start.lights.iter())
            };
            for step in 1..40 {
                showcase.pose(&mut scene, step as f32 * 0.61);
                assert_eq!(check(&scene), Ok(()), "{name}");
                assert_eq!(is_at_start(&scene), showcase.duration() == 0.0, "{name}");
            }
            showcase.pose(&mut scene, CYCLE);
            assert!(is_at_start(&scene), "{name}");
        }
    }
}
