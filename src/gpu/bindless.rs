//! Descriptor set 1: every texture and sampler, which shaders reach by index.

use std::sync::{Arc, Mutex};

use ash::vk;

use super::device::lock;
use super::shared::{MAX_TEXTURES, MAX_VOLUMES, SAMPLER_COUNT};
use super::{Access, Commands, Gpu, Image, Making};
use crate::error::{Error, Result};

/// Of the 2D textures, at binding 0, and the 3D ones, at binding 1.
const CAPACITIES: [u32; 2] = [MAX_TEXTURES, MAX_VOLUMES];
const WRAPS: [vk::SamplerAddressMode; 3] =
    [vk::SamplerAddressMode::CLAMP_TO_EDGE, vk::SamplerAddressMode::REPEAT, vk::SamplerAddressMode::MIRRORED_REPEAT];

/// A sampler's place in the set. A wrap is 0 to clamp, 1 to repeat or 2 to mirror.
pub fn sampler_index(wrap_u: u32, wrap_v: u32, nearest: bool) -> u32 {
    wrap_u + 3 * wrap_v + 9 * u32::from(nearest)
}

#[derive(Default)]
pub(super) struct Bindless {
    pub layout: vk::DescriptorSetLayout,
    pub set: vk::DescriptorSet,
    pub samplers: Vec<vk::Sampler>,
    pool: vk::DescriptorPool,
    vacant: Mutex<[Vec<u32>; 2]>,
}

impl Bindless {
    pub fn create(&mut self, device: &ash::Device) -> Result<()> {
        const WHAT: &str = "the texture table";
        self.vacant = Mutex::new(CAPACITIES.map(|capacity| (0..capacity).rev().collect()));
        for index in 0..SAMPLER_COUNT as usize {
            let info = vk::SamplerCreateInfo::default()
                .address_mode_u(WRAPS[index % 3])
                .address_mode_v(WRAPS[index / 3 % 3])
                .address_mode_w(WRAPS[0])
                .mag_filter(if index < 9 { vk::Filter::LINEAR } else { vk::Filter::NEAREST })
                .min_filter(vk::Filter::LINEAR)
                // Shaders dither between levels, which halves the texels read.
                .mipmap_mode(vk::SamplerMipmapMode::NEAREST)
                .max_lod(vk::LOD_CLAMP_NONE);
            // SAFETY: the description is complete.
            self.samplers.push(unsafe { device.create_sampler(&info, None) }.making(WHAT)?);
        }

        let (image, sampler) = (vk::DescriptorType::SAMPLED_IMAGE, vk::DescriptorType::SAMPLER);
        let binding = |index, ty| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(index)
                .descriptor_type(ty)
                .stage_flags(vk::ShaderStageFlags::ALL)
        };
        let bindings = [
            binding(0, image).descriptor_count(CAPACITIES[0]),
            binding(1, image).descriptor_count(CAPACITIES[1]),
            binding(2, sampler).immutable_samplers(&self.samplers),
        ];
        let changing = vk::DescriptorBindingFlags::PARTIALLY_BOUND
            | vk::DescriptorBindingFlags::UPDATE_AFTER_BIND
            | vk::DescriptorBindingFlags::UPDATE_UNUSED_WHILE_PENDING;
        let flags = [changing, changing, vk::DescriptorBindingFlags::empty()];
        let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let layout = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL)
            .bindings(&bindings)
            .push_next(&mut flags);
        let sizes = [(image, MAX_TEXTURES + MAX_VOLUMES), (sampler, SAMPLER_COUNT)]
            .map(|(ty, descriptor_count)| vk::DescriptorPoolSize { ty, descriptor_count });
        let pool = vk::DescriptorPoolCreateInfo::default()
            .flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND)
            .max_sets(1)
            .pool_sizes(&sizes);
        // SAFETY: the pool is sized for exactly this set.
        unsafe {
            self.layout = device.create_descriptor_set_layout(&layout, None).making(WHAT)?;
            self.pool = device.create_descriptor_pool(&pool, None).making(WHAT)?;
            let layouts = [self.layout];
            let set = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool).set_layouts(&layouts);
            self.set = device.allocate_descriptor_sets(&set).making(WHAT)?[0];
        }
        Ok(())
    }

    /// # Safety
    /// The device is idle.
    pub unsafe fn destroy(&self, device: &ash::Device) {
        // SAFETY: the caller's promise.
        unsafe {
            device.destroy_descriptor_pool(self.pool, None);
            device.destroy_descriptor_set_layout(self.layout, None);
            self.samplers.iter().for_each(|&sampler| device.destroy_sampler(sampler, None));
        }
    }
}

/// An image that shaders sample by its index. It never changes.
pub struct BoundTexture {
    gpu: Arc<Gpu>,
    image: Image,
    index: u32,
}

impl BoundTexture {
    /// Fills `image` with `texels`, makes its mip levels, and gives it an index.
    pub fn new(commands: &mut Commands, image: Image, texels: &[u8]) -> Result<Self> {
        commands.upload_image(&image, texels)?;
        commands.use_image(&image, Access::TEXTURE);
        commands.flush_barriers();

        let gpu = commands.gpu().clone();
        let binding = usize::from(image.is_volume);
        let mut vacant = lock(&gpu.bindless.vacant);
        let index = vacant[binding].pop().ok_or_else(|| Error::InvalidScene {
            object: "the scene".into(),
            cause: format!("it has more than {MAX_TEXTURES} textures or {MAX_VOLUMES} volumes"),
        })?;
        let info = [vk::DescriptorImageInfo::default().image_view(image.view).image_layout(Access::TEXTURE.layout)];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(gpu.bindless.set)
            .dst_binding(binding as u32)
            .dst_array_element(index)
            .descriptor_type(vk::DescriptorType::SAMPLED_IMAGE)
            .image_info(&info);
        // SAFETY: no pending command uses a vacant index, and the lock keeps other threads off the set.
        unsafe { gpu.device.update_descriptor_sets(&[write], &[]) };
        drop(vacant);
        Ok(Self { gpu, image, index })
    }

    pub fn index(&self) -> u32 {
        self.index
    }

    pub fn extent(&self) -> glam::UVec2 {
        self.image.extent()
    }
}

impl Drop for BoundTexture {
    fn drop(&mut self) {
        let (binding, index) = (usize::from(self.image.is_volume), self.index);
        self.gpu.retire(move |gpu| lock(&gpu.bindless.vacant)[binding].push(index));
    }
}
