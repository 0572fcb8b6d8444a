//! Images.

use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::{UVec2, UVec3};

use super::{Block, Gpu, Making, Needs, Tracker};
use crate::error::Result;

/// Formats that every device supports. All but the last three may be storage images and colour targets.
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
    /// Its blue and alpha read as 1.
    Rg8,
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
            Self::Rg8 => vk::Format::R8G8_UNORM,
            Self::Depth => vk::Format::D32_SFLOAT,
        }
    }

    /// Whether a shader may read some of its bit patterns as NaN.
    pub fn has_nan(self) -> bool {
        matches!(self, Self::Rgba16Float | Self::Rgba32Float | Self::R32Float)
    }

    pub(super) fn texel_bytes(self) -> u64 {
        match self {
            Self::Rg8 => 2,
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
    block: Option<Arc<Block>>,
    format: Format,
}

impl Image {
    /// An image that passes read and write.
    pub fn new(gpu: &Arc<Gpu>, name: &str, extent: UVec2, format: Format) -> Result<Self> {
        Self::unplaced(gpu, name, extent, format)?.with_own_memory(name)
    }

    /// The same with no memory yet. No command may use it, and clearing it does nothing.
    pub fn unplaced(gpu: &Arc<Gpu>, name: &str, extent: UVec2, format: Format) -> Result<Self> {
        let usage = match format {
            Format::Depth => Usage::DEPTH_STENCIL_ATTACHMENT,
            _ => Usage::STORAGE | Usage::SAMPLED | Usage::COLOR_ATTACHMENT,
        };
        Self::create(gpu, name, extent.extend(1), format, 1, false, usage)
    }

    /// An image that is only sampled, with a full chain of mip levels if asked.
    pub fn texture(gpu: &Arc<Gpu>, name: &str, extent: UVec2, format: Format, mipmapped: bool) -> Result<Self> {
        let levels = if mipmapped { extent.max_element().ilog2() + 1 } else { 1 };
        Self::create(gpu, name, extent.extend(1), format, levels, false, Usage::SAMPLED)?.with_own_memory(name)
    }

    /// A 3D image that is only sampled.
    pub fn volume(gpu: &Arc<Gpu>, name: &str, size: UVec3, format: Format) -> Result<Self> {
        Self::create(gpu, name, size, format, 1, true, Usage::SAMPLED)?.with_own_memory(name)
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
        let info = vk::ImageCreateInfo::default()
            .image_type(if is_volume { vk::ImageType::TYPE_3D } else { vk::ImageType::TYPE_2D })
            .format(format.raw())
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: size.z })
            .mip_levels(levels)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        // SAFETY: the description is complete, and callers keep the size within the device's limits.
        let raw = unsafe { gpu.device.create_image(&info, None) }.making(name)?;
        gpu.name(raw, name);
        let (view, tracker, block) = Default::default();
        Ok(Self { gpu: gpu.clone(), raw, view, tracker, size, levels, is_volume, block, format })
    }

    fn with_own_memory(self, name: &str) -> Result<Self> {
        let block = Block::new(&self.gpu, name, self.needs())?;
        self.place(block, 0)
    }

    pub fn needs(&self) -> Needs {
        // SAFETY: the image is alive.
        Needs::new(unsafe { self.gpu.device.get_image_memory_requirements(self.raw) })
    }

    /// Gives an unplaced image its memory.
    pub fn place(mut self, block: Arc<Block>, offset: u64) -> Result<Self> {
        let (memory, offset) = block.place(offset, self.needs());
        assert!(self.block.replace(block).is_none(), "an image is placed once");
        let blue = if self.format == Format::Rg8 { vk::ComponentSwizzle::ONE } else { vk::ComponentSwizzle::IDENTITY };
        let view = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(if self.is_volume { vk::ImageViewType::TYPE_3D } else { vk::ImageViewType::TYPE_2D })
            .format(self.format.raw())
            .components(vk::ComponentMapping::default().b(blue))
            .subresource_range(self.range());
        // SAFETY: the place meets the image's needs, and is bound before the view is made.
        self.view = unsafe {
            self.gpu.device.bind_image_memory(self.raw, memory, offset).making("an image")?;
            self.gpu.device.create_image_view(&view, None).making("an image")?
        };
        Ok(self)
    }

    pub(super) fn is_placed(&self) -> bool {
        self.block.is_some()
    }

    pub fn tracker(&self) -> &Tracker {
        &self.tracker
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
        let (raw, view) = (self.raw, self.view);
        // SAFETY: retired, so no longer in use. Its block is retired after it.
        self.gpu.retire(move |gpu| unsafe {
            gpu.device.destroy_image_view(view, None);
            gpu.device.destroy_image(raw, None);
        });
    }
}
