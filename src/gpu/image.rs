//! Images.

use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::{UVec2, UVec3};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

use super::{Gpu, Making, Tracker};
use crate::error::Result;

/// Formats that every device supports. All but the last two may be storage images and colour targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Rgba8,
    Rgba16Float,
    Rgba32Float,
    R32Float,
    R32Uint,
    Rg32Uint,
    Rgba32Uint,
    Rgba8Srgb,
    Depth,
}

impl Format {
    pub(super) fn raw(self) -> vk::Format {
        match self {
            Self::Rgba8 => vk::Format::R8G8B8A8_UNORM,
            Self::Rgba16Float => vk::Format::R16G16B16A16_SFLOAT,
            Self::Rgba32Float => vk::Format::R32G32B32A32_SFLOAT,
            Self::R32Float => vk::Format::R32_SFLOAT,
            Self::R32Uint => vk::Format::R32_UINT,
            Self::Rg32Uint => vk::Format::R32G32_UINT,
            Self::Rgba32Uint => vk::Format::R32G32B32A32_UINT,
            Self::Rgba8Srgb => vk::Format::R8G8B8A8_SRGB,
            Self::Depth => vk::Format::D32_SFLOAT,
        }
    }

    pub(super) fn texel_bytes(self) -> u64 {
        match self {
            Self::Rgba8 | Self::Rgba8Srgb | Self::R32Float | Self::R32Uint | Self::Depth => 4,
            Self::Rgba16Float | Self::Rg32Uint => 8,
            Self::Rgba32Float | Self::Rgba32Uint => 16,
        }
    }
}

pub struct Image {
    gpu: Arc<Gpu>,
    pub(super) raw: vk::Image,
    pub(super) view: vk::ImageView,
    pub(super) tracker: Tracker,
    pub(super) size: UVec3,
    pub(super) levels: u32,
    pub(super) is_volume: bool,
    allocation: Option<Allocation>,
    format: Format,
}

impl Image {
    /// An image that passes read and write.
    pub fn new(gpu: &Arc<Gpu>, name: &str, extent: UVec2, format: Format) -> Result<Self> {
        let usage = match format {
            Format::Depth => Usage::DEPTH_STENCIL_ATTACHMENT,
            _ => Usage::STORAGE | Usage::SAMPLED | Usage::COLOR_ATTACHMENT,
        };
        Self::create(gpu, name, extent.extend(1), format, 1, false, usage)
    }

    /// An image that is only sampled, with a full chain of mip levels if asked.
    pub fn texture(gpu: &Arc<Gpu>, name: &str, extent: UVec2, format: Format, mipmapped: bool) -> Result<Self> {
        let levels = if mipmapped { extent.max_element().ilog2() + 1 } else { 1 };
        Self::create(gpu, name, extent.extend(1), format, levels, false, Usage::SAMPLED)
    }

    /// A 3D image that is only sampled.
    pub fn volume(gpu: &Arc<Gpu>, name: &str, size: UVec3, format: Format) -> Result<Self> {
        Self::create(gpu, name, size, format, 1, true, Usage::SAMPLED)
    }

    fn create(
        gpu: &Arc<Gpu>,
        name: &str,
        size: UVec3,
        format: Format,
        levels: u32,
        is_volume: bool,
        usage: Usage,
    ) -> Result<Self> {
        let (image_type, view_type) = match is_volume {
            true => (vk::ImageType::TYPE_3D, vk::ImageViewType::TYPE_3D),
            false => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D),
        };
        let info = vk::ImageCreateInfo::default()
            .image_type(image_type)
            .format(format.raw())
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: size.z })
            .mip_levels(levels)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let device = &gpu.device;
        // SAFETY: the memory is allocated to the image's own requirements, and bound before the view is made.
        unsafe {
            let raw = device.create_image(&info, None).making(name)?;
            let (view, tracker, allocation) = Default::default();
            let mut image = Self { gpu: gpu.clone(), raw, view, tracker, size, levels, is_volume, allocation, format };
            let requirements = device.get_image_memory_requirements(raw);
            let allocation =
                image.allocation.insert(gpu.allocate(name, requirements, MemoryLocation::GpuOnly, false)?);
            device.bind_image_memory(raw, allocation.memory(), allocation.offset()).making(name)?;
            let view = vk::ImageViewCreateInfo::default()
                .image(raw)
                .view_type(view_type)
                .format(format.raw())
                .subresource_range(image.range());
            image.view = device.create_image_view(&view, None).making(name)?;
            gpu.name(raw, name);
            Ok(image)
        }
    }

    pub fn extent(&self) -> UVec2 {
        self.size.truncate()
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub(super) fn range(&self) -> vk::ImageSubresourceRange {
        let aspect =
            if self.format == Format::Depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(self.levels).layer_count(1)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        let (raw, view, allocation) = (self.raw, self.view, self.allocation.take());
        self.gpu.retire(move |gpu| {
            // SAFETY: retired, so no longer in use.
            unsafe {
                gpu.device.destroy_image_view(view, None);
                gpu.device.destroy_image(raw, None);
            }
            allocation.into_iter().for_each(|allocation| gpu.free(allocation));
        });
    }
}
