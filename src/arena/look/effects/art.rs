//! The effects' own meshes, materials and textures, baked once.

use alizarin::scene::effects::Flesh;
use alizarin::scene::{Bounds, Handle, Material, Mesh, Scene, Specular, Store, Texture, Transmission};
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, vec3};

use crate::arena::look::art::noise::{hash, smoothstep};
use crate::arena::look::art::sculpt::{Detail, Sculpt};
use crate::arena::look::models::{Animation, Body, Model};
use crate::arena::sim::Species;

/// A corpse's picture reaches this far from its middle, in the metres of its model.
pub const REMAINS_REACH: f32 = 1.6;
const REMAINS_TEXELS: u32 = 128;
/// The height that fills a picture's alpha.
const REMAINS_HEIGHT: f32 = 0.7;

pub struct Art {
    pub remains_textures: Store<Texture>,
    /// Each species lying dead, from above.
    pub remains: [Handle<Texture>; Species::ALL.len()],
    /// Of each species as it stands.
    pub bounds: [Bounds; Species::ALL.len()],
    /// A creature's hide as Monster Vision shows it.
    pub warm_hide: Handle<Material>,
    /// Clear, about 1 in radius, and open below.
    pub ice_blocks: [Model; 3],
    pub shard: Model,
    pub casing: Model,
    pub drop: Model,
    /// Dark glass, 1 in radius.
    pub orb: Model,
    pub foil: Handle<Material>,
}

impl Art {
    /// Also measures how thick each body is, which its flesh needs.
    pub fn bake(scene: &mut Scene, bodies: &[Body; Species::ALL.len()]) -> Self {
        for body in bodies {
            measure_thickness(scene, &[body.walk(Detail::Fine), &body.death]);
            measure_thickness(scene, &[body.walk(Detail::Coarse)]);
        }
        let standing = bodies.each_ref().map(|body| body.walk(Detail::Fine).once(0.0));
        let mesh = |model: Model| scene.meshes.get(model.mesh).expect("it was just baked");
        let mut remains_textures = Store::default();
        let remains = bodies.each_ref().map(|body| remains_textures.add(from_above(mesh(body.death.once(1.0)))));
        let bounds = standing.map(|model| Bounds::around(mesh(model).positions.iter().copied()));

        let hide = scene.materials.get(standing[0].material).expect("it was just baked").clone();
        let warm_hide = scene.materials.add(Material { flesh: Flesh { heat: 1.0, ..hide.flesh }, ..hide.clone() });
        let foil = scene.materials.add(Material::metal(Vec3::splat(0.9), 0.3));
        let absorption = Transmission::absorption_for(vec3(0.6, 0.88, 0.99), 1.0);
        let texture = Some(scene.textures.add(frost()).into());
        let ice = scene.materials.add(Material {
            ior: 1.2,
            // Its facets glint more than so low an index would let them, which bends the body less.
            specular: Specular { color: vec3(5.0, 12.0, 18.0), ..Specular::default() },
            transmission: Transmission { factor: 0.985, texture, solid: true, absorption, ..Transmission::default() },
            ..Material::dielectric(vec3(0.85, 0.98, 1.0), 0.04)
        });
        let mut add =
            |mesh, material: Handle<Material>| Model { mesh: scene.meshes.add(mesh), material, group: "bonuses" };
        let mut material = |material| scene.materials.add(material);
        let smoked_glass = Material { ior: 1.25, ..Material::glass(Vec3::splat(0.2), 0.5) };
        Self {
            remains_textures,
            remains,
            bounds,
            warm_hide,
            foil,
            ice_blocks: [1, 2, 3].map(|seed| Model { group: "creatures", ..add(crystal(8, seed), ice) }),
            shard: add(crystal(4, 4), material(Material::dielectric(vec3(0.5, 0.72, 0.9), 0.15))),
            casing: add(Mesh::cuboid(vec3(0.8, 0.8, 2.0)), material(Material::metal(vec3(0.95, 0.65, 0.22), 0.35))),
            drop: add(crystal(4, 5), material(Material::dielectric(vec3(0.22, 0.004, 0.005), 0.2))),
            orb: add(Mesh::sphere(1.0), material(smoked_glass)),
        }
    }
}

fn crystal(sides: u32, seed: u32) -> Mesh {
    let mut sculpt = Sculpt::default();
    sculpt.lump(Vec3::ZERO, Vec3::ONE, sides, seed, |_| Vec3::ONE);
    let mesh = sculpt.finish("crystal").transformed(Affine3A::from_translation(Vec3::Y * 0.3));
    // Each facet is a triangle of its own. Most are frosted along one of their edges.
    let depths = (0..3 * mesh.triangles.len() as u32).map(|corner| {
        let is_frosted = hash(corner / 3, seed) < 0.75 && corner % 3 != (3.0 * hash(corner / 3, seed + 9)) as u32;
        Vec2::Y * if is_frosted { 0.03 } else { 0.85 }
    });
    Mesh { colors: Vec::new(), uvs: [depths.collect(), Vec::new()], ..mesh }
}

/// How clear ice is, down V from a frosted edge: a bright line, and a bloom that fades from it.
fn frost() -> Texture {
    const ROWS: u32 = 32;
    let pixel = |row: u32| {
        let depth = row as f32 / ROWS as f32;
        [(255.0 - 45.0 * smoothstep(0.14, 0.03, depth) - 35.0 * smoothstep(0.7, 0.0, depth)) as u8; 4]
    };
    let pixels = (0..ROWS).map(pixel).collect();
    Texture { name: "frost".to_owned(), size: UVec2::new(1, ROWS), pixels, srgb: false }
}

/// Every pose has the same vertices, so one measurement serves them all.
fn measure_thickness(scene: &mut Scene, animations: &[&Animation]) {
    let mut thickness = Vec::new();
    for pose in animations.iter().flat_map(|animation| animation.poses()) {
        let mesh = scene.meshes.get_mut(pose.mesh).expect("it was just baked");
        if thickness.is_empty() {
            mesh.measure_thickness();
            thickness.clone_from(&mesh.uvs[1]);
        }
        mesh.uvs[1].clone_from(&thickness);
    }
}

/// The colour and the height of a mesh's top, with its front along U.
fn from_above(mesh: &Mesh) -> Texture {
    let side = REMAINS_TEXELS as f32;
    let mut tops = vec![Vec4::ZERO; (REMAINS_TEXELS * REMAINS_TEXELS) as usize];
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|index| {
            let (position, color) = (mesh.positions[index as usize], mesh.colors[index as usize]);
            let texel = (position.zx() * Vec2::new(0.5, -0.5) / REMAINS_REACH + 0.5) * side;
            (texel, color.with_w(0.12 + position.y.max(0.0) / REMAINS_HEIGHT))
        });
        // Points half a texel apart leave no hole, even in a leg thinner than one.
        let steps = (2.0 * a.0.distance(b.0).max(a.0.distance(c.0)).max(b.0.distance(c.0))) as u32 + 1;
        for (u, v) in (0..=steps).flat_map(|u| (0..=steps - u).map(move |v| (u, v))) {
            let [u, v] = [u, v].map(|step| step as f32 / steps as f32);
            let (texel, top) = (a.0 + (b.0 - a.0) * u + (c.0 - a.0) * v, a.1 + (b.1 - a.1) * u + (c.1 - a.1) * v);
            let texel = texel.clamp(Vec2::ZERO, Vec2::splat(side - 1.0)).as_uvec2();
            let highest = &mut tops[(texel.y * REMAINS_TEXELS + texel.x) as usize];
            *highest = if top.w > highest.w { top } else { *highest };
        }
    }
    let encode = |top: &Vec4| (top.truncate().powf(1.0 / 2.2).extend(top.w) * 255.0).to_array().map(|byte| byte as u8);
    let pixels = tops.iter().map(encode).collect();
    Texture { name: "remains".to_owned(), size: UVec2::splat(REMAINS_TEXELS), pixels, srgb: true }
}
