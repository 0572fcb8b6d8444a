//! Marks that the GPU leaves in host memory as it begins each pass, which still say how far it got once it is lost.

use std::sync::Arc;

use ash::vk;

use super::{Buffer, Gpu, Memory};
use crate::error::Result;

const MOST_MARKS: usize = 1024;

/// Those of one frame in flight. Each has a word of its own, so that writing them needs no barrier.
pub(super) struct Breadcrumbs {
    words: Buffer,
    /// The number that each word gets, and its pass.
    marks: Vec<(u32, &'static str)>,
}

impl Breadcrumbs {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let mut words = Buffer::new(gpu, "breadcrumbs", 4 * MOST_MARKS as u64, Memory::Host)?;
        words.mapped().fill(0);
        Ok(Self { words, marks: Vec::new() })
    }

    /// Their frame has finished.
    pub fn reset(&mut self) {
        self.marks.clear();
    }

    /// `number` is higher for each pass.
    pub fn leave(&mut self, device: &ash::Device, commands: vk::CommandBuffer, number: u32, pass: &'static str) {
        if self.marks.len() < MOST_MARKS {
            // SAFETY: the buffer is recording, outside any rendering, and the word lies inside `words`.
            unsafe { device.cmd_fill_buffer(commands, self.words.raw, 4 * self.marks.len() as u64, 4, number) };
            self.marks.push((number, pass));
        }
    }

    /// The last one that the GPU has written.
    pub fn last(&mut self) -> Option<(u32, &'static str)> {
        let words = self.marks.iter().zip(self.words.mapped().as_chunks().0);
        words.rev().find(|((number, _), word)| number.to_ne_bytes() == **word).map(|(mark, _)| *mark)
    }
}
