//! Carries a window's events into egui, and egui's triangles and textures out to the renderer.

use std::collections::HashMap;

use alizarin::glam::{UVec2, Vec2};
use alizarin::scene::{Handle, Texture, limits};
use alizarin::{Ui, UiMesh, UiVertex};
use anyhow::Result;
use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive};
use egui::{Pos2, TextureId, ViewportId};
use winit::event::WindowEvent;
use winit::window::Window;

pub struct Interface {
    pub tessellator: Tessellator,
    input: egui_winit::State,
}

/// Turns egui's output into what the renderer draws. It needs no window.
#[derive(Default)]
pub struct Tessellator {
    pub triangles: Ui,
    textures: HashMap<TextureId, Handle<Texture>>,
    /// Those that the last frame still drew with.
    freed: Vec<TextureId>,
}

impl Interface {
    pub fn new(window: &Window) -> Self {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.options_mut(|options| options.max_passes = std::num::NonZero::<usize>::MIN);
        let (scale, largest) = (window.scale_factor() as f32, limits::IMAGE_SIDE as usize / 2);
        let input = egui_winit::State::new(context, ViewportId::ROOT, window, Some(scale), None, Some(largest));
        Self { tessellator: Tessellator::default(), input }
    }

    pub fn take_event(&mut self, window: &Window, event: &WindowEvent) {
        let _ = self.input.on_window_event(window, event);
    }

    /// Runs `contents` once, and keeps its triangles.
    pub fn lay_out<T>(&mut self, window: &Window, mut contents: impl FnMut(&mut egui::Ui) -> Result<T>) -> Result<T> {
        let (context, mut answer) = (self.input.egui_ctx().clone(), None);
        let mut output = context.run_ui(self.input.take_egui_input(window), |ui| answer = Some(contents(ui)));
        self.input.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        self.tessellator.take(&context, output)?;
        answer.expect("egui runs one pass")
    }
}

impl Tessellator {
    /// Replaces the triangles with those of one run of `context`.
    pub fn take(&mut self, context: &egui::Context, mut output: egui::FullOutput) -> Result<()> {
        let freed = std::mem::replace(&mut self.freed, output.textures_delta.free.drain().collect());
        let changed = std::mem::take(&mut output.textures_delta.set);
        for handle in freed.iter().filter_map(|id| self.textures.remove(id)) {
            self.triangles.textures.remove(handle)?;
        }
        for (id, changes) in changed {
            changes.iter().try_for_each(|change| self.change_texture(id, change))?;
        }
        let primitives = context.tessellate(output.shapes, output.pixels_per_point);
        self.triangles.meshes =
            primitives.into_iter().filter_map(|one| self.mesh(one, output.pixels_per_point)).collect();
        Ok(())
    }

    fn change_texture(&mut self, id: TextureId, change: &ImageDelta) -> Result<()> {
        let ImageData::Color(image) = &change.image;
        let (width, pixels) = (image.width(), bytemuck::cast_slice::<_, [u8; 4]>(image.pixels()));
        let store = &mut self.triangles.textures;
        let empty =
            || store.add(Texture { name: "interface".into(), size: UVec2::ZERO, pixels: Vec::new(), srgb: false });
        let handle = *self.textures.entry(id).or_insert_with(empty);
        let texture = store.get_mut(handle)?;
        match change.pos {
            None => (texture.size, texture.pixels) = (UVec2::new(width as u32, image.height() as u32), pixels.to_vec()),
            Some([x, y]) => {
                let rows = texture.pixels.chunks_mut(texture.size.x as usize).skip(y);
                rows.zip(pixels.chunks(width.max(1))).for_each(|(row, patch)| row[x..x + width].copy_from_slice(patch));
            }
        }
        Ok(())
    }

    fn mesh(
        &self,
        ClippedPrimitive { clip_rect, primitive }: ClippedPrimitive,
        pixels_per_point: f32,
    ) -> Option<UiMesh> {
        let Primitive::Mesh(mesh) = primitive else { return None };
        let pair = |point: Pos2| Vec2::new(point.x, point.y);
        let vertices = mesh.vertices.iter().map(|vertex| UiVertex {
            position: pair(vertex.pos) * pixels_per_point,
            uv: pair(vertex.uv),
            color: vertex.color.to_array(),
        });
        Some(UiMesh {
            vertices: vertices.collect(),
            indices: mesh.indices,
            texture: *self.textures.get(&mesh.texture_id)?,
            clip: [clip_rect.min, clip_rect.max].map(|corner| (pair(corner) * pixels_per_point).round().as_uvec2()),
        })
    }
}
