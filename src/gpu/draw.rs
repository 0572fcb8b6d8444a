//! Running a bound pipeline: dispatches, ray launches and draws.

use std::ops::Range;

use ash::vk;
use glam::UVec2;

use super::{Access, Bound, Buffer, Commands, Image, work};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cull {
    Nothing,
    Clockwise,
    CounterClockwise,
}

pub struct Attachments<'a> {
    pub color: &'a Image,
    pub depth: Option<&'a Image>,
    /// The part that is drawn, from the top left corner.
    pub extent: UVec2,
    /// Whether they start at zero, instead of as they are.
    pub clear: bool,
}

pub struct Draw<'a> {
    /// 32-bit indices, which the vertex shader receives as they are.
    pub index_buffer: &'a Buffer,
    pub indices: Range<u32>,
    pub instances: Range<u32>,
    pub cull: Cull,
    /// The lowest and highest corners of the pixels that it may touch.
    pub scissor: Option<[UVec2; 2]>,
}

impl Draw<'_> {
    pub fn triangles(&self) -> u64 {
        self.indices.len() as u64 / 3 * self.instances.len() as u64
    }
}

fn rectangle(min: UVec2, max: UVec2) -> vk::Rect2D {
    let size = max.saturating_sub(min);
    vk::Rect2D {
        offset: vk::Offset2D { x: min.x as i32, y: min.y as i32 },
        extent: vk::Extent2D { width: size.x, height: size.y },
    }
}

impl Commands {
    /// Runs a compute or ray-tracing pipeline at least once for each element of `extent`, each of which costs `cost`.
    pub fn dispatch(&mut self, bound: &Bound, extent: UVec2, cost: u64) -> Result<()> {
        if let Some([generate, miss, hit]) = bound.pipeline.shader_regions() {
            // A launch cannot start at a later row, but a device with these is fast enough for the largest picture.
            let commands = self.prepare(bound, extent.as_u64vec2().element_product() * cost)?;
            let (pipelines, callable) = (&self.gpu.ray_tracing().pipelines, Default::default());
            // SAFETY: `prepare` has bound this pipeline and all that it uses.
            unsafe { pipelines.cmd_trace_rays(commands, &generate, &miss, &hit, &callable, extent.x, extent.y, 1) };
            return Ok(());
        }
        let [width, height, _] = bound.pipeline.interface.workgroup;
        let groups = UVec2::new(extent.x.div_ceil(width), extent.y.div_ceil(height));
        let row_cost = (u64::from(extent.x) * u64::from(height) * cost).max(1);
        // A plain pass stays whole, since it may ask how many workgroups there are.
        let band = if cost > work::THREAD { self.gpu.most_in_a_submission(row_cost) as u32 } else { groups.y }.max(1);
        for first in (0..groups.y.max(1)).step_by(band as usize) {
            let rows = band.min(groups.y - first);
            let commands = self.prepare(bound, u64::from(rows) * row_cost)?;
            // SAFETY: `prepare` has bound this pipeline, which allows a base, and all that it uses.
            unsafe { self.gpu.device.cmd_dispatch_base(commands, 0, first, 0, groups.x, rows, 1) };
        }
        Ok(())
    }

    /// The same, with the size that lies at `offset`: in threads for a ray-tracing pipeline, and else in workgroups.
    /// The buffer's use as [`Access::DISPATCH_SIZE`] must have been declared.
    pub fn dispatch_indirect(&mut self, bound: &Bound, sizes: &Buffer, offset: u64, most_work: u64) -> Result<()> {
        let commands = self.prepare(bound, most_work)?;
        // SAFETY: `prepare` has bound this pipeline and all that it uses, and the size is within the device's limits.
        unsafe {
            match bound.pipeline.shader_regions() {
                Some([generate, miss, hit]) => {
                    let trace = self.gpu.ray_tracing().pipelines.fp().cmd_trace_rays_indirect_khr;
                    trace(commands, &generate, &miss, &hit, &Default::default(), sizes.address() + offset);
                }
                None => self.gpu.device.cmd_dispatch_indirect(commands, sizes.raw, offset),
            }
        }
        Ok(())
    }

    /// Draws with a raster pipeline.
    pub fn draw(&mut self, bound: &Bound, target: &Attachments, draws: &[Draw]) -> Result<()> {
        let load = if target.clear { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
        let mut attach = |image: &Image, access: Access| {
            self.use_image(image, access);
            vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(access.layout).load_op(load)
        };
        let color = [attach(target.color, Access::COLOR_TARGET)];
        let depth = target.depth.map(|depth| attach(depth, Access::DEPTH_TARGET));
        let area = rectangle(UVec2::ZERO, target.extent);
        let mut info = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&color);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        draws.iter().for_each(|draw| self.use_buffer(draw.index_buffer, Access::INDICES));
        let triangles: u64 = draws.iter().map(Draw::triangles).sum();
        let (commands, device) = (self.prepare(bound, triangles * work::THREAD)?, &self.gpu.device);
        let viewport =
            vk::Viewport::default().width(target.extent.x as f32).height(target.extent.y as f32).max_depth(1.0);
        // SAFETY: `prepare` has bound a pipeline for these formats, and each draw stays inside the target.
        unsafe {
            device.cmd_begin_rendering(commands, &info);
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_front_face(commands, vk::FrontFace::COUNTER_CLOCKWISE);
            let mut state = None;
            for draw in draws {
                if state.replace((draw.cull, draw.scissor)) != Some((draw.cull, draw.scissor)) {
                    let [min, max] =
                        draw.scissor.unwrap_or([UVec2::ZERO, target.extent]).map(|corner| corner.min(target.extent));
                    device.cmd_set_scissor(commands, 0, &[rectangle(min, max)]);
                    let cull = match draw.cull {
                        Cull::Nothing => vk::CullModeFlags::NONE,
                        Cull::Clockwise => vk::CullModeFlags::BACK,
                        Cull::CounterClockwise => vk::CullModeFlags::FRONT,
                    };
                    device.cmd_set_cull_mode(commands, cull);
                }
                device.cmd_bind_index_buffer(commands, draw.index_buffer.raw, 0, vk::IndexType::UINT32);
                let (indices, instances) = (&draw.indices, &draw.instances);
                device.cmd_draw_indexed(
                    commands,
                    indices.len() as u32,
                    instances.len() as u32,
                    indices.start,
                    0,
                    instances.start,
                );
            }
            device.cmd_end_rendering(commands);
        }
        Ok(())
    }
}
