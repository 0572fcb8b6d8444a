//! How surfaces look: glTF's metallic-roughness model and its extensions.

use glam::{Vec3, Vec4};

use super::effects::Flesh;
use super::{AlbedoVolume, Handle, TextureRef};

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// The surface is cut away, for shadows too, where alpha is below this value.
    Mask(f32),
    /// The surface covers this share of what lies behind it.
    Blend,
}

/// A surface's look. Each texture multiplies its factor, and uses the channels that glTF gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Names it in warnings and errors.
    pub name: String,
    /// Linear colour and alpha.
    pub base_color: Vec4,
    /// Colour and alpha.
    pub base_color_texture: Option<TextureRef>,
    /// Multiplies the base colour by a 3D texture fixed in the world.
    pub albedo_volume: Option<Handle<AlbedoVolume>>,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: f32,
    /// From 0, a mirror, to 1.
    pub roughness: f32,
    /// Roughness in G, metalness in B.
    pub metallic_roughness_texture: Option<TextureRef>,
    /// Tangent-space normals.
    pub normal_texture: Option<TextureRef>,
    /// Scales the normal texture's slopes.
    pub normal_scale: f32,
    /// In R, how much indirect light reaches crevices that the mesh does not model.
    pub occlusion_texture: Option<TextureRef>,
    /// From 0, ignoring the occlusion texture, to 1.
    pub occlusion_strength: f32,
    /// Emitted radiance in nits, from the front only unless double-sided. It lights the scene.
    pub emissive: Vec3,
    /// Colour.
    pub emissive_texture: Option<TextureRef>,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether the camera sees the backs of its triangles. Both sides block light either way.
    pub double_sided: bool,
    /// Shows the base colour as that many nits, whatever the light. It lights nothing.
    pub unlit: bool,
    /// The index of refraction.
    pub ior: f32,
    /// The strength and colour of a dielectric's reflection.
    pub specular: Specular,
    /// Glass, and solids that light passes into.
    pub transmission: Transmission,
    /// A layer of varnish.
    pub clearcoat: Clearcoat,
    /// The soft rim of cloth.
    pub sheen: Sheen,
    /// The colours of a thin film.
    pub iridescence: Iridescence,
    /// The stretched highlights of brushed metal.
    pub anisotropy: Anisotropy,
    /// Light through thin limbs, and body heat.
    pub flesh: Flesh,
    /// Whether it shows the marks of the scene's [`Ground`](super::effects::Ground).
    pub ground: bool,
}

impl Default for Material {
    /// A light grey plastic.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::new(0.8, 0.8, 0.8, 1.0),
            base_color_texture: None,
            albedo_volume: None,
            metallic: 0.0,
            roughness: 0.5,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            ior: 1.5,
            specular: Specular::default(),
            transmission: Transmission::default(),
            clearcoat: Clearcoat::default(),
            sheen: Sheen::default(),
            iridescence: Iridescence::default(),
            anisotropy: Anisotropy::default(),
            flesh: Flesh::default(),
            ground: false,
        }
    }
}

impl Material {
    /// A dielectric such as plastic, paint or stone.
    pub fn dielectric(color: Vec3, roughness: f32) -> Self {
        Self { base_color: color.extend(1.0), roughness, ..Self::default() }
    }

    /// A Lambertian surface, with no highlight at all.
    pub fn matte(color: Vec3) -> Self {
        Self { specular: Specular { factor: 0.0, ..Specular::default() }, ..Self::dielectric(color, 1.0) }
    }

    /// A metal.
    pub fn metal(color: Vec3, roughness: f32) -> Self {
        Self { metallic: 1.0, ..Self::dielectric(color, roughness) }
    }

    /// A black surface that emits `radiance` nits.
    pub fn emitter(radiance: Vec3) -> Self {
        Self { emissive: radiance, ..Self::matte(Vec3::ZERO) }
    }

    /// Smooth solid glass, in which white light turns to `color` over `distance` metres.
    pub fn glass(color: Vec3, distance: f32) -> Self {
        let absorption = Transmission::absorption_for(color, distance);
        Self {
            transmission: Transmission { factor: 1.0, solid: true, absorption, ..Transmission::default() },
            ..Self::dielectric(Vec3::ONE, 0.0)
        }
    }

    /// Every texture that it uses.
    pub(crate) fn textures(&self) -> impl Iterator<Item = &TextureRef> {
        let slots = [
            &self.base_color_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
            &self.emissive_texture,
            &self.specular.texture,
            &self.specular.color_texture,
            &self.transmission.texture,
            &self.clearcoat.texture,
            &self.clearcoat.roughness_texture,
            &self.clearcoat.normal_texture,
            &self.sheen.color_texture,
            &self.sheen.roughness_texture,
            &self.iridescence.texture,
            &self.iridescence.thickness_texture,
            &self.anisotropy.texture,
        ];
        slots.into_iter().flatten()
    }
}

/// `KHR_materials_specular`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Specular {
    /// From 0, no reflection, to 1.
    pub factor: f32,
    /// In A.
    pub texture: Option<TextureRef>,
    /// Tints the reflection seen head-on.
    pub color: Vec3,
    /// Colour.
    pub color_texture: Option<TextureRef>,
}

impl Default for Specular {
    fn default() -> Self {
        Self { factor: 1.0, texture: None, color: Vec3::ONE, color_texture: None }
    }
}

/// `KHR_materials_transmission`, `_volume` and `_dispersion`, and Kubelka-Munk scattering.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transmission {
    /// The share of the diffuse light that passes through instead.
    pub factor: f32,
    /// In R.
    pub texture: Option<TextureRef>,
    /// True if the mesh encloses a body, which bends light; false for a thin wall.
    pub solid: bool,
    /// A solid's absorption per metre: Beer-Lambert's coefficient, and Kubelka-Munk's K.
    pub absorption: Vec3,
    /// Kubelka-Munk's S per metre. Above 0 a solid is cloudy, like jade or wax.
    pub scattering: Vec3,
    /// 20 over the Abbe number.
    pub dispersion: f32,
}

impl Transmission {
    /// The absorption that leaves `color` of white light after `distance` metres.
    pub fn absorption_for(color: Vec3, distance: f32) -> Vec3 {
        -color.clamp(Vec3::splat(1e-6), Vec3::ONE).map(f32::ln) / distance
    }
}

/// `KHR_materials_clearcoat`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearcoat {
    /// From 0, no coat, to 1.
    pub factor: f32,
    /// In R.
    pub texture: Option<TextureRef>,
    /// The coat's own roughness.
    pub roughness: f32,
    /// In G.
    pub roughness_texture: Option<TextureRef>,
    /// The coat's own tangent-space normals.
    pub normal_texture: Option<TextureRef>,
    /// Scales that texture's slopes.
    pub normal_scale: f32,
}

impl Default for Clearcoat {
    fn default() -> Self {
        Self {
            factor: 0.0,
            texture: None,
            roughness: 0.0,
            roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
        }
    }
}

/// `KHR_materials_sheen`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sheen {
    /// Black for none.
    pub color: Vec3,
    /// Colour.
    pub color_texture: Option<TextureRef>,
    /// Lower keeps the sheen nearer the rim.
    pub roughness: f32,
    /// In A.
    pub roughness_texture: Option<TextureRef>,
}

/// `KHR_materials_iridescence`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Iridescence {
    /// From 0, no film, to 1.
    pub factor: f32,
    /// In R.
    pub texture: Option<TextureRef>,
    /// The film's index of refraction.
    pub ior: f32,
    /// The film's least and greatest thickness, in nanometres. Without a texture it has the greatest.
    pub thickness: [f32; 2],
    /// In G, from the least thickness to the greatest.
    pub thickness_texture: Option<TextureRef>,
}

impl Default for Iridescence {
    fn default() -> Self {
        Self { factor: 0.0, texture: None, ior: 1.3, thickness: [100.0, 400.0], thickness_texture: None }
    }
}

/// `KHR_materials_anisotropy`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Anisotropy {
    /// From 0, round highlights, to 1.
    pub strength: f32,
    /// The stretch's angle from the tangent, counter-clockwise in radians.
    pub rotation: f32,
    /// Direction in RG, strength in B.
    pub texture: Option<TextureRef>,
}
