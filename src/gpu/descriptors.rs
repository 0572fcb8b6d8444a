//! Descriptor set 0: a pass's own resources, bound anew each time it runs.

use std::sync::Arc;

use ash::vk::{self, DescriptorType};

use super::pipeline::PUSH_CONSTANT_BYTES;
use super::{AccelerationStructure, Access, BindingKind, Buffer, Commands, Gpu, Image, Making, Pipeline};
use crate::error::{Error, Result};

const SETS_PER_POOL: u32 = 64;
const DESCRIPTORS_PER_SET: u32 = 32;

#[derive(Clone, Copy)]
pub enum Resource<'a> {
    Buffer(&'a Buffer),
    Image(&'a Image),
    Structure(&'a AccelerationStructure),
}

impl Resource<'_> {
    fn is(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Buffer(one), Self::Buffer(other)) => std::ptr::eq(one, other),
            (Self::Image(one), Self::Image(other)) => std::ptr::eq(one, other),
            _ => false,
        }
    }
}

impl<'a> From<&'a Buffer> for Resource<'a> {
    fn from(buffer: &'a Buffer) -> Self {
        Self::Buffer(buffer)
    }
}

impl<'a> From<&'a Arc<Buffer>> for Resource<'a> {
    fn from(buffer: &'a Arc<Buffer>) -> Self {
        Self::Buffer(buffer)
    }
}

impl<'a> From<&'a Image> for Resource<'a> {
    fn from(image: &'a Image) -> Self {
        Self::Image(image)
    }
}

impl<'a> From<&'a Arc<Image>> for Resource<'a> {
    fn from(image: &'a Arc<Image>) -> Self {
        Self::Image(image)
    }
}

impl<'a> From<&'a AccelerationStructure> for Resource<'a> {
    fn from(structure: &'a AccelerationStructure) -> Self {
        Self::Structure(structure)
    }
}

impl BindingKind {
    pub(super) fn descriptor_type(self) -> DescriptorType {
        match self {
            Self::UniformBuffer => DescriptorType::UNIFORM_BUFFER,
            Self::StorageBuffer => DescriptorType::STORAGE_BUFFER,
            Self::StorageImage(_) => DescriptorType::STORAGE_IMAGE,
            Self::SampledImage => DescriptorType::SAMPLED_IMAGE,
            Self::FilteredImage => DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::AccelerationStructure => DescriptorType::ACCELERATION_STRUCTURE_KHR,
        }
    }
}

/// As many pools as one frame has needed.
pub(super) struct DescriptorPools {
    gpu: Arc<Gpu>,
    pools: Vec<vk::DescriptorPool>,
    sets: u32,
}

impl DescriptorPools {
    pub fn new(gpu: &Arc<Gpu>) -> Self {
        Self { gpu: gpu.clone(), pools: Vec::new(), sets: 0 }
    }

    /// The frame that used the sets has finished.
    pub fn reset(&mut self) -> Result<()> {
        self.sets = 0;
        // SAFETY: no pending command uses the sets.
        let reset =
            |&pool| unsafe { self.gpu.device.reset_descriptor_pool(pool, vk::DescriptorPoolResetFlags::empty()) };
        self.pools.iter().try_for_each(reset).making("a frame")
    }

    fn allocate(&mut self, layout: vk::DescriptorSetLayout) -> Result<vk::DescriptorSet, vk::Result> {
        let index = (self.sets / SETS_PER_POOL) as usize;
        if index == self.pools.len() {
            let mut types = vec![
                DescriptorType::UNIFORM_BUFFER,
                DescriptorType::STORAGE_BUFFER,
                DescriptorType::STORAGE_IMAGE,
                DescriptorType::SAMPLED_IMAGE,
                DescriptorType::COMBINED_IMAGE_SAMPLER,
            ];
            types.extend(self.gpu.traces_rays().then_some(DescriptorType::ACCELERATION_STRUCTURE_KHR));
            let descriptor_count = SETS_PER_POOL * DESCRIPTORS_PER_SET;
            let sizes: Vec<_> = types.into_iter().map(|ty| vk::DescriptorPoolSize { ty, descriptor_count }).collect();
            let info = vk::DescriptorPoolCreateInfo::default()
                .flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND)
                .max_sets(SETS_PER_POOL)
                .pool_sizes(&sizes);
            // SAFETY: the description is complete.
            self.pools.push(unsafe { self.gpu.device.create_descriptor_pool(&info, None) }?);
        }
        self.sets += 1;
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pools[index]).set_layouts(&layouts);
        // SAFETY: the pool is this frame's alone.
        Ok(unsafe { self.gpu.device.allocate_descriptor_sets(&info) }?[0])
    }
}

impl Drop for DescriptorPools {
    fn drop(&mut self) {
        for pool in self.pools.drain(..) {
            // SAFETY: retired, so no longer in use.
            self.gpu.retire(move |gpu| unsafe { gpu.device.destroy_descriptor_pool(pool, None) });
        }
    }
}

/// A pipeline with its resources and constants, ready to run in this frame.
pub struct Bound<'a> {
    pub(super) pipeline: &'a Pipeline,
    set: vk::DescriptorSet,
    constants: &'a [u8],
}

impl Commands {
    /// Gives a pipeline one fitting resource for each of its bindings, and declares their uses.
    pub fn bind<'a>(
        &mut self,
        pipeline: &'a Pipeline,
        resources: &[Resource],
        constants: &'a [u8],
    ) -> Result<Bound<'a>> {
        self.check_ranges(pipeline, resources)?;
        assert!(constants.len() <= PUSH_CONSTANT_BYTES as usize, "push constants must fit every device");
        let set = self.slots[0].descriptors.allocate(pipeline.set_layout).making("a descriptor set")?;
        let bound = pipeline.interface.bindings.iter().zip(resources);
        // One that is bound twice is written if either binding writes it.
        let written = Vec::from_iter(bound.clone().filter(|(binding, _)| binding.is_written));
        for (binding, resource) in bound {
            let access = Access::shader(pipeline.kind, written.iter().any(|(_, other)| other.is(resource)));
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(binding.index)
                .descriptor_type(binding.kind.descriptor_type())
                .descriptor_count(1);
            // SAFETY: the set is new, and the graph has checked that the resource fits the binding.
            let update = |gpu: &Gpu, write| unsafe { gpu.device.update_descriptor_sets(&[write], &[]) };
            match *resource {
                Resource::Buffer(buffer) => {
                    self.use_buffer(buffer, access);
                    let info = [vk::DescriptorBufferInfo::default().buffer(buffer.raw).range(vk::WHOLE_SIZE)];
                    update(&self.gpu, write.buffer_info(&info));
                }
                Resource::Image(image) => {
                    self.use_image(image, access);
                    let sampler = self.gpu.bindless.samplers[0];
                    let info =
                        [vk::DescriptorImageInfo { sampler, image_view: image.view, image_layout: access.layout }];
                    update(&self.gpu, write.image_info(&info));
                }
                Resource::Structure(structure) => {
                    self.barriers.add(&self.structures, Access::TRACE, None);
                    let structures = [structure.raw];
                    let mut info =
                        vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&structures);
                    update(&self.gpu, write.push_next(&mut info));
                }
            }
        }
        Ok(Bound { pipeline, set, constants })
    }

    fn check_ranges(&self, pipeline: &Pipeline, resources: &[Resource]) -> Result<()> {
        let most = u64::from(self.gpu.adapter.properties.limits.max_storage_buffer_range);
        let mut bound = pipeline.interface.bindings.iter().zip(resources);
        match bound.find(|(_, resource)| matches!(resource, Resource::Buffer(buffer) if buffer.size() > most)) {
            None => Ok(()),
            Some((binding, _)) => Err(Error::InvalidScene {
                object: "the scene".into(),
                cause: format!("its `{}` need more than the {} MiB that this GPU can bind", binding.name, most >> 20),
            }),
        }
    }

    /// Records what must come just before a draw or a dispatch of this much work, and returns the buffer for that.
    pub(super) fn prepare(
        &mut self,
        &Bound { pipeline, set, constants }: &Bound,
        work: u64,
    ) -> Result<vk::CommandBuffer> {
        self.make_room(work)?;
        let (commands, device, point) = (self.flush_barriers(), &self.gpu.device, pipeline.kind.bind_point());
        // SAFETY: the sets and the constants follow the pipeline's layout.
        unsafe {
            device.cmd_bind_pipeline(commands, point, pipeline.raw);
            device.cmd_bind_descriptor_sets(commands, point, pipeline.layout, 0, &[set, self.gpu.bindless.set], &[]);
            if !constants.is_empty() {
                device.cmd_push_constants(commands, pipeline.layout, vk::ShaderStageFlags::ALL, 0, constants);
            }
        }
        Ok(commands)
    }
}
