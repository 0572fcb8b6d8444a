//! A saved run, read back as the times of each pass.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use puffin::{FrameView, Reader, ScopeCollection, Stream};

use crate::cli::profiling::GPU_TRACK;

const MOST_DEPTH: usize = 32;
/// A long run also keeps its slowest earlier frames, which would skew the figures.
const RECENT_FRAMES: usize = 1000;
/// The scope that marks a frame as warming up.
const COMPILING: &str = "make pipeline";

/// A value for each frame in which there was one.
#[derive(Default)]
pub struct Series(BTreeMap<usize, f64>);

impl Series {
    fn add(&mut self, frame: usize, amount: f64) {
        *self.0.entry(frame).or_default() += amount;
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.0.values().copied()
    }
}

/// All the scopes of one name within the same parent.
#[derive(Default)]
pub struct Pass {
    pub name: String,
    pub gpu_ms: Series,
    pub cpu_ms: Series,
    pub counts: BTreeMap<String, Series>,
    children: Vec<Pass>,
}

pub struct Run {
    pub frames: usize,
    root: Pass,
}

/// One thread's scopes in one frame.
struct Track<'a> {
    stream: &'a Stream,
    names: &'a ScopeCollection,
    frame: usize,
    is_gpu: bool,
}

impl Run {
    pub fn load(path: &Path) -> Result<Self> {
        let run = super::file::open(path).and_then(|view| Self::of(&view));
        run.with_context(|| format!("cannot read {}", path.display()))
    }

    fn of(view: &FrameView) -> Result<Self> {
        let mut frames = Vec::new();
        for frame in view.latest_frames(RECENT_FRAMES) {
            frames.push(frame.unpacked().context("a frame is damaged")?);
        }
        let read = |numbers: &[usize]| {
            let mut root = Pass::default();
            // The CPU comes first, since it has every scope, in order.
            for is_gpu in [false, true] {
                for &frame in numbers {
                    for (_, thread) in
                        frames[frame].thread_streams.iter().filter(|(id, _)| (id.name == GPU_TRACK) == is_gpu)
                    {
                        root.read(
                            &Track { stream: &thread.stream, names: view.scope_collection(), frame, is_gpu },
                            0,
                            0,
                        )?;
                    }
                }
            }
            let world = root.children.iter().find(|pass| pass.name == "world");
            anyhow::Ok(Self { frames: world.map_or(0, |world| world.cpu_ms.0.len()), root })
        };
        let all = Vec::from_iter(0..frames.len());
        let whole = read(&all)?;
        ensure!(whole.frames > 0, "it holds no drawn frame");

        // In a file from 0.1.0 or from another program, a frame's GPU track comes with the frame after it.
        let compiling = whole.passes().into_iter().filter(|(_, pass)| pass.name == COMPILING);
        let cold = Vec::from_iter(compiling.flat_map(|(_, pass)| pass.cpu_ms.0.keys()).flat_map(|&at| [at, at + 1]));
        let warm = read(&Vec::from_iter(all.into_iter().filter(|frame| !cold.contains(frame))))?;
        Ok(if warm.frames > 0 { warm } else { whole })
    }

    /// Each with its path, such as `world/direct`, and before those within it.
    pub fn passes(&self) -> Vec<(String, &Pass)> {
        let mut passes = Vec::new();
        self.root.list("", &mut passes);
        passes
    }

    /// The GPU's time for each frame.
    pub fn gpu_ms(&self) -> Series {
        let mut sums = Series::default();
        self.root.children.iter().flat_map(|pass| &pass.gpu_ms.0).for_each(|(&frame, &time)| sums.add(frame, time));
        sums
    }
}

impl Pass {
    fn read(&mut self, track: &Track, offset: u64, depth: usize) -> Result<()> {
        ensure!(depth < MOST_DEPTH, "its scopes lie over {MOST_DEPTH} deep");
        let damaged = |cause| anyhow!("a frame is damaged ({cause:?})");
        for scope in Reader::with_offset(track.stream, offset).map_err(damaged)? {
            let scope = scope.map_err(damaged)?;
            let is_sound = scope.child_begin_position <= scope.child_end_position && scope.record.duration_ns >= 0;
            ensure!(is_sound, "a frame is damaged");
            let name = track.names.fetch_by_id(&scope.id).context("a scope has no name")?.name();
            let pass = match self.children.iter().position(|child| child.name == *name) {
                Some(index) => &mut self.children[index],
                None => self.children.push_mut(Self { name: name.to_string(), ..Self::default() }),
            };
            let times = if track.is_gpu { &mut pass.gpu_ms } else { &mut pass.cpu_ms };
            times.add(track.frame, scope.record.duration_ns as f64 / 1e6);
            let counts =
                scope.record.data.split(' ').filter(|_| track.is_gpu).filter_map(|count| count.split_once('='));
            for (what, count) in counts.filter_map(|(what, count)| Some((what, count.parse::<u64>().ok()?))) {
                pass.counts.entry(what.into()).or_default().add(track.frame, count as f64);
            }
            pass.read(track, scope.child_begin_position, depth + 1)?;
        }
        Ok(())
    }

    fn list<'a>(&'a self, prefix: &str, passes: &mut Vec<(String, &'a Self)>) {
        for child in &self.children {
            passes.push((format!("{prefix}{}", child.name), child));
            child.list(&format!("{prefix}{}/", child.name), passes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::profile::file;
    use crate::fuzz;

    #[test]
    fn fuzzed_profiles_are_read_or_refused() {
        let saved =
            std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/program/commands/files/0.1.0.puffin")).unwrap();
        fuzz::run(1000, |rng| {
            let run = file::parse(&fuzz::damaged_bytes(&saved, rng)).and_then(|view| Run::of(&view));
            run.inspect(|run| assert!(run.gpu_ms().values().all(|time| time >= 0.0))).is_ok()
        });
    }
}
