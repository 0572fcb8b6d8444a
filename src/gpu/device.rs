//! The logical device: its queue, its memory, and the destruction of what it no longer uses.

use std::collections::VecDeque;
use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationError, AllocationSizes, MemoryLocation};

use super::adapter::{Adapter, Features, RAY_TRACING_EXTENSIONS};
use super::bindless::Bindless;
use super::{DeviceInfo, Instance, Making, Surface, loader};
use crate::error::{Error, Result};

/// Smaller resources share allocations of this size, so little is reserved that is not used.
const BLOCK_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub struct GpuRequest<'a> {
    /// An index or part of a name.
    pub name: Option<&'a str>,
    pub allow_ray_tracing: bool,
    pub surface: Option<&'a Surface>,
}

/// Counts of what a renderer has made on its device. Once a scene is warm, a frame adds to neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Made {
    /// Allocations of GPU memory.
    pub allocations: u64,
    /// Pipelines, each of which the driver compiled or took from its cache.
    pub pipelines: u64,
}

pub(super) struct RayTracing {
    pub structures: khr::acceleration_structure::Device,
    pub pipelines: khr::ray_tracing_pipeline::Device,
    pub group_handle_size: usize,
}

type Destructor = Box<dyn FnOnce(&Gpu) + Send>;

pub struct Gpu {
    pub(super) device: ash::Device,
    pub(super) adapter: Adapter,
    ray_tracing: Option<RayTracing>,
    pub(super) debug_utils: Option<ext::debug_utils::Device>,
    pub(super) queue: Mutex<vk::Queue>,
    pub(super) pipeline_cache: vk::PipelineCache,
    pub(super) bindless: Bindless,
    /// Counts finished submissions.
    timeline: vk::Semaphore,
    submitted: AtomicU64,
    /// What to destroy, each after the submission that may still use it.
    retired: Mutex<VecDeque<(u64, Destructor)>>,
    allocator: ManuallyDrop<Mutex<Allocator>>,
    pub(super) made: Mutex<Made>,
    pub(super) instance: Arc<Instance>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gpu {
    pub fn new(instance: Arc<Instance>, request: &GpuRequest) -> Result<Arc<Self>> {
        let adapter = instance.choose_adapter(request.name, request.surface)?;
        let traces = request.allow_ray_tracing && adapter.info.ray_tracing;
        let device = create_device(&instance, &adapter, traces, request.surface.is_some())?;
        // SAFETY: the device was made with one queue of this family.
        let queue = unsafe { device.get_device_queue(adapter.queue_family, 0) };
        Self::on(instance, adapter, device, queue, traces)
    }

    pub(super) fn on(
        instance: Arc<Instance>,
        adapter: Adapter,
        device: ash::Device,
        queue: vk::Queue,
        traces: bool,
    ) -> Result<Arc<Self>> {
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: true,
            allocation_sizes: AllocationSizes::new(BLOCK_BYTES, BLOCK_BYTES),
        });
        let mut gpu = Self {
            allocator: ManuallyDrop::new(Mutex::new(
                allocator.map_err(|cause| allocation_error("the allocator", cause))?,
            )),
            ray_tracing: traces.then(|| RayTracing::new(&instance, &adapter, &device)),
            debug_utils: instance.has_debug_utils.then(|| ext::debug_utils::Device::new(&instance.raw, &device)),
            queue: Mutex::new(queue),
            pipeline_cache: vk::PipelineCache::null(),
            bindless: Bindless::default(),
            timeline: vk::Semaphore::null(),
            submitted: AtomicU64::new(0),
            retired: Mutex::default(),
            made: Mutex::default(),
            device,
            adapter,
            instance,
        };
        // From here on, a failure drops `gpu`, which destroys what exists so far.
        let mut timeline = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let timeline = vk::SemaphoreCreateInfo::default().push_next(&mut timeline);
        let saved = gpu.pipeline_cache_path().and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
        let cache = vk::PipelineCacheCreateInfo::default().initial_data(&saved);
        // SAFETY: the saved cache was written whole, and a driver ignores one that is not its own.
        unsafe {
            gpu.timeline = gpu.device.create_semaphore(&timeline, None).making("the timeline")?;
            gpu.pipeline_cache = gpu.device.create_pipeline_cache(&cache, None).making("the pipeline cache")?;
        }
        gpu.bindless.create(&gpu.device)?;
        Ok(Arc::new(gpu))
    }

    pub fn info(&self) -> &DeviceInfo {
        &self.adapter.info
    }

    /// Whether ray-tracing pipelines are enabled.
    pub fn traces_rays(&self) -> bool {
        self.ray_tracing.is_some()
    }

    pub(super) fn ray_tracing(&self) -> &RayTracing {
        self.ray_tracing.as_ref().expect("only the pipeline tracer uses ray tracing, and only where it is enabled")
    }

    pub fn largest_image_side(&self) -> u32 {
        self.adapter.properties.limits.max_image_dimension2_d
    }

    pub fn largest_volume_side(&self) -> u32 {
        self.adapter.properties.limits.max_image_dimension3_d
    }

    /// How many allocations and pipelines have been made, each of which may stall a frame.
    pub fn made(&self) -> Made {
        *lock(&self.made)
    }

    pub fn allocated_bytes(&self) -> u64 {
        lock(&self.allocator).generate_report().total_allocated_bytes
    }

    pub(super) fn allocate(
        &self,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Allocation> {
        lock(&self.made).allocations += 1;
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let request = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        lock(&self.allocator).allocate(&request).map_err(|cause| allocation_error(name, cause))
    }

    pub(super) fn free(&self, allocation: Allocation) {
        if let Err(cause) = lock(&self.allocator).free(allocation) {
            log::error!("GPU memory could not be freed: {cause}");
        }
    }

    /// Names an object for validation messages and debuggers.
    pub(super) fn name(&self, object: impl vk::Handle, name: &str) {
        if let (Some(debug_utils), Ok(name)) = (&self.debug_utils, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
            let _turn = loader::take_turn();
            // SAFETY: the caller has just made the object, so no other thread has it. A nameless object still works.
            let _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
        }
    }

    /// Runs `destroy` once the commands being recorded now have finished.
    pub(super) fn retire(&self, destroy: impl FnOnce(&Gpu) + Send + 'static) {
        lock(&self.retired).push_back((self.next_submission(), Box::new(destroy)));
    }

    pub(super) fn next_submission(&self) -> u64 {
        self.submitted.load(Ordering::Relaxed) + 1
    }

    /// Returns the submission's number. `semaphores` are waited for and signalled.
    pub(super) fn submit(&self, buffer: vk::CommandBuffer, semaphores: Option<[vk::Semaphore; 2]>) -> Result<u64> {
        let queue = lock(&self.queue);
        let number = self.next_submission();
        let at = |semaphore, stage| vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage);
        let everything = vk::PipelineStageFlags2::ALL_COMMANDS;
        let waits = semaphores.map(|[acquired, _]| at(acquired, vk::PipelineStageFlags2::ALL_TRANSFER));
        let mut signals = vec![at(self.timeline, everything).value(number)];
        signals.extend(semaphores.map(|[_, drawn]| at(drawn, everything)));
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(buffer)];
        let submit = vk::SubmitInfo2::default()
            .wait_semaphore_infos(waits.as_slice())
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(&signals);
        // SAFETY: the queue is locked, and the buffer has been ended.
        unsafe { self.device.queue_submit2(*queue, &[submit], vk::Fence::null()) }.making("a submission")?;
        self.submitted.store(number, Ordering::Relaxed);
        Ok(number)
    }

    /// Waits for a submission, then destroys what was waiting for it.
    pub(super) fn wait_for(&self, submission: u64) -> Result<()> {
        let (semaphores, values) = ([self.timeline], [submission]);
        let wait = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        // SAFETY: the timeline lives as long as the device.
        unsafe { self.device.wait_semaphores(&wait, u64::MAX) }.making("a frame")?;
        self.destroy_retired(submission);
        Ok(())
    }

    /// Waits for everything on the queue, presentation included.
    pub(super) fn wait_idle(&self) -> Result<()> {
        // SAFETY: the queue is locked.
        unsafe { self.device.queue_wait_idle(*lock(&self.queue)) }.making("a frame")
    }

    fn destroy_retired(&self, finished: u64) {
        let next = || lock(&self.retired).pop_front_if(|(submission, _)| *submission <= finished);
        while let Some((_, destroy)) = next() {
            destroy(self);
        }
    }

    fn pipeline_cache_path(&self) -> Option<PathBuf> {
        let driver = u128::from_be_bytes(self.adapter.properties.pipeline_cache_uuid);
        let folders = directories::ProjectDirs::from("", "", "alizarin")?;
        Some(folders.cache_dir().join(format!("pipelines-{driver:032x}.bin")))
    }

    fn save_pipeline_cache(&self) -> Option<()> {
        // SAFETY: the caller has checked that the cache exists.
        let data = unsafe { self.device.get_pipeline_cache_data(self.pipeline_cache) }.ok()?;
        let path = self.pipeline_cache_path()?;
        std::fs::create_dir_all(path.parent()?).ok()?;
        let file = tempfile::NamedTempFile::new_in(path.parent()?).ok()?;
        std::fs::write(&file, data).ok()?;
        file.persist(path).ok().map(drop)
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // A lost device fails to wait, and is idle all the same. A cache that cannot be saved only costs time.
        if self.wait_idle().is_ok() && self.pipeline_cache != vk::PipelineCache::null() {
            self.save_pipeline_cache();
        }
        self.destroy_retired(u64::MAX);
        // SAFETY: every resource holds the `Gpu` alive, so none is left, and the queue is idle.
        unsafe {
            self.bindless.destroy(&self.device);
            self.device.destroy_pipeline_cache(self.pipeline_cache, None);
            self.device.destroy_semaphore(self.timeline, None);
            ManuallyDrop::drop(&mut self.allocator);
            if !self.instance.is_borrowed {
                let _turn = loader::take_turn();
                self.device.destroy_device(None);
            }
        }
    }
}

impl RayTracing {
    fn new(instance: &Instance, adapter: &Adapter, device: &ash::Device) -> Self {
        let mut limits = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
        let mut query = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        // SAFETY: the device offers the extension that this structure belongs to.
        unsafe { instance.raw.get_physical_device_properties2(adapter.raw, &mut query) };
        Self {
            structures: khr::acceleration_structure::Device::new(&instance.raw, device),
            pipelines: khr::ray_tracing_pipeline::Device::new(&instance.raw, device),
            group_handle_size: limits.shader_group_handle_size as usize,
        }
    }
}

fn create_device(instance: &Instance, adapter: &Adapter, traces: bool, presents: bool) -> Result<ash::Device> {
    let mut extensions = Vec::new();
    extensions.extend(presents.then_some(khr::swapchain::NAME));
    extensions.extend(Some(ext::hdr_metadata::NAME).filter(|name| presents && adapter.offers(name)));
    extensions.extend(Some(khr::portability_subset::NAME).filter(|name| adapter.offers(name)));
    extensions.extend(RAY_TRACING_EXTENSIONS.iter().filter(|_| traces));
    let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();

    let mut features = Features::default();
    for (_, feature) in features.required() {
        *feature = vk::TRUE;
    }
    let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default().acceleration_structure(true);
    let mut pipelines = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default()
        .ray_tracing_pipeline(true)
        .ray_tracing_pipeline_trace_rays_indirect(true);
    let queues =
        [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features.core)
        .push_next(&mut features.v12)
        .push_next(&mut features.v13);
    if traces {
        info = info.push_next(&mut structures).push_next(&mut pipelines);
    }
    let _turn = loader::take_turn();
    // SAFETY: the adapter offers every extension and feature asked for.
    unsafe { instance.raw.create_device(adapter.raw, &info, None) }.making("the device")
}

fn allocation_error(what: &str, cause: AllocationError) -> Error {
    match cause {
        AllocationError::OutOfMemory => Error::OutOfMemory(what.into()),
        _ => Error::Vulkan { what: what.into(), cause: cause.to_string() },
    }
}
