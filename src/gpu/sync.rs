//! Barriers, derived from how each resource was last used.

use std::sync::Mutex;

use ash::vk::{self, AccessFlags2 as Accesses, ImageLayout, PipelineStageFlags2 as Stages};

use super::PipelineKind;
use super::device::lock;

/// One use of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    stages: Stages,
    accesses: Accesses,
    writes: bool,
    pub(super) layout: ImageLayout,
}

const fn access(stages: &[Stages], accesses: &[Accesses], writes: bool, layout: ImageLayout) -> Access {
    let mut all = Access { stages: Stages::NONE, accesses: Accesses::NONE, writes, layout };
    let mut index = 0;
    while index < stages.len() {
        all.stages = Stages::from_raw(all.stages.as_raw() | stages[index].as_raw());
        all.accesses = Accesses::from_raw(all.accesses.as_raw() | accesses[index].as_raw());
        index += 1;
    }
    all
}

impl Access {
    pub const COPY_FROM: Self =
        access(&[Stages::ALL_TRANSFER], &[Accesses::TRANSFER_READ], false, ImageLayout::GENERAL);
    pub const COPY_TO: Self = access(&[Stages::ALL_TRANSFER], &[Accesses::TRANSFER_WRITE], true, ImageLayout::GENERAL);
    pub const INDICES: Self = access(&[Stages::INDEX_INPUT], &[Accesses::INDEX_READ], false, ImageLayout::GENERAL);
    pub const DISPATCH_SIZE: Self =
        access(&[Stages::DRAW_INDIRECT], &[Accesses::INDIRECT_COMMAND_READ], false, ImageLayout::GENERAL);
    pub const BUILD_INPUT: Self =
        access(&[Stages::ACCELERATION_STRUCTURE_BUILD_KHR], &[Accesses::SHADER_READ], false, ImageLayout::GENERAL);
    pub(super) const BUILD: Self = access(
        &[Stages::ACCELERATION_STRUCTURE_BUILD_KHR; 2],
        &[Accesses::ACCELERATION_STRUCTURE_READ_KHR, Accesses::ACCELERATION_STRUCTURE_WRITE_KHR],
        true,
        ImageLayout::GENERAL,
    );
    pub(super) const TRACE: Self = access(
        &[Stages::RAY_TRACING_SHADER_KHR],
        &[Accesses::ACCELERATION_STRUCTURE_READ_KHR],
        false,
        ImageLayout::GENERAL,
    );
    pub(super) const COLOR_TARGET: Self = access(
        &[Stages::COLOR_ATTACHMENT_OUTPUT; 2],
        &[Accesses::COLOR_ATTACHMENT_READ, Accesses::COLOR_ATTACHMENT_WRITE],
        true,
        ImageLayout::ATTACHMENT_OPTIMAL,
    );
    pub(super) const DEPTH_TARGET: Self = access(
        &[Stages::EARLY_FRAGMENT_TESTS, Stages::LATE_FRAGMENT_TESTS],
        &[Accesses::DEPTH_STENCIL_ATTACHMENT_READ, Accesses::DEPTH_STENCIL_ATTACHMENT_WRITE],
        true,
        ImageLayout::ATTACHMENT_OPTIMAL,
    );
    /// Bindless textures, which any later shader may sample without declaring it.
    pub(super) const TEXTURE: Self =
        access(&[Stages::ALL_COMMANDS], &[Accesses::MEMORY_READ], false, ImageLayout::READ_ONLY_OPTIMAL);
    pub(super) const HOST_READ: Self = access(&[Stages::HOST], &[Accesses::HOST_READ], false, ImageLayout::GENERAL);
    /// Whatever the engine that lent an image does with it, on the host too.
    pub(super) const EXTERNAL: Self = access(
        &[Stages::ALL_COMMANDS, Stages::ALL_COMMANDS, Stages::HOST],
        &[Accesses::MEMORY_READ, Accesses::MEMORY_WRITE, Accesses::HOST_READ],
        true,
        ImageLayout::GENERAL,
    );
    pub(super) const PRESENT: Self =
        access(&[Stages::ALL_COMMANDS], &[Accesses::NONE], false, ImageLayout::PRESENT_SRC_KHR);

    /// By the shaders of a pipeline of this kind.
    pub fn shader(kind: PipelineKind, writes: bool) -> Self {
        let stages = match kind {
            PipelineKind::Compute => Stages::COMPUTE_SHADER,
            PipelineKind::RayTracing => Stages::RAY_TRACING_SHADER_KHR,
            PipelineKind::Raster { .. } => Stages::VERTEX_SHADER | Stages::FRAGMENT_SHADER,
        };
        let written = if writes { Accesses::SHADER_WRITE } else { Accesses::NONE };
        Self {
            stages,
            accesses: Accesses::SHADER_READ | Accesses::UNIFORM_READ | written,
            writes,
            layout: ImageLayout::GENERAL,
        }
    }
}

#[derive(Default)]
struct History {
    written: (Stages, Accesses),
    /// The reads that already wait for that write.
    reads: Vec<(Stages, Accesses)>,
    layout: ImageLayout,
}

impl History {
    fn unknown() -> Self {
        Self { written: (Stages::ALL_COMMANDS, Accesses::MEMORY_WRITE), ..Self::default() }
    }
}

/// Remembers the uses of a resource, across frames too. One may stand for a group that shaders reach by address.
#[derive(Default)]
pub struct Tracker(Mutex<History>);

/// What a use must wait for.
#[derive(Debug, PartialEq)]
struct Hazard {
    stages: Stages,
    accesses: Accesses,
    old_layout: ImageLayout,
}

impl Tracker {
    /// A swapchain image that has just been acquired, whose semaphore is waited for at the transfer stage.
    pub(super) fn acquired() -> Self {
        Self(Mutex::new(History { written: (Stages::ALL_TRANSFER, Accesses::NONE), ..History::default() }))
    }

    /// An image that any earlier work on the queue may have used.
    pub(super) fn external() -> Self {
        Self(Mutex::new(History::unknown()))
    }

    fn record(&self, next: Access, has_layout: bool) -> Option<Hazard> {
        let mut history = lock(&self.0);
        let ((mut stages, accesses), old_layout) = (history.written, history.layout);
        let changes_layout = has_layout && old_layout != next.layout;
        let this = (next.stages, next.accesses);
        if next.writes || changes_layout {
            stages = history.reads.drain(..).fold(stages, |all, (read, _)| all | read);
            // A change of layout is a write that this use already sees.
            history.written = if next.writes { this } else { (next.stages, Accesses::NONE) };
            history.layout = next.layout;
        } else if history.reads.contains(&this) {
            return None;
        }
        history.reads.extend((!next.writes).then_some(this));
        (changes_layout || !stages.is_empty()).then_some(Hazard { stages, accesses, old_layout })
    }
}

/// The barriers that the next command needs, made in one call.
#[derive(Default)]
pub(super) struct Barriers {
    memory: Vec<vk::MemoryBarrier2<'static>>,
    images: Vec<vk::ImageMemoryBarrier2<'static>>,
    /// Whether memory has passed from one resource to another.
    follows_handover: bool,
}

impl Barriers {
    /// The resource's next use waits for all earlier work, and starts from an undefined layout.
    pub fn take_over(&mut self, tracker: &Tracker) {
        self.follows_handover = true;
        *lock(&tracker.0) = History::unknown();
    }

    pub fn add(&mut self, tracker: &Tracker, next: Access, image: Option<(vk::Image, vk::ImageSubresourceRange)>) {
        let Some(hazard) = tracker.record(next, image.is_some()) else { return };
        let memory = vk::MemoryBarrier2::default()
            .src_stage_mask(hazard.stages)
            .src_access_mask(hazard.accesses)
            .dst_stage_mask(next.stages)
            .dst_access_mask(next.accesses);
        let masks = |barrier: &vk::MemoryBarrier2| {
            (barrier.src_stage_mask, barrier.src_access_mask, barrier.dst_stage_mask, barrier.dst_access_mask)
        };
        if let Some((image, range)) = image.filter(|_| hazard.old_layout != next.layout) {
            let mut barrier = vk::ImageMemoryBarrier2::default().image(image).subresource_range(range);
            (barrier.src_stage_mask, barrier.src_access_mask, barrier.dst_stage_mask, barrier.dst_access_mask) =
                masks(&memory);
            self.images.push(barrier.old_layout(hazard.old_layout).new_layout(next.layout));
        } else if !self.memory.iter().any(|known| masks(known) == masks(&memory)) {
            self.memory.push(memory);
        }
    }

    pub fn flush(&mut self, device: &ash::Device, buffer: vk::CommandBuffer) {
        // SAFETY: the buffer is recording, outside any rendering.
        let record = |info: vk::DependencyInfo| unsafe { device.cmd_pipeline_barrier2(buffer, &info) };
        if std::mem::take(&mut self.follows_handover) {
            // An image's own barrier does not cover writes through other resources, and one call's barriers are in no
            // order. So those writes land first, by a call of their own, and cannot spoil the change of layout.
            let all_writes = vk::MemoryBarrier2::default()
                .src_stage_mask(Stages::ALL_COMMANDS)
                .src_access_mask(Accesses::MEMORY_WRITE)
                .dst_stage_mask(Stages::ALL_COMMANDS);
            record(vk::DependencyInfo::default().memory_barriers(&[all_writes]));
        }
        if !self.memory.is_empty() || !self.images.is_empty() {
            record(vk::DependencyInfo::default().memory_barriers(&self.memory).image_memory_barriers(&self.images));
            self.memory.clear();
            self.images.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_hazards_wait() {
        let [read, write] = [false, true].map(|writes| Access::shader(PipelineKind::Compute, writes));
        let tracker = Tracker::default();
        let waits_for = |access| tracker.record(access, false).map(|hazard| hazard.stages);
        assert_eq!(waits_for(Access::COPY_TO), None);
        assert_eq!(waits_for(read), Some(Stages::ALL_TRANSFER));
        assert_eq!(waits_for(read), None);
        assert_eq!(waits_for(Access::INDICES), Some(Stages::ALL_TRANSFER));
        assert_eq!(waits_for(write), Some(Stages::ALL_TRANSFER | Stages::COMPUTE_SHADER | Stages::INDEX_INPUT));
        assert_eq!(waits_for(write), Some(Stages::COMPUTE_SHADER));
    }

    #[test]
    fn memory_that_is_taken_over_waits_for_everything_and_has_no_layout() {
        let tracker = Tracker::default();
        tracker.record(Access::COPY_FROM, true);
        Barriers::default().take_over(&tracker);
        let Hazard { stages, old_layout, .. } = tracker.record(Access::COPY_FROM, true).unwrap();
        assert_eq!((stages, old_layout), (Stages::ALL_COMMANDS, ImageLayout::UNDEFINED));
    }

    #[test]
    fn a_change_of_layout_waits_even_between_reads() {
        let tracker = Tracker::default();
        assert_eq!(tracker.record(Access::COPY_FROM, true).unwrap().old_layout, ImageLayout::UNDEFINED);
        assert_eq!(tracker.record(Access::COPY_FROM, true), None);
        assert_eq!(tracker.record(Access::TEXTURE, true).unwrap().stages, Stages::ALL_TRANSFER);
    }
}
