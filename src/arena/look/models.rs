//! The art, baked once into a scene. Nothing is added later, so no frame waits for a mesh to be built.

use std::collections::HashMap;

use alizarin::scene::effects::Flesh;
use alizarin::scene::{AlphaMode, Handle, Instance, Material, Mesh, Scene, Sheen, Texture, TextureRef, Wrap};
use glam::{Affine2, Affine3A, UVec2, Vec2, Vec3, Vec4};

use super::art::sculpt::Detail;
use super::art::soldier::{self, Gun};
use super::art::species::{self, Gait};
use super::art::{emblems, props, terrain};
use super::effects;
use super::setting::FENCE_SPAN;
use crate::arena::sim::{BonusKind, Species};

const WALK_POSES: usize = 32;
const DEATH_POSES: usize = 10;

/// A mesh with its material.
#[derive(Clone, Copy)]
pub struct Model {
    pub mesh: Handle<Mesh>,
    pub material: Handle<Material>,
    pub group: &'static str,
}

impl Model {
    pub fn at(self, transform: Affine3A) -> Instance {
        Instance { group: self.group, ..Instance::new(self.mesh, self.material, transform) }
    }
}

/// Poses of one mesh, evenly spaced in time.
pub struct Animation(Vec<Model>);

impl Animation {
    pub fn poses(&self) -> &[Model] {
        &self.0
    }

    /// The pose after a number of whole and part cycles.
    pub fn looped(&self, cycles: f32) -> Model {
        self.0[(cycles.rem_euclid(1.0) * self.0.len() as f32) as usize % self.0.len()]
    }

    /// The pose at a share of the way through, holding the last.
    pub fn once(&self, share: f32) -> Model {
        self.0[((share * self.0.len() as f32) as usize).min(self.0.len() - 1)]
    }
}

pub struct Body {
    walks: [Animation; 2],
    pub death: Animation,
}

impl Body {
    pub fn walk(&self, detail: Detail) -> &Animation {
        &self.walks[detail as usize]
    }
}

pub struct Models {
    pub land: [Model; 3],
    pub boulders: [Model; 3],
    pub walls: [Model; 3],
    pub wrecks: [Model; 2],
    pub snags: [Model; 2],
    pub fence_post: Model,
    pub mast: Model,
    bodies: [Body; Species::ALL.len()],
    pub running_legs: Animation,
    pub standing_legs: Model,
    pub torso: Model,
    pub armour: Model,
    guns: [Model; Gun::ALL.len()],
    emblems: HashMap<BonusKind, Model>,
    /// A glossy black disc of radius 1 that faces +Z, to set an emblem on.
    pub medallion: Model,
    /// A black ball of radius 1, to be lit by its glow.
    pub ball: Model,
    /// A thin level ring of radius 1, black like the ball.
    pub ring: Model,
    /// A black, level, soft-edged spot of radius 1: a blob shadow, or with a glow, a sprite.
    pub spot: Model,
    pub effects: effects::Art,
}

impl Models {
    pub fn bake(scene: &mut Scene) -> Self {
        let soil = textured(scene, terrain::ground_textures(), 0.92, Wrap::Mirror, 1.0);
        let stone = textured(scene, terrain::weathering_textures(), 0.75, Wrap::Repeat, 0.5);
        let soft_spot = scene.textures.add(soft_spot());
        let mut material = |material| scene.materials.add(material);
        // Sheen is the rim that a light behind a creature gives it.
        let (sheen, flesh) =
            (Sheen { color: Vec3::splat(0.22), roughness: 0.45, ..Sheen::default() }, Flesh { depth: 0.16, heat: 0.0 });
        let hide = Material { roughness: 0.42, normal_scale: 0.7, sheen, flesh, ..stone.clone() };
        // Where a creature is coarse, the pits in its hide are smaller than a pixel.
        let hides = [hide.clone(), Material { normal_texture: None, ..hide }].map(&mut material);
        let carrion = material(Material { roughness: 0.85, ..stone.clone() });
        let (soil, stone) = (material(Material { ground: true, ..soil }), material(stone));
        let grass = material(Material { double_sided: true, ground: true, ..Material::matte(Vec3::ONE) });
        let sheen = Sheen { color: Vec3::splat(0.25), roughness: 0.5, ..Sheen::default() };
        let cloth = material(Material { sheen, ..Material::dielectric(Vec3::ONE, 0.8) });
        let enamel = material(Material::dielectric(Vec3::ONE, 0.33));
        let gunmetal = material(Material { metallic: 0.4, ..Material::dielectric(Vec3::ONE, 0.38) });
        let obsidian = material(Material::dielectric(Vec3::splat(0.01), 0.12));
        let black = Material::matte(Vec3::ZERO);
        let veil = material(Material {
            base_color_texture: Some(soft_spot.into()),
            alpha_mode: AlphaMode::Blend,
            ..black.clone()
        });
        let black = material(black);

        let mut add = |mesh, material, group| Model { mesh: scene.meshes.add(mesh), material, group };
        let mut animate = |poses: usize, material, group, pose: &dyn Fn(f32) -> Mesh| {
            Animation((0..poses).map(|step| add(pose(step as f32 / poses as f32), material, group)).collect())
        };
        let bodies = Species::ALL.map(|species| Body {
            walks: [Detail::Fine, Detail::Coarse].map(|detail| {
                animate(WALK_POSES, hides[detail as usize], "creatures", &|phase| {
                    species::model(species, Gait { phase, collapse: 0.0 }, detail)
                })
            }),
            death: animate(DEATH_POSES, carrion, "creatures", &|share| {
                let fallen = share + 1.0 / DEATH_POSES as f32;
                species::model(species, Gait { phase: 0.0, collapse: fallen.powf(1.5) }, Detail::Fine)
            }),
        });
        let running_legs = animate(WALK_POSES, cloth, "players", &|phase| soldier::legs(Some(phase)));
        let disc = ball(16).transformed(Affine3A::from_scale(Vec3::new(1.0, 1.0, 0.3)));
        Self {
            land: [(terrain::ground_mesh(), soil), (terrain::tufts(), grass), (terrain::stones(), stone)]
                .map(|(mesh, material)| add(mesh, material, "ground")),
            boulders: [1, 2, 3].map(|seed| add(props::boulder(seed), stone, "ground")),
            walls: [1, 2, 3].map(|seed| add(props::wall(seed), stone, "ground")),
            wrecks: [0x4f8c94, 0xc8a040].map(|paint| add(props::wreck(paint), stone, "ground")),
            snags: [1, 2].map(|seed| add(props::snag(seed), stone, "ground")),
            fence_post: add(props::fence_post(FENCE_SPAN), stone, "ground"),
            mast: add(props::mast(), stone, "ground"),
            running_legs,
            standing_legs: add(soldier::legs(None), cloth, "players"),
            torso: add(soldier::torso(), cloth, "players"),
            armour: add(soldier::armour(), enamel, "players"),
            guns: Gun::ALL.map(|gun| add(gun.model(), gunmetal, "players")),
            emblems: BonusKind::ALL.map(|kind| (kind, add(emblems::model(kind), gunmetal, "bonuses"))).into(),
            medallion: add(disc, obsidian, "bonuses"),
            ball: add(ball(10), black, "bonuses"),
            ring: add(ring(), black, "players"),
            spot: add(Mesh::plane(Vec2::splat(2.0)), veil, "ground"),
            effects: effects::Art::bake(scene, &bodies),
            bodies,
        }
    }

    pub fn body(&self, species: Species) -> &Body {
        &self.bodies[species as usize]
    }

    pub fn gun(&self, gun: Gun) -> Model {
        self.guns[gun as usize]
    }

    pub fn emblem(&self, kind: BonusKind) -> Model {
        self.emblems[&kind]
    }
}

fn textured(scene: &mut Scene, textures: [Texture; 2], roughness: f32, wrap: Wrap, scale: f32) -> Material {
    let [base_color_texture, normal_texture] = textures.map(|texture| {
        let transform = Affine2::from_scale(Vec2::splat(scale));
        Some(TextureRef { wrap: [wrap; 2], transform, ..scene.textures.add(texture).into() })
    });
    Material { base_color: Vec4::ONE, base_color_texture, normal_texture, roughness, ..Material::default() }
}

/// A unit sphere with its poles on Z, far coarser than the library's.
fn ball(sides: u32) -> Mesh {
    Mesh::surface(UVec2::new(sides, sides / 2), |uv| {
        let [around, down] = [uv.x * 2.0, uv.y].map(|half_turns| Vec2::from_angle(half_turns * std::f32::consts::PI));
        let point = (around * down.y.max(0.0)).extend(down.x);
        (point, point)
    })
}

fn ring() -> Mesh {
    Mesh::surface(UVec2::new(32, 1), |uv| {
        let point = Vec2::from_angle(-uv.x * std::f32::consts::TAU) * (0.93 + 0.07 * uv.y);
        (Vec3::new(point.x, 0.0, point.y), Vec3::Y)
    })
}

fn soft_spot() -> Texture {
    const SIDE: u32 = 64;
    let pixel = |index: u32| {
        let offset = (UVec2::new(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32 * 2.0 - 1.0;
        [255, 255, 255, ((1.0 - offset.length_squared()).max(0.0).powi(2) * 255.0) as u8]
    };
    let pixels = (0..SIDE * SIDE).map(pixel).collect();
    Texture { name: "soft spot".to_owned(), size: UVec2::splat(SIDE), pixels, srgb: true }
}
