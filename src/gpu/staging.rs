//! Host memory for one frame's uploads.

use std::sync::Arc;

use ash::vk;

use super::{Buffer, Gpu, Memory};
use crate::error::Result;

const LEAST_BLOCK: u64 = 1 << 20;
/// Only an upload that is larger by itself gets more.
const MOST_BLOCK: u64 = 32 << 20;

/// It grows to hold what a frame stages, so that steady frames allocate nothing, and shrinks again after a load.
#[derive(Default)]
pub(super) struct Staging {
    /// With the bytes of it that are in use.
    block: Option<(Buffer, u64)>,
    /// Since the last reset.
    pub bytes: u64,
}

impl Staging {
    /// The copies out of it have finished.
    pub fn reset(&mut self) {
        let needed = LEAST_BLOCK.max(4 * std::mem::take(&mut self.bytes)).min(MOST_BLOCK);
        self.block = self.block.take().filter(|(block, _)| block.size() <= needed).map(|(block, _)| (block, 0));
    }

    /// Puts bytes where a copy that is recorded next can read them.
    pub fn stage(&mut self, gpu: &Arc<Gpu>, bytes: &[u8]) -> Result<(vk::Buffer, u64)> {
        let size = (bytes.len() as u64).next_multiple_of(16);
        self.bytes += size;
        // Dropping a full block only retires it: it lives until this submission has finished.
        self.block.take_if(|(block, used)| *used + size > block.size());
        let (block, used) = match &mut self.block {
            Some(block) => block,
            none => {
                let capacity = self.bytes.next_power_of_two().clamp(LEAST_BLOCK, MOST_BLOCK).max(size);
                // A load must not take a card's own memory twice.
                let memory = if capacity > LEAST_BLOCK { Memory::Host } else { Memory::Upload };
                none.insert((Buffer::new(gpu, "an upload", capacity, memory)?, 0))
            }
        };
        block.mapped()[*used as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok((block.raw, std::mem::replace(used, *used + size)))
    }
}
