//! Recording and submitting, with frames in flight.

use std::ffi::CString;
use std::sync::Arc;

use ash::vk;

use super::breadcrumbs::Breadcrumbs;
use super::descriptors::DescriptorPools;
use super::staging::Staging;
use super::sync::Barriers;
use super::tallies::Tallies;
use super::{Access, Buffer, Gpu, Image, Making, Tracker};
use crate::error::{Error, Result};
use crate::profile::Readings;

pub const FRAMES_IN_FLIGHT: usize = 2;
const MOST_TIMESTAMPS: u32 = 1024;

/// What one frame in flight owns.
pub(super) struct Slot {
    pool: vk::CommandPool,
    /// One for each part that a frame has been submitted in, of which `parts` are in use.
    buffers: Vec<vk::CommandBuffer>,
    parts: usize,
    queries: vk::QueryPool,
    timestamps: u32,
    submission: u64,
    pub descriptors: DescriptorPools,
    pub staging: Staging,
    breadcrumbs: Breadcrumbs,
    pub tallies: Tallies,
}

/// A command buffer that is always recording, so that a frame which fails half-way loses no upload.
pub struct Commands {
    pub(super) gpu: Arc<Gpu>,
    /// The one being recorded comes first.
    pub(super) slots: Vec<Slot>,
    /// The buffer being recorded.
    buffer: vk::CommandBuffer,
    /// What that holds, as [`work`](super::work) counts it.
    pub(super) work: u64,
    pub(super) barriers: Barriers,
    /// Stands for every acceleration structure and scratch buffer.
    pub(super) structures: Tracker,
    /// The newest submission known to have finished.
    pub(super) finished: u64,
    /// The frame's last timestamp, unless work has been recorded since.
    current_timestamp: Option<usize>,
    /// The pass whose breadcrumb goes before the next command, and how many have been left.
    unmarked: Option<&'static str>,
    marks: u32,
    /// Once a submission has failed, no buffer is recording and nothing is known of any image's layout.
    failure: Option<Error>,
}

impl Commands {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        const WHAT: &str = "the command buffers";
        let (slots, buffer, work, barriers, structures, finished, current_timestamp, unmarked, marks, failure) =
            Default::default();
        let mut commands = Self {
            gpu: gpu.clone(),
            slots,
            buffer,
            work,
            barriers,
            structures,
            finished,
            current_timestamp,
            unmarked,
            marks,
            failure,
        };
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.adapter.queue_family);
        let queries =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(MOST_TIMESTAMPS);
        for index in 0..FRAMES_IN_FLIGHT {
            commands.slots.push(Slot {
                pool: vk::CommandPool::null(),
                buffers: Vec::new(),
                parts: 0,
                queries: vk::QueryPool::null(),
                timestamps: 0,
                submission: 0,
                descriptors: DescriptorPools::new(gpu),
                staging: Staging::default(),
                breadcrumbs: Breadcrumbs::new(gpu)?,
                tallies: Tallies::new(gpu)?,
            });
            let slot = &mut commands.slots[index];
            // SAFETY: the descriptions are complete.
            unsafe {
                slot.pool = gpu.device.create_command_pool(&pool, None).making(WHAT)?;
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
        assert!(buffer.is_placed(), "a buffer must have memory to be used");
        self.barriers.add(&buffer.tracker, access, None);
    }

    pub fn use_image(&mut self, image: &Image, access: Access) {
        assert!(image.is_placed(), "an image must have memory to be used");
        self.barriers.add(&image.tracker, access, Some((image.raw, image.range())));
    }

    /// Declares a use of the memory that a tracker stands for.
    pub fn use_memory(&mut self, tracker: &Tracker, access: Access) {
        self.barriers.add(tracker, access, None);
    }

    /// Declares that others have used the memory of a tracker's resource, whose contents are lost.
    pub fn take_over(&mut self, tracker: &Tracker) {
        self.barriers.take_over(tracker);
    }

    /// Records the barriers for the uses declared so far, and returns the buffer for the command that needs them.
    pub(super) fn flush_barriers(&mut self) -> vk::CommandBuffer {
        self.current_timestamp = None;
        self.barriers.flush(&self.gpu.device, self.buffer);
        if let Some(pass) = self.unmarked.take() {
            self.marks = self.marks.wrapping_add(1);
            self.slots[0].breadcrumbs.leave(&self.gpu.device, self.buffer, self.marks, pass);
        }
        self.buffer
    }

    /// Returns its index in the frame's timestamps, unless the device has no timer or the frame has too many.
    /// Marks with no work between them share one.
    pub fn write_timestamp(&mut self) -> Option<usize> {
        let slot = &mut self.slots[0];
        let has_room = self.gpu.adapter.timestamp_bits > 0 && slot.timestamps < MOST_TIMESTAMPS;
        if self.current_timestamp.is_none() && has_room && self.failure.is_none() {
            let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: the query was reset when the frame began, and is written once.
            unsafe { self.gpu.device.cmd_write_timestamp2(self.buffer, stage, slot.queries, slot.timestamps) };
            self.current_timestamp = Some(slot.timestamps as usize);
            slot.timestamps += 1;
        }
        self.current_timestamp
    }

    /// Opens a region that graphics debuggers show, and that a lost device is blamed on.
    pub fn begin_label(&mut self, name: &'static str) {
        self.unmarked = Some(name);
        if let (Some(debug_utils), None) = (&self.gpu.debug_utils, &self.failure) {
            let name = CString::new(name).unwrap_or_default();
            let label = vk::DebugUtilsLabelEXT::default().label_name(&name);
            // SAFETY: the buffer is recording.
            unsafe { debug_utils.cmd_begin_debug_utils_label(self.buffer, &label) };
        }
    }

    pub fn end_label(&mut self) {
        self.unmarked = None;
        if let (Some(debug_utils), None) = (&self.gpu.debug_utils, &self.failure) {
            // SAFETY: the buffer is recording, and the graph pairs this with `begin_label`.
            unsafe { debug_utils.cmd_end_debug_utils_label(self.buffer) };
        }
    }

    /// Fails if a submission has. Nothing may be recorded then.
    pub fn check(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Adds how far the GPU got to the news that it was lost.
    pub fn explain(&mut self, error: Error) -> Error {
        let Error::DeviceLost { .. } = error else { return error };
        let last = self.slots.iter_mut().filter_map(|slot| slot.breadcrumbs.last()).max();
        Error::DeviceLost { last_pass: last.map_or("none", |(_, pass)| pass).into() }
    }

    /// Lets the GPU start on the work that has been recorded, and carries on with the same frame.
    pub fn submit_part(&mut self) -> Result<()> {
        if self.work == 0 {
            return self.check();
        }
        self.submit(None)?;
        self.or_fail(Self::begin_buffer)
    }

    /// Submits what has been recorded, waits for it, and carries on with the same frame.
    pub fn finish(&mut self) -> Result<()> {
        self.submit(None)?;
        self.or_fail(Self::recycle)
    }

    /// Submits the frame. [`Self::next_frame`] must follow.
    pub fn submit_frame(&mut self) -> Result<()> {
        self.submit(None)
    }

    /// Waits for the oldest frame in flight and starts a new one in its place.
    /// Returns what that frame measured.
    pub fn next_frame(&mut self) -> Result<Readings> {
        self.or_fail(|commands| {
            commands.slots.rotate_left(1);
            let readings = commands.readings_of(0)?;
            commands.begin_frame()?;
            Ok(readings)
        })
    }

    /// Waits for the frame that was submitted last, and gives its readings likewise.
    pub fn last_readings(&mut self) -> Result<Readings> {
        self.readings_of(FRAMES_IN_FLIGHT - 1)
    }

    fn readings_of(&mut self, slot: usize) -> Result<Readings> {
        let slot = &mut self.slots[slot];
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
        let timestamps = ticks.iter().map(|tick| ((tick.wrapping_sub(ticks[0]) & valid) as f64 * period) as u64);
        Ok(Readings { timestamps: timestamps.collect(), tallies: slot.tallies.read() })
    }

    pub(super) fn submit(&mut self, semaphores: Option<[vk::Semaphore; 2]>) -> Result<()> {
        self.or_fail(|commands| {
            let buffer = commands.flush_barriers();
            commands.work = 0;
            // SAFETY: the buffer is recording.
            unsafe { commands.gpu.device.end_command_buffer(buffer) }.making("a frame")?;
            commands.slots[0].submission = commands.gpu.submit(buffer, semaphores)?;
            Ok(())
        })
    }

    /// Runs a step that there is no going on from if it fails, which makes the device as good as lost.
    fn or_fail<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check()?;
        step(self).map_err(|error| {
            let lost = Error::DeviceLost { last_pass: String::new() };
            self.failure.insert(if let Error::OutOfMemory(_) = error { error } else { lost }).clone()
        })
    }

    fn begin_frame(&mut self) -> Result<()> {
        self.recycle()?;
        let slot = &mut self.slots[0];
        (slot.timestamps, slot.tallies.count) = (0, 0);
        // SAFETY: the buffer is recording, and the queries' last results have been read.
        unsafe { self.gpu.device.cmd_reset_query_pool(self.buffer, slot.queries, 0, MOST_TIMESTAMPS) };
        Ok(())
    }

    /// Waits for the current slot's last submission, and starts recording into it again.
    fn recycle(&mut self) -> Result<()> {
        let slot = &mut self.slots[0];
        self.gpu.wait_for(slot.submission)?;
        self.finished = self.finished.max(slot.submission);
        slot.descriptors.reset()?;
        slot.staging.reset();
        slot.breadcrumbs.reset();
        slot.parts = 0;
        // SAFETY: the pool's buffers have finished.
        unsafe { self.gpu.device.reset_command_pool(slot.pool, vk::CommandPoolResetFlags::empty()) }
            .making("a frame")?;
        self.begin_buffer()
    }

    fn begin_buffer(&mut self) -> Result<()> {
        let (device, slot) = (&self.gpu.device, &mut self.slots[0]);
        if slot.parts == slot.buffers.len() {
            let one = vk::CommandBufferAllocateInfo::default().command_pool(slot.pool).command_buffer_count(1);
            // SAFETY: the pool is the slot's alone.
            slot.buffers.extend(unsafe { device.allocate_command_buffers(&one) }.making("a frame")?);
        }
        self.buffer = slot.buffers[slot.parts];
        slot.parts += 1;
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer has not been used since its pool was reset.
        unsafe { device.begin_command_buffer(self.buffer, &begin) }.making("a frame")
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
