//! Times a run's frames, and writes the JSON of `--stats`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Instant;

use alizarin::scene::Scene;
use alizarin::{Made, Renderer, TracerKind};
use anyhow::Result;
use serde::Serialize;

use crate::files::write_atomically;

/// `main` reads it first of all.
pub static PROCESS_START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Frames that compile shaders and fill histories, and are left out of a longer run's figures.
const WARM_UP: usize = 8;

/// Make one just before the first frame, and call [`Self::frame_rendered`] after each.
pub struct Stopwatch {
    /// Its own start, and then the time by which each frame had finished.
    laps: Vec<Instant>,
    /// For each frame, whether the figures take it in.
    counted: Vec<bool>,
    /// For each finished frame, the cost of all its passes of each name.
    passes: Vec<BTreeMap<&'static str, PassCost>>,
    /// What the renderer had made by the end of each frame.
    made: Vec<Made>,
}

#[derive(Serialize)]
pub struct Stats {
    pub device: String,
    pub tracer: TracerKind,
    pub size: [u32; 2],
    pub frames: usize,
    pub triangles: usize,
    pub lights: usize,
    pub first_frame_s: f64,
    pub frame_ms: Spread,
    /// Medians.
    pub passes: BTreeMap<&'static str, PassCost>,
    pub gpu_memory_mib: f64,
    /// In the frames that count.
    pub late_allocations: u64,
    pub late_pipelines: u64,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Spread {
    pub median: f64,
    pub p95: f64,
    pub worst: f64,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct PassCost {
    pub gpu_ms: f64,
    pub cpu_ms: f64,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { laps: vec![Instant::now()], counted: Vec::new(), passes: Vec::new(), made: Vec::new() }
    }

    /// Also ends puffin's frame.
    pub fn frame_rendered(&mut self, renderer: &Renderer) {
        puffin::GlobalProfiler::lock().new_frame();
        self.counted.push(self.counted.len() >= WARM_UP);
        self.made.push(renderer.status().made);
        // Rendering a frame waits only for the one before it.
        if self.counted.len() > 1 {
            self.frame_finished(renderer);
        }
    }

    fn frame_finished(&mut self, renderer: &Renderer) {
        self.laps.push(Instant::now());
        let costs = self.passes.push_mut(BTreeMap::new());
        for pass in renderer.status().passes {
            let cost: &mut PassCost = costs.entry(pass.name).or_default();
            (cost.gpu_ms, cost.cpu_ms) = (cost.gpu_ms + pass.gpu_ms, cost.cpu_ms + pass.cpu_ms);
        }
    }

    /// Leaves out the frame just rendered, and the one before it, whose lap holds the work of preparing this one.
    pub fn discount_frame(&mut self) {
        self.counted.iter_mut().rev().take(2).for_each(|counted| *counted = false);
    }

    /// Waits for the last frame, which showed `scene`.
    pub fn finish(mut self, renderer: &mut Renderer, scene: &Scene, warnings: &[String]) -> Result<Stats> {
        renderer.capture()?;
        self.frame_finished(renderer);
        let frame_ms = Vec::from_iter(self.laps.windows(2).map(|lap| (lap[1] - lap[0]).as_secs_f64() * 1e3));
        let frames = only_counted(&self.passes, &self.counted);
        let median = |name| {
            let costs = frames.iter().filter_map(|frame| frame.get(name));
            let [gpu, cpu] =
                [|cost: &PassCost| cost.gpu_ms, |cost: &PassCost| cost.cpu_ms].map(|f| costs.clone().map(f));
            (name, PassCost { gpu_ms: Spread::of(gpu).median, cpu_ms: Spread::of(cpu).median })
        };
        let names: std::collections::BTreeSet<_> = frames.iter().flat_map(|frame| frame.keys()).copied().collect();
        let late = |count: fn(&Made) -> u64| {
            let steps = self.made.windows(2).zip(&self.counted[1..]).filter(|(_, counted)| **counted);
            steps.map(|(made, _)| count(&made[1]) - count(&made[0])).sum()
        };
        Ok(Stats {
            device: renderer.status().device.name.clone(),
            tracer: renderer.status().tracer,
            size: renderer.size().into(),
            frames: self.counted.len(),
            triangles: scene.triangle_count(),
            lights: scene.lights.len(),
            first_frame_s: (self.laps[1] - *PROCESS_START).as_secs_f64(),
            frame_ms: Spread::of(only_counted(&frame_ms, &self.counted).into_iter().copied()),
            passes: names.into_iter().map(median).collect(),
            gpu_memory_mib: renderer.gpu_memory() as f64 / f64::from(1 << 20),
            late_allocations: late(|made| made.allocations),
            late_pipelines: late(|made| made.pipelines),
            warnings: warnings.to_vec(),
        })
    }
}

/// All of them, if none is counted.
fn only_counted<'a, T>(frames: &'a [T], counted: &[bool]) -> Vec<&'a T> {
    let takes_all = !counted[..frames.len()].contains(&true);
    frames.iter().zip(counted).filter(|(_, counted)| takes_all || **counted).map(|(frame, _)| frame).collect()
}

impl Spread {
    /// Of at least one value.
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        let count = values.len();
        Self {
            median: values[(count - 1) / 2].midpoint(values[count / 2]),
            p95: values[(count * 95).div_ceil(100) - 1],
            worst: values[count - 1],
        }
    }
}

impl Stats {
    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomically(path, (serde_json::to_string_pretty(self)? + "\n").as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_leave_out_the_warm_up_unless_that_is_all() {
        let frames = Vec::from_iter((1..=48).rev().map(f64::from));
        let counted = Vec::from_iter((0..48).map(|frame| frame >= WARM_UP));
        let spread = |frames: &[f64]| Spread::of(only_counted(frames, &counted).into_iter().copied());
        assert_eq!((spread(&frames).median, spread(&frames).p95, spread(&frames).worst), (20.5, 38.0, 40.0));
        assert_eq!((spread(&frames[..7]).median, spread(&frames[..7]).p95), (45.0, 48.0));
    }
}
