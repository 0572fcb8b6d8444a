//! One step of the smoke's flow, in cells and steps.

use glam::{IVec2, UVec2, Vec2, Vec3};

use crate::effects::blank_image;
use crate::effects::tiles::{Footprint, Tiles};
use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{Buffer, Commands, Format, Image, shaders};
use crate::graph::{Bundle, Graph, Pass};

pub const CELLS: UVec2 = UVec2::splat(SMOKE_CELLS);

/// What holds for every cell in one step.
pub struct Weather {
    pub breeze: Vec2,
    /// The share of ordinary smoke, of lingering smoke and of heat that outlasts it.
    pub kept: Vec3,
    /// How far the billows that are shown have moved.
    pub drift: Vec2,
}

pub struct Solver {
    pub velocity: Image,
    pub amounts: Image,
    /// What is shown: `effects/inputs.hlsli` says what it holds.
    pub columns: Image,
    pub(super) advected: Image,
    pub(super) divergence: Image,
    pub(super) pressure: Image,
    half_transported: Image,
    events: Buffer,
    tiles: Tiles,
}

impl Solver {
    pub fn new(commands: &mut Commands) -> Result<Self> {
        let pyramid = |name, copies: u32| {
            Image::new(commands.gpu(), name, CELLS * UVec2::new(3, 2 * copies) / 2, Format::R32Float)
        };
        let (divergence, pressure) = (pyramid("smoke divergence", 1)?, pyramid("smoke pressure", 2)?);
        let mut field = |name, format| blank_image(commands, name, SMOKE_CELLS, format);
        Ok(Self {
            velocity: field("smoke velocity", Format::Rgba16Float)?,
            amounts: field("smoke amounts", Format::Rgba32Float)?,
            columns: field("smoke columns", Format::Rgba16Float)?,
            advected: field("advected velocity", Format::Rgba16Float)?,
            half_transported: field("half-transported smoke", Format::Rgba32Float)?,
            divergence,
            pressure,
            events: Buffer::array::<SmokeEventData>(commands.gpu(), "smoke events", 1024)?,
            tiles: Tiles::new(commands, "smoke events' tiles", SMOKE_TILE)?,
        })
    }

    pub fn clear(&self, commands: &mut Commands) {
        [&self.velocity, &self.amounts].into_iter().for_each(|field| commands.clear_image(field));
    }

    pub fn step(&mut self, graph: &mut Graph, events: &[SmokeEventData], weather: Weather) -> Result<()> {
        let Weather { breeze, kept, drift } = weather;
        self.advect(graph, events, breeze)?;
        self.solve_pressure(graph)?;
        self.project(graph)?;
        for (axis, from, to) in
            [(IVec2::X, &self.amounts, &self.half_transported), (IVec2::Y, &self.half_transported, &self.amounts)]
        {
            graph
                .pass("smoke-transport", &shaders::SMOKE_TRANSPORT)
                .with(self)
                .read("smoke_amounts", from)
                .write("transported", to)
                .constants(SmokeTransportConstants { axis, kept, drift })
                .dispatch(CELLS)?;
        }
        Ok(())
    }

    /// Also measures the divergence that this leaves.
    pub(super) fn advect(&mut self, graph: &mut Graph, events: &[SmokeEventData], breeze: Vec2) -> Result<()> {
        let footprints: Vec<_> = events.iter().map(footprint).collect();
        graph.commands.upload_growing(&mut self.events, "smoke events", events)?;
        self.tiles.fill(&mut graph.commands, CELLS, &footprints)?;
        let constants = SmokeAdvectConstants { breeze };
        graph.pass("smoke-advect", &shaders::SMOKE_ADVECT).with(self).constants(constants).dispatch(CELLS)?;
        graph.pass("smoke-divergence", &shaders::SMOKE_DIVERGENCE).with(self).dispatch(CELLS / 2)
    }

    /// The levels of 80 cells across and fewer are too small to be worth a dispatch each.
    pub(super) fn solve_pressure(&self, graph: &mut Graph) -> Result<()> {
        let (coarsest, sweeps) = (PRESSURE_COARSEST as i32, PRESSURE_SWEEPS as i32);
        let first_sweep = |level: i32| (coarsest - level) * sweeps;
        let coarse = [(1 - coarsest, 1 - coarsest, CELLS / 4), (2 - coarsest, first_sweep(1) - 1, UVec2::ONE)];
        let fine =
            (first_sweep(1)..first_sweep(-1)).map(|phase| (phase, phase, CELLS >> (coarsest + 1 - phase / sweeps)));
        for (first_phase, last_phase, threads) in coarse.into_iter().chain(fine) {
            let constants = SmokePressureConstants { first_phase, last_phase };
            graph.pass("smoke-pressure", &shaders::SMOKE_PRESSURE).with(self).constants(constants).dispatch(threads)?;
        }
        Ok(())
    }

    pub(super) fn project(&self, graph: &mut Graph) -> Result<()> {
        graph.pass("smoke-project", &shaders::SMOKE_PROJECT).with(self).dispatch(CELLS)
    }
}

impl Bundle for Solver {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        pass.features(0)
            .with(&self.tiles)
            .read("events", &self.events)
            .write("smoke_velocity", &self.velocity)
            .write("smoke_amounts", &self.amounts)
            .write("smoke_columns", &self.columns)
            .write("advected", &self.advected)
            .write("divergence", &self.divergence)
            .write("pressure", &self.pressure)
    }
}

fn footprint(event: &SmokeEventData) -> Footprint {
    let front_width = if event.kind == SMOKE_BLAST { event.amounts.y } else { 0.0 };
    Footprint { ends: [event.position, event.position + event.span], radius: event.radius + front_width + 1.5 }
}
