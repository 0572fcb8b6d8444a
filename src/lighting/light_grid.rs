//! The grid from which lights are drawn, and which measures their changes.

use glam::UVec2;

use crate::error::Result;
use crate::gpu::shared::{Frame, GRID_CELL_LIGHTS, GRID_MAX_CELLS, GridChange, GridEntry, LightGridConstants};
use crate::gpu::{Buffer, Commands, shaders};
use crate::graph::{Bundle, Graph, Pass};
use crate::resident::ResidentScene;

pub struct LightGrid {
    entries: Buffer,
    changes: Buffer,
}

impl LightGrid {
    pub fn new(commands: &Commands) -> Result<Self> {
        Ok(Self {
            entries: Buffer::array::<GridEntry>(
                commands.gpu(),
                "light grid",
                (GRID_MAX_CELLS * GRID_CELL_LIGHTS) as usize,
            )?,
            changes: Buffer::array::<GridChange>(commands.gpu(), "light grid's changes", GRID_MAX_CELLS as usize)?,
        })
    }

    pub fn fill(&self, graph: &mut Graph, scene: &ResidentScene, frame: &Frame) -> Result<()> {
        let (light_count, change_count) = scene.light_table_lengths();
        graph
            .pass("light-grid", &shaders::LIGHT_GRID)
            .with(scene)
            .write("grid_entries", &self.entries)
            .write("grid_changes", &self.changes)
            .constants(LightGridConstants { light_count, change_count })
            .dispatch(UVec2::new(frame.grid_cells.element_product(), 1))
    }
}

impl Bundle for LightGrid {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        pass.read("grid_entries", &self.entries).read("grid_changes", &self.changes)
    }
}
