//! The world-space radiance cache, in which rays end.

use glam::UVec2;

use super::Stage;
use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{Buffer, Commands, shaders};
use crate::graph::{Bundle, Graph, Pass, WorkList};

const FILLING_ROUNDS: u32 = 6;
/// After each of those. Every one adds a bounce.
const FILLING_RELAYS: u32 = 3;
/// A cache that starts empty gains a bounce on each of this many frames instead.
const HURRIED_FRAMES: u32 = 32;

/// `lighting/cache.hlsli` says what each buffer holds.
pub struct RadianceCache {
    buffers: [(&'static str, Buffer); 6],
    /// The current ones, and room for the next.
    notices: [Buffer; 2],
    requests: WorkList,
    updates: WorkList,
    /// The frame after the last one that it was kept up on.
    next_frame: Option<u32>,
    started_empty: bool,
}

impl RadianceCache {
    pub fn new(commands: &Commands) -> Result<Self> {
        fn array<T>(commands: &Commands, name: &'static str, count: u32) -> Result<(&'static str, Buffer)> {
            Ok((name, Buffer::array::<T>(commands.gpu(), name, count as usize)?))
        }
        let buffers = [
            array::<u32>(commands, "cache_keys", CACHE_CELLS)?,
            array::<u32>(commands, "cache_claims", CACHE_CELLS)?,
            array::<CacheCell>(commands, "cache_cells", CACHE_CELLS)?,
            array::<CacheLife>(commands, "cache_lives", CACHE_CELLS)?,
            array::<CacheRequest>(commands, "cache_requests", CACHE_MAX_REQUESTS)?,
            array::<CacheRequest>(commands, "cache_updates", CACHE_MAX_UPDATES)?,
        ];
        let notices = || Buffer::array::<CacheNotice>(commands.gpu(), "cache_notices", CACHE_CELLS as usize);
        let requests = WorkList::new(commands, "cache requests", CACHE_MAX_REQUESTS)?;
        let updates = WorkList::new(commands, "cache updates", CACHE_MAX_UPDATES)?;
        Ok(Self {
            buffers,
            notices: [notices()?, notices()?],
            requests,
            updates,
            next_frame: None,
            started_empty: false,
        })
    }

    /// Keeps the count of cells in proportion to the bounce rays of a frame, up to what the table holds with ease.
    /// Larger cells would carry light from bright places into dim ones.
    pub fn cell_scale(frame: &Frame) -> f32 {
        let rays = frame.lighting_extent.element_product() / frame.ray_intervals.y;
        let scale = (30_000.0 / rays.max(1) as f32).sqrt();
        // A tiny picture has too few rays to fill cells that small, and would lose light.
        scale.clamp(1.0, (0.25 * scale).clamp(1.7, 2.5))
    }

    /// Call before any pass of the frame uses it.
    pub fn begin_frame(&mut self, graph: &mut Graph, stage: &Stage) -> Result<()> {
        let frame = stage.frame;
        if frame.has_cache == 0 {
            return Ok(());
        }
        if self.next_frame.replace(frame.index.wrapping_add(1)) != Some(frame.index) || frame.history_length == 0 {
            self.buffers.iter().for_each(|(_, buffer)| graph.commands.clear_buffer(buffer));
            self.requests.clear(&mut graph.commands)?;
            self.started_empty = !stage.fills_cache;
        }
        self.relay(graph, stage)
    }

    fn relay(&mut self, graph: &mut Graph, stage: &Stage) -> Result<()> {
        let is_every_turn = stage.fills_cache || (self.started_empty && stage.frame.history_length < HURRIED_FRAMES);
        let pass = graph.pass("cache-relay", &shaders::CACHE_RELAY).with(stage).with(self);
        let pass = pass.constants(CacheRelayConstants { is_every_turn: is_every_turn.into() });
        pass.write("next_cache_notices", &self.notices[1]).dispatch(UVec2::new(CACHE_CELLS, 1))?;
        self.notices.swap(0, 1);
        Ok(())
    }

    /// Gives the cells that the first frame's rays have made several bounces, before there is a picture.
    pub fn fill(&mut self, graph: &mut Graph, stage: &Stage) -> Result<()> {
        for round in 0..FILLING_ROUNDS {
            self.update_round(graph, stage, round)?;
            (0..FILLING_RELAYS).try_for_each(|_| self.relay(graph, stage))?;
        }
        Ok(())
    }

    /// Lights some of the cells that rays have asked for.
    pub fn update(&self, graph: &mut Graph, stage: &Stage) -> Result<()> {
        self.update_round(graph, stage, FILLING_ROUNDS)
    }

    fn update_round(&self, graph: &mut Graph, stage: &Stage, round: u32) -> Result<()> {
        self.updates.clear(&mut graph.commands)?;
        graph.pass("cache-schedule", &shaders::CACHE_SCHEDULE).with(stage).with(self).dispatch_over(&self.requests)?;
        self.requests.clear(&mut graph.commands)?;
        graph
            .pass("cache-update", &shaders::CACHE_UPDATE)
            .with(stage)
            .with(self)
            .constants(CacheUpdateConstants { round: stage.frame.index.wrapping_add(round) })
            .dispatch_over(&self.updates)
    }
}

impl Bundle for RadianceCache {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        let pass = pass.write("cache_request_list", &self.requests).write("cache_update_list", &self.updates);
        let pass = pass.write("cache_notices", &self.notices[0]);
        self.buffers.iter().fold(pass, |pass, (name, buffer)| pass.write(name, buffer))
    }
}
