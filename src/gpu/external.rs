//! A device and an image that belong to the caller's engine.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::adapter::Adapter;
use super::{Access, Commands, Gpu, Image, Instance, Tracker};
use crate::error::{Error, Result};

/// An engine's own Vulkan device, lent to one renderer.
pub struct ExternalDevice {
    instance: Arc<Instance>,
    physical_device: vk::PhysicalDevice,
    device: ash::Device,
    queue_family: u32,
    queue: vk::Queue,
}

impl ExternalDevice {
    /// Lends a device, with one of its queues and that queue's family.
    ///
    /// # Safety
    ///
    /// - The handles belong together and outlive the renderer, and the instance is for Vulkan 1.3 or later.
    /// - Nothing else uses the queue during a call to the renderer, or while that is dropped.
    /// - These features are enabled: `shaderInt64`, `shaderSampledImageArrayDynamicIndexing`, `bufferDeviceAddress`,
    ///   `scalarBlockLayout`, `timelineSemaphore`, `runtimeDescriptorArray`, `descriptorBindingPartiallyBound`,
    ///   `descriptorBindingSampledImageUpdateAfterBind`, `descriptorBindingUpdateUnusedWhilePending`,
    ///   `shaderSampledImageArrayNonUniformIndexing`, `dynamicRendering`, `synchronization2` and
    ///   `shaderDemoteToHelperInvocation`.
    /// - Where the device offers them, so are the `accelerationStructure`, `rayTracingPipeline` and
    ///   `rayTracingPipelineTraceRaysIndirect` features with their extensions; or else the renderer is made with
    ///   [`fallback_bvh`](crate::Options::fallback_bvh).
    pub unsafe fn new(
        entry: &ash::Entry,
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
        (queue, queue_family): (vk::Queue, u32),
    ) -> Self {
        let instance = Instance::borrowed(entry.clone(), instance.clone());
        Self { instance, physical_device, device: device.clone(), queue_family, queue }
    }

    pub(crate) fn into_gpu(self, allow_ray_tracing: bool) -> Result<Arc<Gpu>> {
        let adapter = Adapter::inspect(&self.instance, 0, self.physical_device, |family| family == self.queue_family)?;
        if !adapter.info.missing.is_empty() {
            return Err(Error::NoDevice(format!("{} lacks {}", adapter.info.name, adapter.info.missing.join(", "))));
        }
        let traces = allow_ray_tracing && adapter.info.ray_tracing;
        Gpu::on(self.instance, adapter, self.device, self.queue, traces)
    }
}

/// An image of the engine's, lent for one frame.
pub struct ExternalImage {
    raw: vk::Image,
    extent: UVec2,
}

impl ExternalImage {
    /// Lends an image of this size. Its first level and layer get the picture, already encoded as sRGB, and are left
    /// in the `GENERAL` layout. Barriers order that after and before the other work on the renderer's queue.
    ///
    /// # Safety
    ///
    /// It is a 2D image of the renderer's device and queue family, with one sample a texel, `TRANSFER_DST` usage and a
    /// `UNORM` or float format that can be blitted to. It lives until the queue has finished the frame.
    pub unsafe fn new(image: vk::Image, extent: UVec2) -> Self {
        Self { raw: image, extent }
    }
}

impl Commands {
    pub fn copy_out(&mut self, picture: &Image, target: &ExternalImage) {
        self.copy_to_foreign(picture, (target.raw, target.extent), &Tracker::external(), Access::EXTERNAL);
    }

    /// Scales a picture onto an image that is not the renderer's, and readies that for its next use.
    pub(super) fn copy_to_foreign(
        &mut self,
        picture: &Image,
        (image, extent): (vk::Image, UVec2),
        tracker: &Tracker,
        next: Access,
    ) {
        let target = Some((image, picture.range()));
        self.use_image(picture, Access::COPY_FROM);
        self.barriers.add(tracker, Access::COPY_TO, target);
        self.blit((picture.raw, 0, picture.size), (image, 0, extent.extend(1)));
        self.barriers.add(tracker, next, target);
    }
}
