//! Images that materials use.

use glam::{Affine2, Affine3A, UVec2, UVec3};

use super::Handle;

/// An 8-bit RGBA image. The renderer makes its mip levels.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// Names it in warnings.
    pub name: String,
    /// Width and height.
    pub size: UVec2,
    /// Row by row from the top.
    pub pixels: Vec<[u8; 4]>,
    /// True for colours, which are sRGB-encoded; false for data such as normals and roughness.
    pub srgb: bool,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// The texture again, flipped each time.
    Mirror,
    /// The edge's texels.
    Clamp,
}

/// How a texture is magnified.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Smoothly.
    #[default]
    Linear,
    /// As squares.
    Nearest,
}

/// One use of a texture by a material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureRef {
    /// The image.
    pub texture: Handle<Texture>,
    /// Which of the mesh's two UV sets addresses it: 0 or 1.
    pub uv_set: u8,
    /// Applied to the UVs first.
    pub transform: Affine2,
    /// Along U and V.
    pub wrap: [Wrap; 2],
    /// How it is magnified.
    pub filter: Filter,
}

impl From<Handle<Texture>> for TextureRef {
    fn from(texture: Handle<Texture>) -> Self {
        Self { texture, uv_set: 0, transform: Affine2::IDENTITY, wrap: [Wrap::Repeat; 2], filter: Filter::Linear }
    }
}

/// A 3D texture fixed in the world, which colours the surfaces that pass through it.
#[derive(Clone, Debug, PartialEq)]
pub struct AlbedoVolume {
    /// Width, height and depth.
    pub size: UVec3,
    /// sRGB-encoded, with X running fastest and Z slowest.
    pub texels: Vec<[u8; 4]>,
    /// From the world to the texture's unit cube, beyond which the edge's texels continue.
    pub world_to_volume: Affine3A,
}
