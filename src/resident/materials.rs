//! The table of materials, and the volumes that they use.

use glam::{Affine2, Vec2, Vec3};

use super::mirror::{Mirror, Table};
use super::{Textures, invalid};
use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{BoundTexture, Buffer, Commands, Format, Image, sampler_index};
use crate::scene::{AlbedoVolume, AlphaMode, Filter, Handle, Material, Scene, Store, TextureRef, Wrap};
use crate::trace::rows;

const REMOVED: &str = "was removed, or belongs to another scene";

pub struct Materials {
    /// Each one's flags, and the features that it needs.
    materials: Mirror<(u32, u32)>,
    volumes: Mirror<BoundTexture>,
    table: Table<MaterialData>,
    /// The revisions of the textures and the volumes that the table refers to.
    referred: (u64, u64),
    features: u32,
}

impl Materials {
    pub fn new(commands: &Commands) -> Result<Self> {
        let (materials, volumes, referred, features) = Default::default();
        Ok(Self { materials, volumes, table: Table::new(commands, "materials", 64)?, referred, features })
    }

    /// Returns whether any has changed.
    pub fn update(&mut self, commands: &mut Commands, scene: &Scene, textures: &Textures) -> Result<bool> {
        self.update_volumes(commands, &scene.volumes)?;
        let referred = (textures.revision(), self.volumes.revision());
        if self.materials.is_current(&scene.materials) && self.referred == referred {
            return Ok(false);
        }
        self.materials.prune(&scene.materials);
        let mut has_changed = false;
        for change in self.materials.changes(&scene.materials, |_, _| self.referred != referred) {
            let material = change.item;
            let data = material.check().and_then(|()| self.describe(material, scene, textures));
            let data = data.map_err(|cause| invalid(change.handle, &material.name, cause))?;
            has_changed |= self.table.set(change.handle.slot(), data);
            self.materials.put(&change, (data.flags, features(&data)));
        }
        self.table.upload(commands)?;
        self.materials.finish(&scene.materials);
        self.referred = referred;
        self.features = self.materials.iter().fold(0, |all, (_, (_, features))| all | features);
        Ok(has_changed)
    }

    fn update_volumes(&mut self, commands: &mut Commands, store: &Store<AlbedoVolume>) -> Result<()> {
        if !self.volumes.is_current(store) {
            self.volumes.prune(store);
            for change in self.volumes.changes(store, |_, _| false) {
                change.item.check().map_err(|cause| invalid(change.handle, "", cause))?;
                let most = commands.gpu().largest_volume_side();
                if change.item.size.max_element() > most {
                    return Err(invalid(change.handle, "", format!("this GPU allows sides of at most {most}")));
                }
                let image = Image::volume(commands.gpu(), "albedo volume", change.item.size, Format::Rgba8Srgb)?;
                self.volumes.put(&change, BoundTexture::new(commands, image, change.item.texels.as_flattened())?);
            }
            self.volumes.finish(store);
        }
        Ok(())
    }

    fn describe(&self, material: &Material, scene: &Scene, textures: &Textures) -> Result<MaterialData, String> {
        let Material { specular, transmission, clearcoat, sheen, iridescence, anisotropy, .. } = material;
        let mut data = MaterialData {
            flags: flags(material),
            base_color: material.base_color.to_array(),
            metallic: material.metallic,
            roughness: material.roughness,
            dielectric_f0: specular.color * ((material.ior - 1.0) / (material.ior + 1.0)).powi(2),
            specular: specular.factor,
            emissive: material.emissive,
            alpha_cutoff: if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 },
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            transmission: transmission.factor,
            ior: material.ior.min(3.0),
            dispersion: transmission.dispersion,
            absorption: transmission.absorption.min(Vec3::splat(1e9)),
            scattering: transmission.scattering.min(Vec3::splat(1e9)),
            coat: clearcoat.factor,
            coat_roughness: clearcoat.roughness,
            coat_normal_scale: clearcoat.normal_scale,
            sheen_color: sheen.color,
            sheen_roughness: sheen.roughness,
            iridescence: iridescence.factor,
            film_ior: iridescence.ior,
            film_thickness: iridescence.thickness.into(),
            anisotropy: anisotropy.strength,
            anisotropy_direction: Vec2::from_angle(anisotropy.rotation),
            flesh_depth: material.flesh.depth,
            flesh_heat: material.flesh.heat,
            ..MaterialData::default()
        };
        for (slot, map) in maps(material).into_iter().filter_map(|(slot, map)| Some((slot, map?))) {
            let texture = textures.get(map.texture).ok_or_else(|| format!("one of its textures {REMOVED}"))?;
            data.maps[slot as usize] = describe_map(&map, texture);
            data.flags |= 1 << slot;
        }
        if let Some(handle) = material.albedo_volume {
            let found = self.volumes.get(handle).zip(scene.volumes.get(handle).ok());
            let ((texture, _), volume) = found.ok_or_else(|| format!("its volume {REMOVED}"))?;
            (data.volume, data.world_to_volume) = (texture.index(), rows(&volume.world_to_volume));
        }
        Ok(data)
    }

    /// Its `MATERIAL_` bits.
    pub fn flags(&self, handle: Handle<Material>) -> Option<u32> {
        Some(self.materials.get(handle)?.0.0)
    }

    pub fn revision(&self) -> u64 {
        self.materials.revision()
    }

    /// Those of every material in the scene, used or not, so that a game can have its shaders made before play.
    pub fn features(&self) -> u32 {
        self.features
    }

    pub fn buffer(&self) -> &Buffer {
        self.table.buffer()
    }
}

fn maps(material: &Material) -> [(u32, Option<TextureRef>); MAP_COUNT as usize] {
    [
        (MAP_BASE_COLOR, material.base_color_texture),
        (MAP_METALLIC_ROUGHNESS, material.metallic_roughness_texture),
        (MAP_NORMAL, material.normal_texture),
        (MAP_OCCLUSION, material.occlusion_texture),
        (MAP_EMISSIVE, material.emissive_texture),
        (MAP_TRANSMISSION, material.transmission.texture),
        (MAP_SPECULAR, material.specular.texture),
        (MAP_SPECULAR_COLOR, material.specular.color_texture),
        (MAP_COAT, material.clearcoat.texture),
        (MAP_COAT_ROUGHNESS, material.clearcoat.roughness_texture),
        (MAP_COAT_NORMAL, material.clearcoat.normal_texture),
        (MAP_SHEEN_COLOR, material.sheen.color_texture),
        (MAP_SHEEN_ROUGHNESS, material.sheen.roughness_texture),
        (MAP_IRIDESCENCE, material.iridescence.texture),
        (MAP_FILM_THICKNESS, material.iridescence.thickness_texture),
        (MAP_ANISOTROPY, material.anisotropy.texture),
    ]
}

fn describe_map(map: &TextureRef, texture: &BoundTexture) -> TextureMap {
    let [wrap_u, wrap_v] = map.wrap.map(|wrap| match wrap {
        Wrap::Clamp => 0,
        Wrap::Repeat => 1,
        Wrap::Mirror => 2,
    });
    let options = bits([(map.uv_set == 1, MAP_SECOND_UV), (map.transform != Affine2::IDENTITY, MAP_TRANSFORMED)]);
    let texels = texture.extent().as_vec2().element_product() * map.transform.matrix2.determinant().abs();
    TextureMap {
        texture_and_sampler: texture.index()
            | sampler_index(wrap_u, wrap_v, map.filter == Filter::Nearest) << 16
            | options,
        level_bias: 0.5 * texels.max(1e-20).log2(),
        transform: [0, 1].map(|row| map.transform.matrix2.row(row).extend(map.transform.translation[row])),
    }
}

/// The bits whose conditions hold.
pub fn bits<const N: usize>(conditions: [(bool, u32); N]) -> u32 {
    conditions.into_iter().filter(|(holds, _)| *holds).fold(0, |all, (_, bit)| all | bit)
}

fn flags(material: &Material) -> u32 {
    let transmits = material.transmission.factor > 0.0;
    let is_solid = transmits && material.transmission.solid;
    let has_extra_lobes = material.clearcoat.factor > 0.0
        || material.sheen.color != Vec3::ZERO
        || material.iridescence.factor > 0.0
        || material.anisotropy.strength > 0.0
        || material.specular.texture.or(material.specular.color_texture).is_some();
    bits([
        (material.double_sided, MATERIAL_DOUBLE_SIDED),
        (material.unlit, MATERIAL_UNLIT),
        (matches!(material.alpha_mode, AlphaMode::Mask(_)), MATERIAL_MASKED),
        (material.alpha_mode == AlphaMode::Blend, MATERIAL_BLENDED),
        (material.emissive != Vec3::ZERO && !material.unlit, MATERIAL_EMITS),
        (transmits, MATERIAL_TRANSMITS),
        (is_solid, MATERIAL_SOLID),
        (is_solid && material.transmission.scattering != Vec3::ZERO, MATERIAL_SCATTERS),
        (has_extra_lobes, MATERIAL_EXTRA_LOBES),
        (material.albedo_volume.is_some(), MATERIAL_VOLUME),
        (material.ground, MATERIAL_GROUND),
        (material.flesh.heat > 0.0, MATERIAL_WARM),
    ])
}

fn features(data: &MaterialData) -> u32 {
    let has = |flags: u32| data.flags & flags != 0;
    bits([
        (has(MATERIAL_MASKED | MATERIAL_BLENDED), FEATURE_CUTOUTS),
        (has(MATERIAL_BLENDED | MATERIAL_TRANSMITS), FEATURE_TRANSLUCENCY | FEATURE_SEE_THROUGH),
        (data.metallic > 0.9 && data.roughness <= MIRROR_ROUGHNESS, FEATURE_SEE_THROUGH),
        (has(MATERIAL_EXTRA_LOBES), FEATURE_EXTRA_LOBES),
        (has(MATERIAL_EMITS), FEATURE_EMITTERS),
        (has(MATERIAL_SCATTERS), FEATURE_SCATTERING),
        (has(MATERIAL_VOLUME), FEATURE_VOLUMES),
        (has(MATERIAL_GROUND), FEATURE_GROUND | FEATURE_EXTRA_LOBES),
        (has(MATERIAL_WARM) || data.flesh_depth > 0.0, FEATURE_FLESH),
    ])
}
