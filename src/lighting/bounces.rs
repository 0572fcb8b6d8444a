//! Diffuse bounces, and the world-space radiance cache in which they end.

use std::sync::Arc;

use glam::UVec2;

use super::{GBuffer, Stage};
use crate::error::Result;
use crate::gpu::shared::*;
use crate::gpu::{Buffer, Commands, Format, Image, shaders};
use crate::graph::{Bundle, Graph, Pass};

/// `lighting/cache.hlsli` says what each buffer holds.
pub struct RadianceCache {
    buffers: [(&'static str, Buffer); 7],
    counts: Buffer,
    /// The frame after the last one that it was kept up on.
    next_frame: Option<u32>,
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
            array::<CacheCell>(commands, "cache_next_cells", CACHE_CELLS)?,
            array::<CacheLife>(commands, "cache_lives", CACHE_CELLS)?,
            array::<CacheRequest>(commands, "cache_requests", CACHE_MAX_REQUESTS)?,
            array::<CacheRequest>(commands, "cache_updates", CACHE_CELLS)?,
        ];
        Ok(Self { buffers, counts: array::<CacheCounts>(commands, "cache_counts", 1)?.1, next_frame: None })
    }

    /// Call before any pass of the frame uses it.
    pub fn begin_frame(&mut self, graph: &mut Graph, stage: &Stage) -> Result<()> {
        let frame = stage.frame;
        if frame.has_cache == 0 {
            return Ok(());
        }
        if self.next_frame.replace(frame.index.wrapping_add(1)) != Some(frame.index) || frame.history_length == 0 {
            self.buffers
                .iter()
                .map(|(_, buffer)| buffer)
                .chain([&self.counts])
                .for_each(|buffer| graph.commands.clear_buffer(buffer));
        }
        graph.pass("cache-age", &shaders::CACHE_AGE).with(stage).with(self).dispatch(UVec2::new(CACHE_CELLS, 1))
    }

    /// Traces one lighting texel in every `interval`.
    pub fn bounces(&self, graph: &mut Graph, stage: &Stage, gbuffer: &GBuffer, interval: u32) -> Result<Arc<Image>> {
        let raw = graph.image("raw bounces", Format::Rg32Uint, stage.lighting)?;
        let extent = stage.traced_extent(interval);
        if stage.frame.has_bounces != 0 {
            let pass = graph.pass("bounces", &shaders::BOUNCES).with(stage).with(gbuffer).with(self);
            pass.write("raw_bounces", &raw).constants(BounceConstants { interval }).dispatch(extent)?;
        }
        if stage.frame.has_cache != 0 {
            self.update(graph, stage, interval)?;
            let pass = graph.pass("bounce-resolve", &shaders::BOUNCE_RESOLVE).with(stage).with(gbuffer).with(self);
            pass.write("raw_bounces", &raw).constants(BounceResolveConstants { interval }).dispatch(extent)?;
        }
        Ok(raw)
    }

    fn update(&self, graph: &mut Graph, stage: &Stage, interval: u32) -> Result<()> {
        graph.commands.upload(&self.counts, std::mem::offset_of!(CacheCounts, updates) as u64, &[0u32])?;
        graph
            .pass("cache-schedule", &shaders::CACHE_SCHEDULE)
            .with(stage)
            .with(self)
            .constants(CacheScheduleConstants { settled_interval: interval * stage.frame.lighting_stride })
            .dispatch(UVec2::new(CACHE_MAX_REQUESTS, 1))?;
        graph.commands.upload(&self.counts, std::mem::offset_of!(CacheCounts, requests) as u64, &[0u32])?;
        graph
            .pass("cache-update", &shaders::CACHE_UPDATE)
            .with(stage)
            .with(self)
            .dispatch(UVec2::new(CACHE_ROW, CACHE_CELLS / CACHE_ROW))
    }
}

impl Bundle for RadianceCache {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a> {
        self.buffers
            .iter()
            .fold(pass.write("cache_counts", &self.counts), |pass, (name, buffer)| pass.write(name, buffer))
    }
}
