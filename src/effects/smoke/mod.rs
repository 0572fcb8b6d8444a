//! Fluid smoke: when its solver steps, and what each step is given.

mod show;
mod solver;
#[cfg(test)]
mod tests;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles, vec3};
pub use show::veil;
use solver::{Solver, Weather};

use super::{Square, blank_image};
use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{Commands, Format, Image};
use crate::graph::{Bundle, Graph, Pass};
use crate::scene::effects::{Smoke, SmokeEvent};

const STEPS_A_SECOND: f64 = 60.0;
/// In one frame.
pub const MOST_STEPS: i64 = (Smoke::LONGEST_FRAME * STEPS_A_SECOND) as i64;
/// The steps for which a puff keeps the solver going, and one that lingers.
const PUFF_STEPS: [i64; 2] = [600, 900];
/// Whatever is left fades out over the last of them.
const FADING_STEPS: i64 = 120;
const BLAST_STEPS: i64 = 20;
/// Lingering smoke thins at this share of the ordinary rate.
const LINGERING: f32 = 0.6;
/// The rate at which smoke cools, per second.
const COOLING: f32 = 1.0;
/// In cells. Anything narrower would fall between them.
const LEAST_RADIUS: f32 = 1.5;

pub struct SmokeField {
    /// Made when a scene first has smoke.
    solver: Option<Solver>,
    blank: Image,
    /// The identity and the place of the smoke that the solver holds.
    held: Option<(u64, Square)>,
    /// Step `n` takes the events from `n / 60` s until the next, and runs once the clock has passed them.
    next_step: i64,
    /// The first step at which the air is clear.
    clear_step: i64,
    /// The steps by which it may stay behind the clock. Each frame makes up one.
    pub lag: i64,
}

impl SmokeField {
    pub fn new(commands: &mut Commands) -> Result<Self> {
        let blank = blank_image(commands, "no smoke", 1, Format::Rgba16Float)?;
        Ok(Self { solver: None, blank, held: None, next_step: 0, clear_step: 0, lag: 0 })
    }

    /// Runs the steps up to the clock. None runs while the air is clear.
    pub fn update(&mut self, graph: &mut Graph, smoke: Option<&Smoke>, clock: f64) -> Result<()> {
        let earlier = self.held.take();
        self.lag = (self.lag - 1).max(0);
        let Some(smoke) = smoke else { return Ok(()) };
        let solver = match &mut self.solver {
            Some(solver) => solver,
            absent => {
                let solver = absent.insert(Solver::new(&mut graph.commands)?);
                graph.scope("smoke-step", |graph| solver.step(graph, &[], weather(smoke, 0, 1)))?;
                solver
            }
        };
        let square = Square::around(smoke.center.xz(), smoke.size);
        self.held = Some((smoke.identity(), square));
        // A clock that counts sixtieths must not be rounded down to the step before.
        let now = (clock * STEPS_A_SECOND + 1e-3).floor() as i64;
        let end = now - self.lag;
        if earlier != self.held || !(end - MOST_STEPS..=end).contains(&self.next_step) {
            (self.next_step, self.clear_step) = (now - MOST_STEPS, now - MOST_STEPS);
        }
        for step in std::mem::replace(&mut self.next_step, end)..end {
            let was_clear = step >= self.clear_step;
            for (_, event) in smoke.events(time_of(step)..time_of(step + 1)) {
                if let SmokeEvent::Puff { lingers, center, radius, .. } = *event
                    && square.touches(center, radius)
                {
                    self.clear_step = self.clear_step.max(step + PUFF_STEPS[usize::from(lingers)]);
                }
            }
            if step < self.clear_step {
                if was_clear {
                    solver.clear(&mut graph.commands);
                }
                let weather = weather(smoke, step, self.clear_step - step);
                graph.scope("smoke-step", |graph| solver.step(graph, &events(smoke, square, step), weather))?;
            }
        }
        Ok(())
    }

    pub fn is_solved(&self) -> bool {
        self.held.is_some()
    }

    /// Where the smoke lies, if there is any in the air.
    pub(super) fn square(&self) -> Option<Square> {
        self.held.filter(|_| self.next_step < self.clear_step).map(|(_, square)| square)
    }

    pub fn describe(&self, smoke: &Smoke, inputs: &mut EffectInputs) {
        let half = vec3(smoke.size, 0.0, smoke.size) / 2.0;
        inputs.has_smoke = self.square().is_some().into();
        (inputs.smoke_low, inputs.smoke_high) = (smoke.center - half, smoke.center + half + Vec3::Y * smoke.height);
        (inputs.smoke_albedo, inputs.smoke_ember) = (smoke.albedo, smoke.ember);
    }
}

impl Bundle for SmokeField {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        let fields = self.solver.as_ref().map(|solver| [&solver.columns, &solver.velocity]);
        let [columns, velocity] = fields.unwrap_or([&self.blank; 2]);
        pass.read("smoke_columns", columns).read("smoke_velocity", velocity)
    }
}

/// Just before the step's own time, so that an event stamped with that time falls into it despite rounding.
fn time_of(step: i64) -> f64 {
    (step as f64 - 1e-3) / STEPS_A_SECOND
}

fn cells_a_metre(smoke: &Smoke) -> f32 {
    SMOKE_CELLS as f32 / smoke.size
}

fn weather(smoke: &Smoke, step: i64, steps_left: i64) -> Weather {
    let rates = vec3(smoke.thinning, smoke.thinning * LINGERING, smoke.thinning + COOLING);
    let fade = if steps_left <= FADING_STEPS { 1.0 - 1.0 / steps_left as f32 } else { 1.0 };
    Weather {
        breeze: smoke.breeze * cells_a_metre(smoke) / STEPS_A_SECOND as f32,
        kept: (-rates / STEPS_A_SECOND as f32).exp() * fade,
        // Around a wide circle, which keeps the numbers small however long the run.
        drift: DVec2::from_angle(step as f64 * 3e-4).as_vec2() * 200.0,
    }
}

/// A step's own events, the fronts of recent blasts, and last the walls, which overrule the rest.
fn events(smoke: &Smoke, square: Square, step: i64) -> Vec<SmokeEventData> {
    let (scale, speed_scale) = (cells_a_metre(smoke), cells_a_metre(smoke) / STEPS_A_SECOND as f32);
    let describe = |&(time, event): &(f64, SmokeEvent)| {
        let at = |kind, center: Vec2, radius: f32, amounts| SmokeEventData {
            position: (center - square.corner) * scale,
            span: Vec2::ZERO,
            kind,
            seed: center.x.to_bits() ^ center.y.to_bits().rotate_left(13) ^ (time as f32).to_bits(),
            radius: (radius * scale).max(LEAST_RADIUS),
            amounts,
        };
        match event {
            SmokeEvent::Blast { center, radius, speed } => {
                let spread = ((time_of(step + 1) - time) * STEPS_A_SECOND) as f32 / BLAST_STEPS as f32;
                let width = (0.3 * radius * scale).max(LEAST_RADIUS);
                let amounts = vec3(speed * speed_scale * (1.0 - spread * spread), width, 0.0);
                Some(at(SMOKE_BLAST, center, radius * spread, amounts.min(Vec3::splat(1e3))))
            }
            _ if time < time_of(step) => None,
            SmokeEvent::Puff { center, radius, thickness, heat, lingers } => {
                let amounts = vec3(f32::from(!lingers), f32::from(lingers), heat) * thickness;
                Some(at(SMOKE_PUFF, center, radius, amounts))
            }
            SmokeEvent::Draught { from, to, radius, velocity, grip } => {
                let amounts = (velocity * speed_scale).extend(grip);
                Some(SmokeEventData { span: (to - from) * scale, ..at(SMOKE_DRAUGHT, from, radius, amounts) })
            }
        }
    };
    let walls = smoke.walls.iter().map(|wall| SmokeEventData {
        position: (wall.from - square.corner) * scale,
        span: (wall.to - wall.from) * scale,
        kind: SMOKE_WALL,
        radius: (wall.radius * scale).max(LEAST_RADIUS),
        ..SmokeEventData::default()
    });
    smoke.events(time_of(step + 1 - BLAST_STEPS)..time_of(step + 1)).filter_map(describe).chain(walls).collect()
}
