//! Compute, raster and ray-tracing pipelines, laid out by reflection.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk::{self, ShaderStageFlags as Stage};

use super::buffer::ALIGNMENT;
use super::device::lock;
use super::reflect::Interface;
use super::{Buffer, Format, Gpu, Making, Memory};
use crate::error::{Error, Result};

/// What every device offers.
pub(super) const PUSH_CONSTANT_BYTES: u32 = 128;
/// The largest alignment that Vulkan allows a shader table to need.
const TABLE_STRIDE: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    Replace,
    /// Premultiplied alpha, which also adds when alpha is 0.
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PipelineKind {
    Compute,
    RayTracing,
    /// Depth is reversed: nearer is greater.
    Raster {
        color: Format,
        has_depth: bool,
        blend: Blend,
    },
}

impl PipelineKind {
    /// The kinds of module that it is made of.
    pub fn modules(self) -> &'static [&'static str] {
        match self {
            Self::Compute => &["comp"],
            Self::RayTracing => &["rays"],
            Self::Raster { .. } => &["vert", "frag"],
        }
    }

    /// Each stage, its module and its entry point. `trace/pipeline.hlsli` defines the ray-tracing ones.
    fn stages(self) -> &'static [(Stage, usize, &'static CStr)] {
        match self {
            Self::Compute => &[(Stage::COMPUTE, 0, c"main")],
            Self::Raster { .. } => &[(Stage::VERTEX, 0, c"main"), (Stage::FRAGMENT, 1, c"main")],
            Self::RayTracing => &[
                (Stage::RAYGEN_KHR, 0, c"main"),
                (Stage::MISS_KHR, 0, c"closest_miss"),
                (Stage::MISS_KHR, 0, c"shadow_miss"),
                (Stage::CLOSEST_HIT_KHR, 0, c"closest_hit"),
                (Stage::ANY_HIT_KHR, 0, c"closest_any_hit"),
                (Stage::ANY_HIT_KHR, 0, c"shadow_any_hit"),
            ],
        }
    }

    pub(super) fn bind_point(self) -> vk::PipelineBindPoint {
        match self {
            Self::Compute => vk::PipelineBindPoint::COMPUTE,
            Self::RayTracing => vk::PipelineBindPoint::RAY_TRACING_KHR,
            Self::Raster { .. } => vk::PipelineBindPoint::GRAPHICS,
        }
    }
}

pub struct Pipeline {
    gpu: Arc<Gpu>,
    pub(super) raw: vk::Pipeline,
    pub(super) layout: vk::PipelineLayout,
    pub(super) set_layout: vk::DescriptorSetLayout,
    modules: Vec<vk::ShaderModule>,
    shader_table: Option<(Buffer, u64)>,
    pub kind: PipelineKind,
    pub interface: Interface,
}

impl Pipeline {
    /// `modules` follow [`PipelineKind::modules`]. `specialization` is the value of specialization constant 0.
    pub fn new(
        gpu: &Arc<Gpu>,
        name: &str,
        kind: PipelineKind,
        modules: &[Vec<u32>],
        specialization: u32,
    ) -> Result<Self> {
        let mut interface = Interface::default();
        for module in modules {
            interface.add_module(module).map_err(|cause| Error::Shader { shader: name.into(), cause })?;
        }
        let (raw, layout, set_layout, shader_table) = Default::default();
        let mut pipeline =
            Self { gpu: gpu.clone(), raw, layout, set_layout, modules: Vec::new(), shader_table, kind, interface };
        pipeline.create_layout().making(name)?;
        for code in modules {
            // SAFETY: the code is the project's own, which its compiler validated.
            let module =
                unsafe { gpu.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None) };
            pipeline.modules.push(module.making(name)?);
        }

        let entries = [vk::SpecializationMapEntry { constant_id: 0, offset: 0, size: 4 }];
        let values = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::bytes_of(&specialization));
        let stage = |&(stage, module, entry): &(Stage, usize, &'static CStr)| {
            let info = vk::PipelineShaderStageCreateInfo::default().stage(stage).name(entry);
            info.module(pipeline.modules[module]).specialization_info(&values)
        };
        let stages: Vec<_> = kind.stages().iter().map(stage).collect();
        pipeline.raw = match kind {
            PipelineKind::Compute => {
                let info = vk::ComputePipelineCreateInfo::default()
                    .flags(vk::PipelineCreateFlags::DISPATCH_BASE)
                    .stage(stages[0])
                    .layout(pipeline.layout);
                // SAFETY: the layout was made from this module's own interface.
                unsafe { gpu.device.create_compute_pipelines(gpu.pipeline_cache, &[info], None) }
            }
            PipelineKind::Raster { color, has_depth, blend } => {
                pipeline.create_raster(&stages, color, has_depth, blend)
            }
            PipelineKind::RayTracing => pipeline.create_ray_tracing(&stages),
        }
        .map_err(|(_, result)| result)
        .making(name)?[0];
        if kind == PipelineKind::RayTracing {
            pipeline.create_shader_table(name)?;
        }
        gpu.name(pipeline.raw, name);
        lock(&gpu.made).pipelines += 1;
        Ok(pipeline)
    }

    fn create_layout(&mut self) -> Result<(), vk::Result> {
        let describe = |binding: &super::Binding| {
            let layout = vk::DescriptorSetLayoutBinding::default().binding(binding.index).descriptor_count(1);
            layout.descriptor_type(binding.kind.descriptor_type()).stage_flags(Stage::ALL)
        };
        let bindings: Vec<_> = self.interface.bindings.iter().map(describe).collect();
        let constants = [vk::PushConstantRange::default().stage_flags(Stage::ALL).size(PUSH_CONSTANT_BYTES)];
        // SAFETY: the descriptions are complete.
        unsafe {
            // No binding is updated after it is bound, but this lifts some devices' limit of 16 storage images.
            let generous_limits = vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
            let info = vk::DescriptorSetLayoutCreateInfo::default().flags(generous_limits).bindings(&bindings);
            self.set_layout = self.gpu.device.create_descriptor_set_layout(&info, None)?;
            let sets = [self.set_layout, self.gpu.bindless.layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
            self.layout = self.gpu.device.create_pipeline_layout(&info, None)?;
        }
        Ok(())
    }

    fn create_raster(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        color: Format,
        has_depth: bool,
        blend: Blend,
    ) -> Created {
        use vk::DynamicState as Dynamic;
        let vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(has_depth)
            .depth_write_enable(has_depth)
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let target = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(blend == Blend::Over)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)];
        let blending = vk::PipelineColorBlendStateCreateInfo::default().attachments(&target);
        let dynamic = [Dynamic::VIEWPORT, Dynamic::SCISSOR, Dynamic::CULL_MODE, Dynamic::FRONT_FACE];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let colors = [color.raw()];
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colors)
            .depth_attachment_format(if has_depth { Format::Depth.raw() } else { vk::Format::UNDEFINED });
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blending)
            .dynamic_state(&dynamic)
            .layout(self.layout)
            .push_next(&mut formats);
        // SAFETY: the layout was made from these modules' own interface.
        unsafe { self.gpu.device.create_graphics_pipelines(self.gpu.pipeline_cache, &[info], None) }
    }

    fn create_ray_tracing(&self, stages: &[vk::PipelineShaderStageCreateInfo]) -> Created {
        const NONE: u32 = vk::SHADER_UNUSED_KHR;
        let group = |(general, closest_hit, any_hit)| {
            vk::RayTracingShaderGroupCreateInfoKHR::default()
                .ty(match general {
                    NONE => vk::RayTracingShaderGroupTypeKHR::TRIANGLES_HIT_GROUP,
                    _ => vk::RayTracingShaderGroupTypeKHR::GENERAL,
                })
                .general_shader(general)
                .closest_hit_shader(closest_hit)
                .any_hit_shader(any_hit)
                .intersection_shader(NONE)
        };
        let groups: [_; GROUPS] =
            [(0, NONE, NONE), (1, NONE, NONE), (2, NONE, NONE), (NONE, 3, 4), (NONE, NONE, 5)].map(group);
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(stages)
            .groups(&groups)
            .max_pipeline_ray_recursion_depth(1)
            .layout(self.layout);
        let (pipelines, now) = (&self.gpu.ray_tracing().pipelines, vk::DeferredOperationKHR::null());
        // SAFETY: the layout was made from this module's own interface, and the groups index its stages.
        unsafe { pipelines.create_ray_tracing_pipelines(now, self.gpu.pipeline_cache, &[info], None) }
    }

    fn create_shader_table(&mut self, name: &str) -> Result<()> {
        let ray_tracing = self.gpu.ray_tracing();
        let size = ray_tracing.group_handle_size;
        // SAFETY: the pipeline has that many groups.
        let handles = unsafe {
            ray_tracing.pipelines.get_ray_tracing_shader_group_handles(self.raw, 0, GROUPS as u32, GROUPS * size)
        };
        let mut table = Buffer::new(&self.gpu, name, ALIGNMENT + GROUPS as u64 * TABLE_STRIDE, Memory::Upload)?;
        let start = table.address().next_multiple_of(ALIGNMENT);
        let padding = (start - table.address()) as usize;
        for (record, handle) in
            table.mapped()[padding..].chunks_mut(TABLE_STRIDE as usize).zip(handles.making(name)?.chunks(size))
        {
            record[..size].copy_from_slice(handle);
        }
        self.shader_table = Some((table, start));
        Ok(())
    }

    /// The ray generation, miss and hit regions of a ray-tracing pipeline's table.
    pub(super) fn shader_regions(&self) -> Option<[vk::StridedDeviceAddressRegionKHR; 3]> {
        let (_, start) = self.shader_table.as_ref()?;
        Some([(0, 1), (1, 2), (3, 2)].map(|(first, count)| vk::StridedDeviceAddressRegionKHR {
            device_address: start + first * TABLE_STRIDE,
            stride: TABLE_STRIDE,
            size: count * TABLE_STRIDE,
        }))
    }
}

/// Ray generation, then a miss and a hit group for closest-hit rays and for shadow rays.
const GROUPS: usize = 5;

type Created = Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

impl Drop for Pipeline {
    fn drop(&mut self) {
        let (raw, layout, set_layout, modules) =
            (self.raw, self.layout, self.set_layout, std::mem::take(&mut self.modules));
        // SAFETY: retired, so no longer in use.
        self.gpu.retire(move |gpu| unsafe {
            gpu.device.destroy_pipeline(raw, None);
            gpu.device.destroy_pipeline_layout(layout, None);
            gpu.device.destroy_descriptor_set_layout(set_layout, None);
            modules.into_iter().for_each(|module| gpu.device.destroy_shader_module(module, None));
        });
    }
}
