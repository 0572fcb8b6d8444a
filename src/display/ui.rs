//! Flat triangles over the finished picture: menus, a HUD, or any immediate-mode interface's output.

use std::ops::Range;

use glam::{UVec2, Vec2};

use crate::error::{Error, Result};
use crate::gpu::shared::UiConstants;
use crate::gpu::{Attachments, Blend, Buffer, Commands, Cull, Draw, Image, shaders};
use crate::graph::Graph;
use crate::resident::Textures;
use crate::scene::{Handle, Store, Texture};

/// A corner of an interface's triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct UiVertex {
    /// In pixels from the top left corner.
    pub position: Vec2,
    /// In its mesh's texture.
    pub uv: Vec2,
    /// sRGB with premultiplied alpha. It multiplies the texture.
    pub color: [u8; 4],
}

/// Triangles that share a texture and a clipping rectangle.
#[derive(Clone, Debug)]
pub struct UiMesh {
    /// The corners.
    pub vertices: Vec<UiVertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// One of the interface's own textures.
    pub texture: Handle<Texture>,
    /// The lowest and highest corners of the pixels that it may touch.
    pub clip: [UVec2; 2],
}

/// An interface to draw over the picture, after tone mapping. Keep it between frames, so its textures stay on the GPU.
#[derive(Clone, Debug, Default)]
pub struct Ui {
    /// sRGB with premultiplied alpha. Blending is on the encoded values, so leave [`Texture::srgb`] false.
    pub textures: Store<Texture>,
    /// Drawn in order.
    pub meshes: Vec<UiMesh>,
}

pub struct UiPainter {
    textures: Textures,
    vertices: Buffer,
    indices: Buffer,
    /// Each mesh's indices, texture and clipping rectangle.
    batches: Vec<(Range<u32>, u32, [UVec2; 2])>,
}

impl UiPainter {
    pub fn new(commands: &Commands) -> Result<Self> {
        Ok(Self {
            textures: Textures::default(),
            vertices: Buffer::array::<UiVertex>(commands.gpu(), "interface vertices", 1 << 14)?,
            indices: Buffer::array::<u32>(commands.gpu(), "interface indices", 1 << 16)?,
            batches: Vec::new(),
        })
    }

    pub fn upload(&mut self, graph: &mut Graph, ui: &Ui) -> Result<()> {
        self.batches.clear();
        self.textures.update(&mut graph.commands, &ui.textures)?;
        let (mut vertices, mut indices, mut batches) = (Vec::<UiVertex>::new(), Vec::new(), Vec::new());
        for (number, mesh) in ui.meshes.iter().enumerate() {
            let refuse =
                |cause: &str| Error::InvalidScene { object: format!("interface mesh {number}"), cause: cause.into() };
            let texture = self
                .textures
                .get(mesh.texture)
                .ok_or_else(|| refuse("its texture is not one of the interface's"))?
                .index();
            if mesh.indices.iter().any(|&index| index as usize >= mesh.vertices.len()) {
                return Err(refuse("an index is past its last vertex"));
            }
            let first = indices.len() as u32;
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            vertices.extend(&mesh.vertices);
            batches.push((first..indices.len() as u32, texture, mesh.clip));
        }
        graph.commands.upload_growing(&mut self.vertices, "interface vertices", &vertices)?;
        graph.commands.upload_growing(&mut self.indices, "interface indices", &indices)?;
        self.batches = batches;
        Ok(())
    }

    /// Draws what was last uploaded.
    pub fn paint(&self, graph: &mut Graph, picture: &Image) -> Result<()> {
        let draw = |(indices, texture, clip)| Draw {
            index_buffer: &self.indices,
            indices,
            instances: texture..texture + 1,
            cull: Cull::Nothing,
            scissor: Some(clip),
        };
        graph
            .pass("interface", &shaders::UI)
            .features(0)
            .read("vertices", &self.vertices)
            .constants(UiConstants { extent: picture.extent().as_vec2() })
            .draw(
                &Attachments { color: picture, depth: None, extent: picture.extent(), clear: false },
                Blend::Over,
                &self.batches.iter().cloned().map(draw).collect::<Vec<_>>(),
            )
    }
}
