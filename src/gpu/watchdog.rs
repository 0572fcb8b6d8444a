//! Keeps each submission far below the two seconds after which a system resets its GPU.
//!
//! Work is counted in threads of a plain pass, and a frame with too much of it is submitted in parts.

use super::{Commands, DeviceKind, Gpu};
use crate::error::Result;

/// Cautious guesses at what things cost.
pub mod work {
    pub const THREAD: u64 = 1;
    pub const TRACING_THREAD: u64 = 64;
    pub const PATH: u64 = 512;
    pub(in crate::gpu) const BUILT_PRIMITIVE: u64 = 32;
    pub(in crate::gpu) const COPIED_BYTES_A_THREAD: u64 = 16;
}

impl Gpu {
    /// How many things of this cost fit in one submission. It aims at a fifth of a second on the slowest of each kind.
    pub fn most_in_a_submission(&self, cost: u64) -> u64 {
        let work: u64 = match self.info().kind {
            DeviceKind::Discrete if self.traces_rays() => 1 << 30,
            DeviceKind::Discrete => 1 << 28,
            DeviceKind::Integrated | DeviceKind::Other | DeviceKind::Software => 1 << 25,
        };
        work / cost
    }
}

impl Commands {
    /// Call before recording this much work. It may start another command buffer, in which nothing is bound.
    pub(super) fn make_room(&mut self, work: u64) -> Result<()> {
        self.check()?;
        if self.work + work > self.gpu.most_in_a_submission(work::THREAD) {
            self.submit_part()?;
        }
        self.work += work;
        Ok(())
    }
}
