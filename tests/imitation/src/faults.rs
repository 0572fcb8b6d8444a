//! The faults. `script.rs` says how they are written.
//!
//! | Name | What happens |
//! |---|---|
//! | `lost` | The GPU hangs in the pass, and the device is lost |
//! | `watchdog=N` | The device is lost if one submission holds more workgroups of the pass |
//! | `failed-submission` | A submission runs out of memory |
//! | `no-more-memory` | Memory ends at what is allocated then |
//! | `no-allocations` | No more buffers and images can be made |
//! | `late-pipelines` | Each new pipeline is reported |
//! | `scarce=N` | The Nth buffer or image fails, then the one N + 1 later, and so on |
//! | `timeout`, `out-of-date`, `surface-lost` | Acquiring an image fails so |
//! | `suboptimal`, `stale-present`, `lost-present` | Presenting is suboptimal, out of date, or has lost its surface |
//! | `minimised` | The surface is 0 by 0 |
//!
//! After each present, the file `census` holds their count, the live buffers and images, their memory, and the extent.

use std::ffi::c_void;

use ash::vk::{self, Handle};

use crate::chain::{hooks, table};
use crate::script::state;

const LOST: vk::Result = vk::Result::ERROR_DEVICE_LOST;
const NO_MEMORY: vk::Result = vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
/// A structure that the layer passes on unread.
type Any = *const c_void;

hooks! { next, call;
    fn vkCmdBeginDebugUtilsLabelEXT(commands: vk::CommandBuffer, label: &vk::DebugUtilsLabelEXT) {
        state().begin_pass(&label.label_name_as_c_str().unwrap().to_string_lossy());
        call();
    }

    fn vkCmdFillBuffer(commands: vk::CommandBuffer, buffer: vk::Buffer, offset: u64, size: u64, word: u32) {
        // Of all that a hung GPU leaves undone, only this can be seen.
        if !state().is_hung {
            call();
        }
    }

    fn vkCmdDispatchBase(commands: vk::CommandBuffer, x: u32, y: u32, z: u32, wide: u32, high: u32, deep: u32) {
        let mut state = state();
        if let Some(most) = state.armed_in_pass("watchdog") {
            state.workgroups += u64::from(wide * high * deep);
            state.is_hung |= state.workgroups > most && state.strikes("watchdog");
        }
        call();
    }

    fn vkCmdDispatchIndirect(commands: vk::CommandBuffer, sizes: vk::Buffer, offset: u64) {
        // Its size is not known yet, and so may be any.
        let mut state = state();
        state.is_hung |= state.armed_in_pass("watchdog").is_some() && state.strikes("watchdog");
        call();
    }

    fn vkQueueSubmit2(queue: vk::Queue, count: u32, submissions: Any, fence: vk::Fence) -> vk::Result {
        let mut state = state();
        if state.lost.contains(&table(queue)) {
            return LOST;
        } else if state.strikes_once("failed-submission") {
            return NO_MEMORY;
        }
        state.workgroups = 0;
        let result = call();
        if state.strikes_once("lost") | std::mem::take(&mut state.is_hung) {
            // Nothing runs on a lost device.
            let wait: vk::PFN_vkQueueWaitIdle = std::mem::transmute(crate::chain::next(queue, c"vkQueueWaitIdle"));
            let _ = wait(queue);
            state.lost.insert(table(queue));
        }
        result
    }

    fn vkWaitSemaphores(device: vk::Device, info: Any, timeout: u64) -> vk::Result {
        if state().lost.contains(&table(device)) { LOST } else { call() }
    }

    fn vkQueueWaitIdle(queue: vk::Queue) -> vk::Result {
        let result = call();
        if state().lost.contains(&table(queue)) { LOST } else { result }
    }

    fn vkAllocateMemory(device: vk::Device, info: &vk::MemoryAllocateInfo, host: Any, memory: *mut u64) -> vk::Result {
        let mut state = state();
        let wanted = state.bytes() + info.allocation_size;
        if state.armed("no-more-memory").is_some_and(|most| wanted > *most) && state.strikes("no-more-memory") {
            return NO_MEMORY;
        }
        let result = call();
        state.memory.extend((result == vk::Result::SUCCESS).then(|| (*memory, info.allocation_size)));
        result
    }

    fn vkFreeMemory(device: vk::Device, memory: u64, host: Any) {
        state().memory.remove(&memory);
        call();
    }

    fn vkCreateBuffer(device: vk::Device, info: Any, host: Any, buffer: Any) -> vk::Result {
        if may_allocate() { call() } else { NO_MEMORY }
    }

    fn vkCreateImage(device: vk::Device, info: Any, host: Any, image: Any) -> vk::Result {
        if may_allocate() { call() } else { NO_MEMORY }
    }

    fn vkDestroyBuffer(device: vk::Device, buffer: vk::Buffer, host: Any) {
        state().objects -= i64::from(!buffer.is_null());
        call();
    }

    fn vkDestroyImage(device: vk::Device, image: vk::Image, host: Any) {
        state().objects -= i64::from(!image.is_null());
        call();
    }

    fn vkSetDebugUtilsObjectNameEXT(device: vk::Device, info: &vk::DebugUtilsObjectNameInfoEXT) -> vk::Result {
        if info.object_type == vk::ObjectType::PIPELINE && state().strikes("late-pipelines") {
            eprintln!("{:?}", info.object_name_as_c_str().unwrap());
        }
        call()
    }

    fn vkGetPhysicalDeviceSurfaceCapabilitiesKHR(
        physical: vk::PhysicalDevice,
        surface: vk::SurfaceKHR,
        answer: *mut vk::SurfaceCapabilitiesKHR
    ) -> vk::Result {
        let (result, answer) = (call(), &mut *answer);
        if state().strikes_once("minimised") {
            (answer.current_extent, answer.min_image_extent, answer.max_image_extent) = Default::default();
        }
        result
    }

    fn vkCreateSwapchainKHR(device: vk::Device, info: &vk::SwapchainCreateInfoKHR, host: Any, made: Any) -> vk::Result {
        state().extent = [info.image_extent.width, info.image_extent.height];
        call()
    }

    fn vkAcquireNextImageKHR(device: vk::Device, chain: u64, timeout: u64, signal: u64, fence: u64, index: Any) -> vk::Result {
        let faults = [
            ("timeout", vk::Result::TIMEOUT),
            ("out-of-date", vk::Result::ERROR_OUT_OF_DATE_KHR),
            ("surface-lost", vk::Result::ERROR_SURFACE_LOST_KHR),
        ];
        if state().lost.contains(&table(device)) { LOST } else { first_due(faults).unwrap_or_else(call) }
    }

    fn vkQueuePresentKHR(queue: vk::Queue, info: Any) -> vk::Result {
        let faults = [
            ("suboptimal", vk::Result::SUBOPTIMAL_KHR),
            ("stale-present", vk::Result::ERROR_OUT_OF_DATE_KHR),
            ("lost-present", vk::Result::ERROR_SURFACE_LOST_KHR),
        ];
        let result = call();
        take_census();
        first_due(faults).unwrap_or(result)
    }
}

fn first_due(faults: [(&str, vk::Result); 3]) -> Option<vk::Result> {
    faults.into_iter().find(|(name, _)| state().strikes_once(name)).map(|(_, result)| result)
}

fn may_allocate() -> bool {
    let mut state = state();
    state.allocations += 1;
    let count = state.allocations;
    if let Some(gap) = state.armed("scarce").filter(|gap| **gap <= count) {
        *gap += 1;
        state.allocations = 0;
        return !state.strikes("scarce");
    }
    let may = !state.strikes("no-allocations");
    state.objects += i64::from(may);
    may
}

fn take_census() {
    let mut state = state();
    state.presents += 1;
    let [width, height] = state.extent;
    let line = format!("{} {} {} {width} {height}", state.presents, state.objects, state.bytes());
    // Renamed into place, so that a test never reads half of one.
    let _ = std::fs::write("census.new", line).and_then(|()| std::fs::rename("census.new", "census"));
}
