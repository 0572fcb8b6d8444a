//! Buffers.

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

use super::{Gpu, Making, Tracker};
use crate::error::Result;

/// Enough for every use of an address on every device: scratch space, shader tables and uniforms.
pub(super) const ALIGNMENT: u64 = 256;

/// The allocator gives only coherent memory to map, so nothing is ever flushed.
#[derive(Clone, Copy, PartialEq)]
pub enum Memory {
    Device,
    /// For the host to write. It is the device's own where that can be mapped.
    Upload,
    /// For the host to read, or to write in bulk.
    Host,
}

/// A buffer that serves any purpose.
pub struct Buffer {
    gpu: Arc<Gpu>,
    pub(super) raw: vk::Buffer,
    pub(super) tracker: Tracker,
    allocation: Option<Allocation>,
    address: u64,
    size: u64,
}

impl Buffer {
    pub fn new(gpu: &Arc<Gpu>, name: &str, size: u64, memory: Memory) -> Result<Self> {
        let size = size.max(4).next_multiple_of(4);
        let mut usage = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::SHADER_DEVICE_ADDRESS;
        if gpu.traces_rays() {
            usage |= Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR
                | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
                | Usage::SHADER_BINDING_TABLE_KHR;
        }
        let location = match memory {
            Memory::Device => MemoryLocation::GpuOnly,
            Memory::Upload => MemoryLocation::CpuToGpu,
            Memory::Host => MemoryLocation::GpuToCpu,
        };
        let device = &gpu.device;
        // SAFETY: the memory is allocated to the buffer's own requirements, and bound once.
        unsafe {
            let raw =
                device.create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None).making(name)?;
            let mut buffer =
                Self { gpu: gpu.clone(), raw, tracker: Tracker::default(), allocation: None, address: 0, size };
            let mut requirements = device.get_buffer_memory_requirements(raw);
            requirements.alignment = requirements.alignment.max(ALIGNMENT);
            let allocation = buffer.allocation.insert(gpu.allocate(name, requirements, location, true)?);
            device.bind_buffer_memory(raw, allocation.memory(), allocation.offset()).making(name)?;
            buffer.address = device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(raw));
            gpu.name(raw, name);
            Ok(buffer)
        }
    }

    /// A device buffer for `count` values.
    pub fn array<T>(gpu: &Arc<Gpu>, name: &str, count: usize) -> Result<Self> {
        Self::new(gpu, name, (count.max(1) * size_of::<T>()) as u64, Memory::Device)
    }

    pub fn address(&self) -> u64 {
        self.address
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// The bytes of an upload or host buffer.
    pub(super) fn mapped(&mut self) -> &mut [u8] {
        self.allocation.as_mut().and_then(Allocation::mapped_slice_mut).expect("only host-visible buffers are mapped")
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let (raw, allocation) = (self.raw, self.allocation.take());
        self.gpu.retire(move |gpu| {
            // SAFETY: retired, so no longer in use.
            unsafe { gpu.device.destroy_buffer(raw, None) };
            allocation.into_iter().for_each(|allocation| gpu.free(allocation));
        });
    }
}
