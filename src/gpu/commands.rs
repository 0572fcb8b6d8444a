//! Recording and submitting, with frames in flight.

use std::ffi::CString;
use std::sync::Arc;

use ash::vk;

use super::descriptors::DescriptorPools;
use super::sync::Barriers;
use super::transfer::Staging;
use super::{Access, Buffer, Gpu, Image, Making, Tracker};
use crate::error::Result;

pub const FRAMES_IN_FLIGHT: usize = 2;
const MOST_TIMESTAMPS: u32 = 1024;

/// What one frame in flight owns.
pub(super) struct Slot {
    pool: vk::CommandPool,
    pub buffer: vk::CommandBuffer,
    /// Takes over when a frame is submitted in two parts.
    spare: vk::CommandBuffer,
    queries: vk::QueryPool,
    timestamps: u32,
    submission: u64,
    pub descriptors: DescriptorPools,
    pub staging: Staging,
}

/// A command buffer that is always recording, so that a frame which fails half-way loses no upload.
pub struct Commands {
    pub(super) gpu: Arc<Gpu>,
    /// The one being recorded comes first.
    pub(super) slots: Vec<Slot>,
    pub(super) barriers: Barriers,
    /// Stands for every acceleration structure and scratch buffer.
    pub(super) structures: Tracker,
    /// The newest submission known to have finished.
    pub(super) finished: u64,
    /// The frame's last timestamp, unless work has been recorded since.
    current_timestamp: Option<usize>,
}

impl Commands {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        const WHAT: &str = "the command buffers";
        let (slots, barriers, structures) = Default::default();
        let mut commands = Self { gpu: gpu.clone(), slots, barriers, structures, finished: 0, current_timestamp: None };
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.adapter.queue_family);
        let queries =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(MOST_TIMESTAMPS);
        for index in 0..FRAMES_IN_FLIGHT {
            commands.slots.push(Slot {
                pool: vk::CommandPool::null(),
                buffer: vk::CommandBuffer::null(),
                spare: vk::CommandBuffer::null(),
                queries: vk::QueryPool::null(),
                timestamps: 0,
                submission: 0,
                descriptors: DescriptorPools::new(gpu),
                staging: Staging::new(gpu)?,
            });
            let slot = &mut commands.slots[index];
            // SAFETY: the descriptions are complete, and the pool is the slot's alone.
            unsafe {
                slot.pool = gpu.device.create_command_pool(&pool, None).making(WHAT)?;
                let pair = vk::CommandBufferAllocateInfo::default().command_pool(slot.pool).command_buffer_count(2);
                let pair = gpu.device.allocate_command_buffers(&pair).making(WHAT)?;
                (slot.buffer, slot.spare) = (pair[0], pair[1]);
                slot.queries = gpu.device.create_query_pool(&queries, None).making(WHAT)?;
            }
        }
        commands.begin_frame()?;
        Ok(commands)
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }

    pub fn use_buffer(&mut self, buffer: &Buffer, access: Access) {
        self.barriers.add(&buffer.tracker, access, None);
    }

    pub fn use_image(&mut self, image: &Image, access: Access) {
        self.barriers.add(&image.tracker, access, Some((image.raw, image.range())));
    }

    /// Declares a use of the memory that a tracker stands for.
    pub fn use_memory(&mut self, tracker: &Tracker, access: Access) {
        self.barriers.add(tracker, access, None);
    }

    /// Records the barriers for the uses declared so far, and returns the buffer for the command that needs them.
    pub(super) fn flush_barriers(&mut self) -> vk::CommandBuffer {
        self.current_timestamp = None;
        self.barriers.flush(&self.gpu.device, self.slots[0].buffer);
        self.slots[0].buffer
    }

    /// Returns its index in the frame's timestamps, unless the device has no timer or the frame has too many.
    /// Marks with no work between them share one.
    pub fn write_timestamp(&mut self) -> Option<usize> {
        let slot = &mut self.slots[0];
        if self.current_timestamp.is_none() && self.gpu.adapter.timestamp_bits > 0 && slot.timestamps < MOST_TIMESTAMPS
        {
            let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: the query was reset when the frame began, and is written once.
            unsafe { self.gpu.device.cmd_write_timestamp2(slot.buffer, stage, slot.queries, slot.timestamps) };
            self.current_timestamp = Some(slot.timestamps as usize);
            slot.timestamps += 1;
        }
        self.current_timestamp
    }

    /// Opens a region that graphics debuggers show.
    pub fn begin_label(&mut self, name: &str) {
        if let Some(debug_utils) = &self.gpu.debug_utils {
            let name = CString::new(name).unwrap_or_default();
            let label = vk::DebugUtilsLabelEXT::default().label_name(&name);
            // SAFETY: the buffer is recording.
            unsafe { debug_utils.cmd_begin_debug_utils_label(self.slots[0].buffer, &label) };
        }
    }

    pub fn end_label(&mut self) {
        if let Some(debug_utils) = &self.gpu.debug_utils {
            // SAFETY: the buffer is recording, and the graph pairs this with `begin_label`.
            unsafe { debug_utils.cmd_end_debug_utils_label(self.slots[0].buffer) };
        }
    }

    /// Submits what has been recorded, waits for it, and carries on with the same frame.
    pub fn finish(&mut self) -> Result<()> {
        self.submit(None)?;
        self.recycle()
    }

    /// Submits the frame. [`Self::next_frame`] must follow.
    pub fn submit_frame(&mut self) -> Result<()> {
        self.submit(None)
    }

    /// Starts the second and last part of a frame whose first has been submitted.
    pub(super) fn begin_second_part(&mut self) -> Result<()> {
        let slot = &mut self.slots[0];
        std::mem::swap(&mut slot.buffer, &mut slot.spare);
        self.begin_buffer()
    }

    /// Waits for the oldest frame in flight and starts a new one in its place.
    /// Returns that frame's timestamps, in nanoseconds after its first.
    pub fn next_frame(&mut self) -> Result<Vec<u64>> {
        self.slots.rotate_left(1);
        let timestamps = self.timestamps_of(&self.slots[0])?;
        self.begin_frame()?;
        Ok(timestamps)
    }

    /// Waits for the frame that was submitted last, and gives its timestamps likewise.
    pub fn last_timestamps(&self) -> Result<Vec<u64>> {
        self.timestamps_of(&self.slots[FRAMES_IN_FLIGHT - 1])
    }

    fn timestamps_of(&self, slot: &Slot) -> Result<Vec<u64>> {
        self.gpu.wait_for(slot.submission)?;
        let mut ticks = vec![0u64; slot.timestamps as usize];
        if !ticks.is_empty() {
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            // SAFETY: that many queries were written, and their frame has finished.
            unsafe { self.gpu.device.get_query_pool_results(slot.queries, 0, &mut ticks, flags) }
                .making("the pass timings")?;
        }
        let valid = u64::MAX.unbounded_shr(64 - self.gpu.adapter.timestamp_bits);
        let period = f64::from(self.gpu.adapter.properties.limits.timestamp_period);
        Ok(ticks.iter().map(|tick| ((tick.wrapping_sub(ticks[0]) & valid) as f64 * period) as u64).collect())
    }

    pub(super) fn submit(&mut self, semaphores: Option<[vk::Semaphore; 2]>) -> Result<()> {
        let buffer = self.flush_barriers();
        // SAFETY: the buffer is recording.
        unsafe { self.gpu.device.end_command_buffer(buffer) }.making("a frame")?;
        self.slots[0].submission = self.gpu.submit(buffer, semaphores)?;
        Ok(())
    }

    fn begin_frame(&mut self) -> Result<()> {
        self.recycle()?;
        let slot = &mut self.slots[0];
        slot.timestamps = 0;
        // SAFETY: the buffer is recording, and the queries' last results have been read.
        unsafe { self.gpu.device.cmd_reset_query_pool(slot.buffer, slot.queries, 0, MOST_TIMESTAMPS) };
        Ok(())
    }

    /// Waits for the current slot's last submission, and starts recording into it again.
    fn recycle(&mut self) -> Result<()> {
        let slot = &mut self.slots[0];
        self.gpu.wait_for(slot.submission)?;
        self.finished = self.finished.max(slot.submission);
        slot.descriptors.reset()?;
        slot.staging.reset();
        // SAFETY: the pool's buffers have finished.
        unsafe { self.gpu.device.reset_command_pool(slot.pool, vk::CommandPoolResetFlags::empty()) }
            .making("a frame")?;
        self.begin_buffer()
    }

    fn begin_buffer(&mut self) -> Result<()> {
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer has not been used since its pool was reset.
        unsafe { self.gpu.device.begin_command_buffer(self.slots[0].buffer, &begin) }.making("a frame")
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        for &Slot { pool, queries, .. } in &self.slots {
            // SAFETY: retired, so no longer in use.
            self.gpu.retire(move |gpu| unsafe {
                gpu.device.destroy_command_pool(pool, None);
                gpu.device.destroy_query_pool(queries, None);
            });
        }
    }
}
