//! Buffers.

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::MemoryLocation;

use super::{Block, Gpu, Making, Needs, Tracker};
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
    block: Option<Arc<Block>>,
    address: u64,
    size: u64,
}

impl Buffer {
    pub fn new(gpu: &Arc<Gpu>, name: &str, size: u64, memory: Memory) -> Result<Self> {
        let location = match memory {
            Memory::Device => MemoryLocation::GpuOnly,
            Memory::Upload => MemoryLocation::CpuToGpu,
            Memory::Host => MemoryLocation::GpuToCpu,
        };
        let buffer = Self::unplaced(gpu, name, size)?;
        let block = Block::allocate(gpu, name, buffer.needs(), location, true)?;
        buffer.place(block, 0)
    }

    /// One with no memory yet, which no command may use.
    pub fn unplaced(gpu: &Arc<Gpu>, name: &str, size: u64) -> Result<Self> {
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
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the description is complete.
        let raw = unsafe { gpu.device.create_buffer(&info, None) }.making(name)?;
        gpu.name(raw, name);
        Ok(Self { gpu: gpu.clone(), raw, tracker: Tracker::default(), block: None, address: 0, size })
    }

    pub fn needs(&self) -> Needs {
        // SAFETY: the buffer is alive.
        let needs = Needs::new(unsafe { self.gpu.device.get_buffer_memory_requirements(self.raw) });
        Needs { alignment: needs.alignment.max(ALIGNMENT), ..needs }
    }

    /// Gives an unplaced buffer its memory.
    pub fn place(mut self, block: Arc<Block>, offset: u64) -> Result<Self> {
        let (memory, offset) = block.place(offset, self.needs());
        assert!(self.block.replace(block).is_none(), "a buffer is placed once");
        let (device, info) = (&self.gpu.device, vk::BufferDeviceAddressInfo::default().buffer(self.raw));
        // SAFETY: the place meets the buffer's needs, and is bound before its address is asked for.
        self.address = unsafe {
            device.bind_buffer_memory(self.raw, memory, offset).making("a buffer")?;
            device.get_buffer_device_address(&info)
        };
        Ok(self)
    }

    pub(super) fn is_placed(&self) -> bool {
        self.block.is_some()
    }

    pub fn tracker(&self) -> &Tracker {
        &self.tracker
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
        let block = self.block.as_mut().and_then(Arc::get_mut);
        block.and_then(Block::mapped).expect("only host-visible buffers are mapped")
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let raw = self.raw;
        // SAFETY: retired, so no longer in use. Its block is retired after it.
        self.gpu.retire(move |gpu| unsafe { gpu.device.destroy_buffer(raw, None) });
    }
}
