//! Turns a glTF material into a [`Material`]. Factors that are out of range are clamped.

use std::collections::BTreeSet;

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::image::Usage;
use super::schema::material::{self as schema, Slot, TextureInfo};
use super::schema::{Document, Whole};
use crate::scene::load_error::{Fault, Result, ensure};
use crate::scene::{
    AlphaMode, Anisotropy, Clearcoat, Filter, Handle, Iridescence, Material, Sheen, Specular, Texture, TextureRef,
    Transmission, Wrap,
};

/// What glTF's default index of refraction, 1.5, reflects head-on.
const DEFAULT_REFLECTANCE: f32 = 0.04;

/// What a material needs of the meshes that wear it.
#[derive(Clone, Copy)]
pub struct Needs {
    /// Which of the file's UV sets become a mesh's two.
    pub uv_sets: [Whole; 2],
    /// Which of those two its tangents follow, if it needs tangents.
    pub tangents: Option<usize>,
}

/// A material that has been checked, and waits for its images.
pub struct Plan<'a> {
    pub needs: Needs,
    pub images: Vec<(Whole, Usage)>,
    /// Whether it uses more UV sets than a mesh has.
    pub lacks_uv_sets: bool,
    document: &'a Document,
    material: &'a schema::Material,
}

impl<'a> Plan<'a> {
    pub fn new(document: &'a Document, material: &'a schema::Material) -> Result<Self> {
        let mut slots = Vec::new();
        let untextured = convert(material, &mut |slot, usage| {
            slots.extend(slot.as_deref().map(|info| (info, usage)));
            None
        });
        untextured.check().map_err(Fault::invalid)?;
        let mut images = Vec::new();
        for &(info, usage) in &slots {
            ensure!(transform(info).is_finite(), "a texture's transform is not finite");
            images.extend(image_and_sampler(document, info)?.0.map(|image| (image, usage)));
        }

        let used: Vec<_> = slots.iter().map(|(info, _)| uv_set(info)).collect::<BTreeSet<_>>().into_iter().collect();
        let uv_sets = match used[..] {
            [first, second, ..] => [first, second],
            [only] if only.0 > 1 => [Whole(0), only],
            _ => [Whole(0), Whole(1)],
        };
        let schema::Extensions { clearcoat, anisotropy, .. } = &material.extensions;
        let maps = [&material.normal_texture, &clearcoat.clearcoat_normal_texture, &anisotropy.anisotropy_texture];
        let tangents = maps.into_iter().flatten().map(|info| usize::from(uv_set(info) == uv_sets[1])).next();
        let tangents = tangents.or((anisotropy.anisotropy_strength > 0.0).then_some(0));
        Ok(Self { needs: Needs { uv_sets, tangents }, images, lacks_uv_sets: used.len() > 2, document, material })
    }

    /// The material, and what is in each of its texture slots.
    pub fn finish(&self, texture: impl Fn(Whole, Usage) -> Handle<Texture>) -> (Material, Vec<Option<TextureRef>>) {
        let wrap = |code: Whole| match code.0 {
            33071 => Wrap::Clamp,
            33648 => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let find = |slot: &Slot, usage| {
            let info = slot.as_deref()?;
            let (image, sampler) = image_and_sampler(self.document, info).ok()?;
            Some(TextureRef {
                texture: texture(image?, usage),
                uv_set: u8::from(uv_set(info) == self.needs.uv_sets[1]),
                transform: transform(info),
                wrap: sampler.map_or([Wrap::Repeat; 2], |sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap)),
                filter: if sampler.is_some_and(|s| s.mag_filter.0 == 9728) { Filter::Nearest } else { Filter::Linear },
            })
        };
        let mut textures = Vec::new();
        (convert(self.material, &mut |slot, usage| *textures.push_mut(find(slot, usage))), textures)
    }
}

/// A finished material again, after its numbers have changed.
pub fn with_textures(material: &schema::Material, textures: &[Option<TextureRef>]) -> Material {
    let mut textures = textures.iter();
    convert(material, &mut |slot, _| {
        let texture = (*textures.next()?)?;
        Some(TextureRef { transform: transform(slot.as_deref()?), ..texture })
    })
}

fn image_and_sampler<'a>(
    document: &'a Document,
    info: &TextureInfo,
) -> Result<(Option<Whole>, Option<&'a schema::Sampler>)> {
    document.textures.with(info.index, |texture| {
        let image = texture.extensions.webp.source.or(texture.extensions.basisu.source).or(texture.source);
        Ok((image, texture.sampler.map(|sampler| document.samplers.at(sampler)).transpose()?))
    })
}

fn uv_set(info: &TextureInfo) -> Whole {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord)
}

fn transform(info: &TextureInfo) -> Affine2 {
    let schema::TextureTransform { offset, rotation, scale, .. } = info.extensions.transform;
    // The rotation is counter-clockwise in the image, whose V runs downward.
    Affine2::from_scale_angle_translation(scale.map_or(Vec2::ONE, Vec2::from), -rotation, offset.into())
}

/// The nearest value from 0 to 1. NaN gives 0.
pub fn fraction(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

type Textures<'a, 'b> = &'b mut dyn FnMut(&'a Slot, Usage) -> Option<TextureRef>;

fn convert<'a>(from: &'a schema::Material, texture: Textures<'a, '_>) -> Material {
    let schema::Extensions { anisotropy, clearcoat, iridescence, sheen, emission, .. } = &from.extensions;
    let normal_scale = |slot: &Slot| slot.as_ref().and_then(|info| info.scale).unwrap_or(1.0);
    let film = Iridescence::default();
    let base = match &from.extensions.specular_glossiness {
        Some(older) => specular_glossiness(older, texture),
        None => metallic_roughness(from, texture),
    };
    Material {
        name: from.name.clone().unwrap_or_default(),
        normal_texture: texture(&from.normal_texture, Usage::Data),
        normal_scale: normal_scale(&from.normal_texture),
        occlusion_texture: texture(&from.occlusion_texture, Usage::Data),
        occlusion_strength: from.occlusion_texture.as_ref().and_then(|info| info.strength).map_or(1.0, fraction),
        emissive: (Vec3::from(from.emissive_factor) * emission.emissive_strength.unwrap_or(1.0)).max(Vec3::ZERO),
        emissive_texture: texture(&from.emissive_texture, Usage::Color),
        alpha_mode: match from.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Mask => AlphaMode::Mask(from.alpha_cutoff.unwrap_or(0.5).max(0.0)),
            schema::AlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: from.double_sided,
        unlit: from.extensions.unlit.is_some(),
        transmission: transmission(&from.extensions, texture),
        clearcoat: Clearcoat {
            factor: fraction(clearcoat.clearcoat_factor),
            texture: texture(&clearcoat.clearcoat_texture, Usage::Data),
            roughness: fraction(clearcoat.clearcoat_roughness_factor),
            roughness_texture: texture(&clearcoat.clearcoat_roughness_texture, Usage::Data),
            normal_texture: texture(&clearcoat.clearcoat_normal_texture, Usage::Data),
            normal_scale: normal_scale(&clearcoat.clearcoat_normal_texture),
        },
        sheen: Sheen {
            color: sheen.sheen_color_factor.map(fraction).into(),
            color_texture: texture(&sheen.sheen_color_texture, Usage::Color),
            roughness: fraction(sheen.sheen_roughness_factor),
            roughness_texture: texture(&sheen.sheen_roughness_texture, Usage::Data),
        },
        iridescence: Iridescence {
            factor: fraction(iridescence.iridescence_factor),
            texture: texture(&iridescence.iridescence_texture, Usage::Data),
            ior: iridescence.iridescence_ior.unwrap_or(film.ior).max(1.0),
            thickness: [
                iridescence.iridescence_thickness_minimum.unwrap_or(film.thickness[0]).max(0.0),
                iridescence.iridescence_thickness_maximum.unwrap_or(film.thickness[1]).max(0.0),
            ],
            thickness_texture: texture(&iridescence.iridescence_thickness_texture, Usage::Data),
        },
        anisotropy: Anisotropy {
            strength: fraction(anisotropy.anisotropy_strength),
            rotation: anisotropy.anisotropy_rotation,
            texture: texture(&anisotropy.anisotropy_texture, Usage::Data),
        },
        ..base
    }
}

fn base_color(factor: Option<[f32; 4]>) -> Vec4 {
    factor.map_or(Vec4::ONE, |color| color.map(fraction).into())
}

fn metallic_roughness<'a>(from: &'a schema::Material, texture: Textures<'a, '_>) -> Material {
    let (pbr, specular) = (&from.pbr_metallic_roughness, &from.extensions.specular);
    let specular_color = specular.specular_color_factor.map_or(Vec3::ONE, Vec3::from).max(Vec3::ZERO);
    // An index of 0 asks for the specular colour to be the whole reflectance.
    let (ior, specular_color) = match from.extensions.refraction.ior.unwrap_or(1.5) {
        0.0 => (1.5, specular_color / DEFAULT_REFLECTANCE),
        ior => (ior.max(1.0), specular_color),
    };
    Material {
        base_color: base_color(pbr.base_color_factor),
        base_color_texture: texture(&pbr.base_color_texture, Usage::Color),
        metallic: pbr.metallic_factor.map_or(1.0, fraction),
        roughness: pbr.roughness_factor.map_or(1.0, fraction),
        metallic_roughness_texture: texture(&pbr.metallic_roughness_texture, Usage::Data),
        ior,
        specular: Specular {
            factor: specular.specular_factor.map_or(1.0, fraction),
            texture: texture(&specular.specular_texture, Usage::Data),
            color: specular_color,
            color_texture: texture(&specular.specular_color_texture, Usage::Color),
        },
        ..Material::default()
    }
}

/// A dielectric whose reflectance is the specular colour is exactly this older model.
fn specular_glossiness<'a>(from: &'a schema::SpecularGlossiness, texture: Textures<'a, '_>) -> Material {
    let (map, glossiness) = (&from.specular_glossiness_texture, from.glossiness_factor.map_or(1.0, fraction));
    let roughness_map = texture(map, Usage::RoughnessFromGlossiness((glossiness * 255.0).round() as u8));
    Material {
        base_color: base_color(from.diffuse_factor),
        base_color_texture: texture(&from.diffuse_texture, Usage::Color),
        roughness: if roughness_map.is_some() { 1.0 } else { 1.0 - glossiness },
        metallic_roughness_texture: roughness_map,
        specular: Specular {
            color: from.specular_factor.map_or(Vec3::ONE, Vec3::from).map(fraction) / DEFAULT_REFLECTANCE,
            color_texture: texture(map, Usage::Color),
            ..Specular::default()
        },
        ..Material::default()
    }
}

/// Rays measure a body's thickness, so the file's only tells a solid from a thin wall.
fn transmission<'a>(from: &'a schema::Extensions, texture: Textures<'a, '_>) -> Transmission {
    let color = from.volume.attenuation_color.map_or(Vec3::ONE, Vec3::from);
    let distance = from.volume.attenuation_distance.filter(|&distance| distance > 0.0).unwrap_or(f32::INFINITY);
    Transmission {
        factor: fraction(from.transmission.transmission_factor),
        texture: texture(&from.transmission.transmission_texture, Usage::Data),
        solid: from.volume.thickness_factor > 0.0,
        absorption: Transmission::absorption_for(color, distance).abs(),
        scattering: Vec3::ZERO,
        dispersion: from.dispersion.dispersion.max(0.0),
    }
}
