//! Cuts what a device says of itself down to the imitated one. It never claims more than the real one has.

use std::ffi::{CStr, CString, c_char};
use std::ptr::{null, null_mut};

use ash::vk::{self, FormatFeatureFlags2 as Uses, TaggedStructure};

use crate::chain::{chained, hooks};
use crate::devices::Device;

hooks! { next, call;
    fn vkGetPhysicalDeviceProperties(physical: vk::PhysicalDevice, answer: *mut vk::PhysicalDeviceProperties) {
        call();
        device().cut_properties(&mut *answer);
    }

    fn vkGetPhysicalDeviceProperties2(physical: vk::PhysicalDevice, answer: *mut vk::PhysicalDeviceProperties2) {
        call();
        device().cut_properties(&mut (*answer).properties);
        let Some(tracing) = &device().ray_tracing else { return };
        edit(answer, |limits: &mut vk::PhysicalDeviceRayTracingPipelinePropertiesKHR| {
            lower(&mut limits.max_ray_recursion_depth, tracing.recursion);
            raise(&mut limits.shader_group_base_alignment, tracing.table_alignment);
        });
        edit(answer, |limits: &mut vk::PhysicalDeviceAccelerationStructurePropertiesKHR| {
            raise(&mut limits.min_acceleration_structure_scratch_offset_alignment, tracing.scratch_alignment);
        });
    }

    fn vkGetPhysicalDeviceFeatures(physical: vk::PhysicalDevice, answer: *mut vk::PhysicalDeviceFeatures) {
        call();
        device().cut_features(&mut *answer);
    }

    fn vkGetPhysicalDeviceFeatures2(physical: vk::PhysicalDevice, answer: *mut vk::PhysicalDeviceFeatures2) {
        call();
        device().cut_features(&mut (*answer).features);
        edit(answer, |features: &mut vk::PhysicalDeviceVulkan12Features| {
            features.shader_float16 &= u32::from(device().has_half_floats);
            features.shader_buffer_int64_atomics &= u32::from(!device().is_frugal);
            features.shader_shared_int64_atomics &= u32::from(!device().is_frugal);
            features.runtime_descriptor_array &= u32::from(device().is_bindless);
        });
    }

    fn vkGetPhysicalDeviceFormatProperties2(
        physical: vk::PhysicalDevice,
        format: vk::Format,
        answer: *mut vk::FormatProperties2
    ) {
        call();
        let lacking = device().lacking_uses(format);
        (*answer).format_properties.optimal_tiling_features &= !vk::FormatFeatureFlags::from_raw(lacking.as_raw() as u32);
        edit(answer, |uses: &mut vk::FormatProperties3| uses.optimal_tiling_features &= !lacking);
    }

    fn vkEnumerateDeviceExtensionProperties(
        physical: vk::PhysicalDevice,
        layer: *const c_char,
        count: *mut u32,
        answer: *mut vk::ExtensionProperties
    ) -> vk::Result {
        let mut offered = 0;
        if !layer.is_null() || next(physical, null(), &mut offered, null_mut()) != vk::Result::SUCCESS {
            return call();
        }
        let mut extensions = vec![vk::ExtensionProperties::default(); offered as usize];
        let result = next(physical, null(), &mut offered, extensions.as_mut_ptr());
        extensions.retain(|extension| device().has_extension(extension.extension_name_as_c_str().unwrap()));
        *count = if answer.is_null() { u32::MAX } else { *count }.min(extensions.len() as u32);
        if !answer.is_null() {
            answer.copy_from(extensions.as_ptr(), *count as usize);
        }
        if (*count as usize) < extensions.len() { vk::Result::INCOMPLETE } else { result }
    }
}

fn device() -> &'static Device {
    crate::devices::imitated().expect("these are hooked only to imitate a device")
}

/// Changes the structure of one type in an answer's chain, if it has one.
unsafe fn edit<T: TaggedStructure>(answer: *mut impl Sized, change: impl Fn(&mut T)) {
    // SAFETY: the answer starts a chain, and a structure's tag says what it is.
    unsafe {
        let found = chained(answer.cast()).filter(|&structure| (*structure).s_type == T::STRUCTURE_TYPE);
        found.for_each(|structure| change(&mut *structure.cast()));
    }
}

fn lower(limit: &mut u32, most: u32) {
    *limit = most.min(*limit);
}

fn raise(alignment: &mut u32, least: u32) {
    *alignment = least.max(*alignment);
}

impl Device {
    fn cut_properties(&self, properties: &mut vk::PhysicalDeviceProperties) {
        let name = format!("{} as {}", properties.device_name_as_c_str().unwrap().to_string_lossy(), self.name);
        *properties = properties.device_name(&CString::new(name).unwrap()).unwrap().device_type(self.kind);
        let limits = &mut properties.limits;
        lower(&mut limits.max_push_constants_size, self.push_bytes);
        limits.min_uniform_buffer_offset_alignment = 256;
        if self.is_frugal {
            lower(&mut limits.max_per_stage_descriptor_storage_images, 16);
            lower(&mut limits.max_per_stage_descriptor_sampled_images, 200);
        }
    }

    fn cut_features(&self, features: &mut vk::PhysicalDeviceFeatures) {
        features.shader_storage_image_read_without_format &= u32::from(!self.is_frugal);
    }

    fn has_extension(&self, name: &CStr) -> bool {
        let has = |part| name.to_string_lossy().contains(part);
        match &self.ray_tracing {
            None => !has("_ray_") && !has("acceleration_structure"),
            Some(tracing) => tracing.has_queries || !has("ray_query"),
        }
    }

    /// With those that Vulkan leaves to each device, whichever is imitated.
    fn lacking_uses(&self, format: vk::Format) -> Uses {
        use vk::Format;
        let optional = match format {
            Format::D24_UNORM_S8_UINT if !self.has_depth_24 => !Uses::empty(),
            Format::R8G8B8A8_SRGB | Format::B8G8R8A8_UNORM | Format::E5B9G9R9_UFLOAT_PACK32 => Uses::STORAGE_IMAGE,
            Format::R32_SFLOAT | Format::R32G32B32A32_SFLOAT => Uses::SAMPLED_IMAGE_FILTER_LINEAR,
            _ => Uses::empty(),
        };
        if self.is_frugal { optional | Uses::STORAGE_READ_WITHOUT_FORMAT } else { optional }
    }
}
