//! Numbers that shaders have counted, read back with their frame's timestamps and so with no wait.

use std::sync::Arc;

use ash::vk;

use super::{Access, Buffer, Commands, Gpu, Memory};
use crate::error::Result;

const MOST_TALLIES: usize = 256;

/// Those of one frame in flight.
pub(super) struct Tallies {
    words: Buffer,
    pub count: usize,
}

impl Tallies {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        Ok(Self { words: Buffer::new(gpu, "tallies", 4 * MOST_TALLIES as u64, Memory::Host)?, count: 0 })
    }

    /// Their frame has finished.
    pub fn read(&mut self) -> Vec<u32> {
        bytemuck::pod_collect_to_vec(&self.words.mapped()[..4 * self.count])
    }
}

impl Commands {
    /// Notes a buffer's first word. Returns its index in the frame's tallies, unless that has too many.
    pub fn tally(&mut self, counter: &Buffer) -> Option<usize> {
        self.check().ok()?;
        let Tallies { words, count } = &mut self.slots[0].tallies;
        let (index, target) = (Some(*count).filter(|count| *count < MOST_TALLIES)?, words.raw);
        *count += 1;
        self.barriers.add(&words.tracker, Access::COPY_TO, None);
        self.use_buffer(counter, Access::COPY_FROM);
        let (commands, word) = (self.flush_barriers(), vk::BufferCopy::default().dst_offset(4 * index as u64).size(4));
        // SAFETY: the word lies inside both buffers.
        unsafe { self.gpu.device.cmd_copy_buffer(commands, counter.raw, target, &[word]) };
        self.barriers.add(&self.slots[0].tallies.words.tracker, Access::HOST_READ, None);
        Some(index)
    }
}
