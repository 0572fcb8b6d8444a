//! Lists that one pass fills and the next runs over. `common/work_list.h` has the layout.

use std::sync::Arc;

use glam::{UVec2, UVec3};

use super::{Graph, Size};
use crate::error::Result;
use crate::gpu::shared::{WORK_BLOCK_WIDTH, WORK_GROUP_SIDE, WorkHeader};
use crate::gpu::{Buffer, Commands, Resource};

#[derive(Clone)]
pub struct WorkList {
    pub(super) buffer: Arc<Buffer>,
    pub(super) capacity: u32,
}

impl WorkList {
    /// It must be cleared before use.
    pub fn new(commands: &Commands, name: &str, capacity: u32) -> Result<Self> {
        Ok(Self { buffer: Arc::new(Buffer::array::<u32>(commands.gpu(), name, words(capacity) as usize)?), capacity })
    }

    pub(super) fn extent_when_full(&self) -> UVec2 {
        UVec2::new(WORK_BLOCK_WIDTH, self.capacity.div_ceil(WORK_BLOCK_WIDTH).next_multiple_of(WORK_GROUP_SIDE))
    }

    pub fn clear(&self, commands: &mut Commands) -> Result<()> {
        let threads = UVec3::new(WORK_BLOCK_WIDTH, 0, 1);
        let groups = threads.with_x(WORK_BLOCK_WIDTH / WORK_GROUP_SIDE);
        commands.upload(&self.buffer, 0, &[WorkHeader { count: 0, capacity: self.capacity, threads, groups }])
    }
}

impl<'a> From<&'a WorkList> for Resource<'a> {
    fn from(list: &'a WorkList) -> Self {
        Self::Buffer(&list.buffer)
    }
}

impl Graph {
    /// An empty list for this frame, with room for every texel of `size`.
    pub fn work_list(&mut self, name: &'static str, size: Size) -> Result<WorkList> {
        let capacity = size.capacity.element_product();
        let list = WorkList { buffer: self.buffer::<u32>(name, words(capacity))?, capacity };
        if self.rehearsal.is_none() {
            list.clear(&mut self.commands)?;
        }
        Ok(list)
    }
}

fn words(capacity: u32) -> u64 {
    size_of::<WorkHeader>() as u64 / 4 + u64::from(capacity)
}
