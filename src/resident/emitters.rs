//! Emissive meshes as lights: each is cut into patches of triangles that lie together and face alike.

use std::collections::hash_map::{Entry, HashMap};

use glam::{Affine3A, Vec2, Vec3};

use super::alias::alias_table;
use super::instances::{Instances, PlacedInstance};
use super::light_shapes::{Key, Source};
use crate::error::Result;
use crate::gpu::shared::{AliasEntry, LIGHT_TRIANGLES, LightData, LightProxy, MATERIAL_EMITS};
use crate::gpu::{Buffer, Commands, Tracker};
use crate::scene::{Bounds, Handle, Material, Mesh, Scene, Texture, TextureRef, Wrap};

/// About how many patches a scene's emitters share, once there are more than a few of them.
const PATCH_BUDGET: usize = 256;
const MOST_PATCHES: usize = 32;

struct Face {
    number: u32,
    bounds: Bounds,
    normal: Vec3,
    area: f32,
    /// The mean of its emissive texture.
    brightness: f32,
}

struct Patch {
    rows: std::ops::Range<u32>,
    bounds: Bounds,
    /// The mean of its normals, which is shorter the more they differ.
    mean_normal: Vec3,
    /// The furthest that any normal is from the mean's direction.
    normal_spread: f32,
    area: f32,
    lit_area: f32,
}

/// The patches of one mesh under one material.
struct Patches {
    table: Buffer,
    patches: Vec<Patch>,
    made_from: (u64, Option<TextureRef>, u64),
}

#[derive(Default)]
pub struct Emitters {
    patches: HashMap<(Handle<Mesh>, Handle<Material>), Patches>,
    sources: Vec<Source>,
    revisions: [u64; 4],
}

impl Emitters {
    pub fn update(
        &mut self,
        commands: &mut Commands,
        scene: &Scene,
        instances: &mut Instances,
        memory: &Tracker,
    ) -> Result<()> {
        let [first, second, third] = instances.revisions();
        let revisions = [first, second, third, scene.textures.revision()];
        if self.revisions == revisions {
            return Ok(());
        }
        let emitting: Vec<_> =
            instances.iter().filter(|(_, placed)| placed.material_flags & MATERIAL_EMITS != 0).collect();
        let most_patches = (PATCH_BUDGET / emitting.len().max(1)).clamp(1, MOST_PATCHES);
        let mut earlier = std::mem::take(&mut self.patches);
        let mut areas = Vec::new();
        self.sources.clear();
        for (slot, placed) in emitting {
            let (Ok(mesh), Ok(material)) = (scene.meshes.get(placed.mesh), scene.materials.get(placed.material)) else {
                continue;
            };
            let key = (placed.mesh, placed.material);
            let Patches { table, patches, .. } = match self.patches.entry(key) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    let map = material.emissive_texture;
                    let made_from = (
                        scene.meshes.revision_of(placed.mesh),
                        map,
                        map.map_or(0, |map| scene.textures.revision_of(map.texture)),
                    );
                    unknown.insert(match earlier.remove(&key).filter(|patches| patches.made_from == made_from) {
                        Some(patches) => patches,
                        None => {
                            let (mut table, mut patches) = (Vec::new(), Vec::new());
                            let texture = map.and_then(|map| Some((map, scene.textures.get(map.texture).ok()?)));
                            split(&mut faces(mesh, texture), most_patches, &mut table, &mut patches);
                            Patches {
                                table: commands.addressed_buffer_with("emissive triangles", &table, memory)?,
                                patches,
                                made_from,
                            }
                        }
                    })
                }
            };
            self.sources.extend(
                (0..)
                    .zip(patches.iter())
                    .map(|(index, patch)| patch.source(Key::Patch(slot, index), table, slot, placed, material)),
            );
            areas.push((slot, patches.iter().map(|patch| patch.area * patch.area_scale(&placed.transform)).sum()));
        }
        areas.into_iter().for_each(|(slot, area)| instances.set_emitting_area(slot, area));
        self.revisions = revisions;
        Ok(())
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }
}

impl Patch {
    fn new(faces: &[Face], first_row: u32) -> Self {
        let area: f32 = faces.iter().map(|face| face.area).sum();
        let mean_normal = faces.iter().map(|face| face.normal * (face.area / area)).sum::<Vec3>();
        Self {
            rows: first_row..first_row + faces.len() as u32,
            bounds: faces.iter().map(|face| face.bounds).fold(Bounds::EMPTY, Bounds::union),
            mean_normal,
            normal_spread: faces
                .iter()
                .map(|face| face.normal.distance(mean_normal.normalize_or_zero()))
                .fold(0.0, f32::max),
            area,
            lit_area: faces.iter().map(|face| face.area * face.brightness).sum(),
        }
    }

    fn world_normal(&self, transform: &Affine3A) -> Vec3 {
        transform.matrix3.inverse().transpose() * self.mean_normal
    }

    /// Exact for a flat patch or an even scale.
    fn area_scale(&self, transform: &Affine3A) -> f32 {
        let volume_scale = transform.matrix3.determinant().abs();
        volume_scale * self.world_normal(transform).length()
            + (1.0 - self.mean_normal.length()).max(0.0) * volume_scale.powf(2.0 / 3.0)
    }

    fn source(&self, key: Key, table: &Buffer, instance: u32, placed: &PlacedInstance, material: &Material) -> Source {
        let transform = &placed.transform;
        // A pose may have moved and turned the patch in any way.
        let bounds = if placed.posed.is_some() { placed.bounds } else { self.bounds.transformed(transform) };
        let scales = Vec3::from([0, 1, 2].map(|axis| transform.matrix3.col(axis).length()));
        let cone = match material.double_sided || placed.posed.is_some() {
            true => Vec2::Y,
            false => Vec2::new(1.0, self.normal_spread * scales.max_element() / scales.min_element()),
        };
        let data = LightData {
            kind: LIGHT_TRIANGLES,
            table: table.address() + u64::from(self.rows.start) * size_of::<AliasEntry>() as u64,
            table_length: self.rows.len() as u32,
            instance,
            intensity: material.emissive
                * self.lit_area
                * self.area_scale(transform)
                * self.mean_normal.length().max(0.25),
            illumination_gain: 1.0,
            reflection_gain: 1.0,
            ..LightData::default()
        };
        let axis = self.world_normal(transform).normalize_or_zero();
        Source::new(
            key,
            data,
            LightProxy {
                position: bounds.center(),
                radius: 0.5 * bounds.size().length(),
                axis,
                cone,
                ..LightProxy::default()
            },
        )
    }
}

/// The triangles that have an area.
fn faces(mesh: &Mesh, texture: Option<(TextureRef, &Texture)>) -> Vec<Face> {
    let describe = |(number, triangle): (u32, &[u32; 3])| {
        let corners = triangle.map(|index| mesh.positions[index as usize]);
        let across = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let brightness = texture.map_or(1.0, |(map, texture)| {
            let uvs = &mesh.uvs[usize::from(map.uv_set)];
            mean_brightness(texture, &map, triangle.map(|index| uvs.get(index as usize).copied().unwrap_or_default()))
        });
        Some(Face {
            number,
            bounds: Bounds::around(corners),
            normal: across.try_normalize()?,
            area: 0.5 * across.length(),
            brightness,
        })
    };
    (0..).zip(&mesh.triangles).filter_map(describe).collect()
}

/// From a few texels, with a floor in case they all miss what glows.
fn mean_brightness(texture: &Texture, map: &TextureRef, uvs: [Vec2; 3]) -> f32 {
    let [origin, second, third] = uvs.map(|uv| map.transform.transform_point2(uv));
    let texels = (second - origin).perp_dot(third - origin).abs() * texture.size.as_vec2().element_product();
    let count = (texels / 16.0).clamp(3.0, 256.0) as u32;
    let texel = |index: u32| {
        let spot = (Vec2::new(0.754_877_7, 0.569_840_3) * index as f32 + 0.4).fract();
        let spot = if spot.element_sum() > 1.0 { 1.0 - spot } else { spot };
        let uv = origin + (second - origin) * spot.x + (third - origin) * spot.y;
        let [x, y] = [0, 1].map(|axis| {
            let wrapped = match map.wrap[axis] {
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => uv[axis],
            };
            ((wrapped * texture.size[axis] as f32) as usize).min(texture.size[axis] as usize - 1)
        });
        let [red, green, blue, _] = texture.pixels[y * texture.size.x as usize + x];
        (f32::from(red.max(green).max(blue)) / 255.0).powi(2)
    };
    (0..count).map(texel).sum::<f32>() / count as f32 + 2e-3
}

/// Halves the faces along whichever of their positions and normals differs most, until each part is simple.
fn split(faces: &mut [Face], most_patches: usize, table: &mut Vec<AliasEntry>, patches: &mut Vec<Patch>) {
    if faces.is_empty() {
        return;
    }
    let patch = Patch::new(faces, table.len() as u32);
    let size = patch.bounds.size().length();
    let coordinate = |face: &Face, axis: usize| {
        if axis < 3 { face.bounds.center()[axis] / size } else { 0.6 * face.normal[axis - 3] }
    };
    let range = |axis| {
        let (low, high) = faces
            .iter()
            .map(|face| coordinate(face, axis))
            .fold((f32::MAX, f32::MIN), |(low, high), x| (low.min(x), high.max(x)));
        (axis, low, high)
    };
    let (axis, low, high) = (0..6).map(range).max_by(|a, b| (a.2 - a.1).total_cmp(&(b.2 - b.1))).unwrap_or_default();
    if most_patches > 1 && high - low > 0.05 {
        faces.sort_by(|a, b| coordinate(a, axis).total_cmp(&coordinate(b, axis)));
        let middle = faces.partition_point(|face| coordinate(face, axis) < low.midpoint(high));
        let (first, second) = faces.split_at_mut(middle);
        split(first, most_patches / 2, table, patches);
        split(second, most_patches / 2, table, patches);
    } else {
        let items: Vec<_> = faces
            .iter()
            .map(|face| (face.number, (face.area * face.brightness).max(f32::MIN_POSITIVE), Vec3::ZERO))
            .collect();
        table.extend(alias_table(&items));
        patches.push(patch);
    }
}
