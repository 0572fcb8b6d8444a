//! A system that is not asked.

use super::Levels;
use crate::gpu::Window;

pub enum Probe {}

impl Probe {
    pub fn new(_: &dyn Window) -> Option<Self> {
        None
    }

    pub fn levels(&mut self) -> Option<Levels> {
        match *self {}
    }
}
