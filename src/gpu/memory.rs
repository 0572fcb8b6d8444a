//! Device memory, and the placing of images and buffers in it.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

use super::Gpu;
use crate::error::Result;

/// The memory that an image or a buffer can be placed in.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub bytes: u64,
    /// A power of two.
    pub alignment: u64,
    /// A bit for each of the device's memory types that will do.
    pub types: u32,
}

impl Needs {
    pub(super) fn new(raw: vk::MemoryRequirements) -> Self {
        Self { bytes: raw.size, alignment: raw.alignment, types: raw.memory_type_bits }
    }

    /// For a place in a shared block, where an image and a buffer must not touch one page.
    pub fn in_whole_pages(self, gpu: &Gpu) -> Self {
        let alignment = self.alignment.max(gpu.adapter.properties.limits.buffer_image_granularity);
        Self { bytes: self.bytes.next_multiple_of(alignment), alignment, ..self }
    }
}

/// One allocation. Whatever is placed in it holds it alive.
pub struct Block {
    gpu: Arc<Gpu>,
    allocation: Allocation,
    types: u32,
}

impl Block {
    /// Device memory for images, or for images and buffers in whole pages.
    pub fn new(gpu: &Arc<Gpu>, name: &str, needs: Needs) -> Result<Arc<Self>> {
        Self::allocate(gpu, name, needs, MemoryLocation::GpuOnly, false)
    }

    pub(super) fn allocate(
        gpu: &Arc<Gpu>,
        name: &str,
        Needs { bytes, alignment, types }: Needs,
        location: MemoryLocation,
        is_for_buffer: bool,
    ) -> Result<Arc<Self>> {
        let requirements = vk::MemoryRequirements { size: bytes, alignment, memory_type_bits: types };
        let allocation = gpu.allocate(name, requirements, location, is_for_buffer)?;
        Ok(Arc::new(Self { gpu: gpu.clone(), allocation, types }))
    }

    /// The memory and the offset to bind something with these needs to.
    pub(super) fn place(&self, offset: u64, needs: Needs) -> (vk::DeviceMemory, u64) {
        let start = self.allocation.offset() + offset;
        let fits = offset + needs.bytes <= self.allocation.size() && start.is_multiple_of(needs.alignment);
        assert!(fits && self.types & !needs.types == 0, "a place must meet its resource's needs");
        // SAFETY: callers only bind to the memory, and hold the block for as long as they do.
        (unsafe { self.allocation.memory() }, start)
    }

    pub(super) fn mapped(&mut self) -> Option<&mut [u8]> {
        self.allocation.mapped_slice_mut()
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let allocation = std::mem::take(&mut self.allocation);
        self.gpu.retire(move |gpu| gpu.free(allocation));
    }
}
