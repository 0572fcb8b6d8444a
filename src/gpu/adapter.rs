//! What each physical device can do, and which one to use.

use std::ffi::CStr;

use ash::{khr, vk};

use super::instance::INSTALL_ADVICE;
use super::{Instance, Making, Surface, loader};
use crate::error::{Error, Result};

pub(super) const RAY_TRACING_EXTENSIONS: [&CStr; 3] =
    [khr::ray_tracing_pipeline::NAME, khr::acceleration_structure::NAME, khr::deferred_host_operations::NAME];

/// What sort of device it is, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DeviceKind {
    /// A graphics card.
    Discrete,
    /// Shares the processor's memory.
    Integrated,
    /// Virtual, or unknown.
    Other,
    /// Runs on the processor.
    Software,
}

/// A Vulkan device of this machine.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Its place in the driver's list.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// What sort it is.
    pub kind: DeviceKind,
    /// Its driver's name and version.
    pub driver: String,
    /// The Vulkan version that it offers.
    pub vulkan: String,
    /// Whether it has ray-tracing pipelines.
    pub ray_tracing: bool,
    /// What it lacks to run the renderer; empty if it can.
    pub missing: Vec<&'static str>,
}

/// The features that the renderer asks of every device.
#[derive(Default)]
pub(super) struct Features {
    pub core: vk::PhysicalDeviceFeatures,
    pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
    pub v13: vk::PhysicalDeviceVulkan13Features<'static>,
}

impl Features {
    pub fn required(&mut self) -> [(&'static str, &mut vk::Bool32); 13] {
        let Self { core, v12, v13 } = self;
        [
            ("shaderInt64", &mut core.shader_int64),
            ("shaderSampledImageArrayDynamicIndexing", &mut core.shader_sampled_image_array_dynamic_indexing),
            ("bufferDeviceAddress", &mut v12.buffer_device_address),
            ("scalarBlockLayout", &mut v12.scalar_block_layout),
            ("timelineSemaphore", &mut v12.timeline_semaphore),
            ("runtimeDescriptorArray", &mut v12.runtime_descriptor_array),
            ("descriptorBindingPartiallyBound", &mut v12.descriptor_binding_partially_bound),
            (
                "descriptorBindingSampledImageUpdateAfterBind",
                &mut v12.descriptor_binding_sampled_image_update_after_bind,
            ),
            ("descriptorBindingUpdateUnusedWhilePending", &mut v12.descriptor_binding_update_unused_while_pending),
            ("shaderSampledImageArrayNonUniformIndexing", &mut v12.shader_sampled_image_array_non_uniform_indexing),
            ("dynamicRendering", &mut v13.dynamic_rendering),
            ("synchronization2", &mut v13.synchronization2),
            ("shaderDemoteToHelperInvocation", &mut v13.shader_demote_to_helper_invocation),
        ]
    }
}

pub(super) struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub properties: vk::PhysicalDeviceProperties,
    pub queue_family: u32,
    pub timestamp_bits: u32,
    extensions: Vec<vk::ExtensionProperties>,
}

impl Adapter {
    /// `allows` says which queue families may be used.
    pub fn inspect(
        instance: &Instance,
        index: usize,
        raw: vk::PhysicalDevice,
        allows: impl Fn(u32) -> bool,
    ) -> Result<Self> {
        let vulkan = &instance.raw;
        // SAFETY: `raw` came from this instance.
        let (properties, families, extensions) = unsafe {
            (
                vulkan.get_physical_device_properties(raw),
                vulkan.get_physical_device_queue_family_properties(raw),
                vulkan.enumerate_device_extension_properties(raw).making("the device list")?,
            )
        };
        let family = families.iter().zip(0..).find(|(family, index)| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE) && allows(*index)
        });
        let text = |text: Result<&CStr, _>| text.unwrap_or_default().to_string_lossy().into_owned();
        let version = properties.api_version;
        let mut adapter = Self {
            raw,
            properties,
            extensions,
            queue_family: family.map_or(0, |(_, index)| index),
            timestamp_bits: family.map_or(0, |(family, _)| family.timestamp_valid_bits),
            info: DeviceInfo {
                index,
                name: text(properties.device_name_as_c_str()),
                kind: match properties.device_type {
                    vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
                    vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
                    vk::PhysicalDeviceType::CPU => DeviceKind::Software,
                    _ => DeviceKind::Other,
                },
                driver: String::new(),
                vulkan: format!("{}.{}", vk::api_version_major(version), vk::api_version_minor(version)),
                ray_tracing: false,
                missing: Vec::new(),
            },
        };
        if family.is_none() {
            adapter.info.missing.push("a graphics queue that can present to the window");
        }
        if version < vk::API_VERSION_1_3 {
            adapter.info.missing.push("Vulkan 1.3");
            return Ok(adapter);
        }

        let mut features = Features::default();
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut query =
            vk::PhysicalDeviceFeatures2::default().push_next(&mut features.v12).push_next(&mut features.v13);
        // SAFETY: a Vulkan 1.3 device knows every chained structure.
        unsafe {
            vulkan.get_physical_device_features2(raw, &mut query);
            vulkan.get_physical_device_properties2(
                raw,
                &mut vk::PhysicalDeviceProperties2::default().push_next(&mut driver),
            );
        }
        features.core = query.features;
        let lacking = features.required().into_iter().filter(|(_, present)| **present == vk::FALSE);
        adapter.info.missing.extend(lacking.map(|(name, _)| name));
        adapter.info.driver =
            format!("{} {}", text(driver.driver_name_as_c_str()), text(driver.driver_info_as_c_str()));
        // These extensions oblige a driver to offer their main features.
        adapter.info.ray_tracing = RAY_TRACING_EXTENSIONS.iter().all(|name| adapter.offers(name));
        Ok(adapter)
    }

    pub fn offers(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
    }
}

impl Instance {
    fn adapters(&self, surface: Option<&Surface>) -> Result<Vec<Adapter>> {
        let _turn = loader::take_turn();
        // SAFETY: the instance is alive. A loader whose drivers find no hardware fails here, which means no device.
        let devices = unsafe { self.raw.enumerate_physical_devices() }.unwrap_or_default();
        let inspect = |(index, raw)| {
            Adapter::inspect(self, index, raw, |family| {
                surface.is_none_or(|surface| surface.is_presentable(raw, family))
            })
        };
        devices.into_iter().enumerate().map(inspect).collect()
    }

    pub fn devices(&self) -> Result<Vec<DeviceInfo>> {
        Ok(self.adapters(None)?.into_iter().map(|adapter| adapter.info).collect())
    }

    pub(super) fn choose_adapter(&self, wanted: Option<&str>, surface: Option<&Surface>) -> Result<Adapter> {
        let mut adapters = self.adapters(surface)?;
        let devices: Vec<_> = adapters.iter().map(|adapter| adapter.info.clone()).collect();
        Ok(adapters.swap_remove(choose(&devices, wanted).map_err(Error::NoDevice)?))
    }
}

/// The best usable device among those that `wanted`, an index or part of a name, allows.
fn choose(devices: &[DeviceInfo], wanted: Option<&str>) -> Result<usize, String> {
    let is_allowed = |device: &&DeviceInfo| match wanted {
        None => true,
        // A number past the list's end is part of a name, like 3060.
        Some(wanted) => match wanted.parse::<usize>() {
            Ok(index) if index < devices.len() => index == device.index,
            _ => device.name.to_lowercase().contains(&wanted.to_lowercase()),
        },
    };
    let allowed = devices.iter().filter(is_allowed);
    match allowed.min_by_key(|device| (!device.missing.is_empty(), device.kind, !device.ray_tracing)) {
        Some(device) if device.missing.is_empty() => Ok(device.index),
        Some(device) => Err(format!("{} lacks {}; {INSTALL_ADVICE}", device.name, device.missing.join(", "))),
        None if devices.is_empty() => Err(format!("Vulkan found no device; {INSTALL_ADVICE}")),
        None => {
            let names: Vec<_> = devices.iter().map(|device| format!("{}: {}", device.index, device.name)).collect();
            Err(format!("no GPU matches `{}`; there is {}", wanted.unwrap_or_default(), names.join(", ")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn machine() -> Vec<DeviceInfo> {
        let devices = [
            ("llvmpipe", DeviceKind::Software, true, vec![]),
            ("Intel UHD 620", DeviceKind::Integrated, false, vec![]),
            ("GeForce GT 710", DeviceKind::Discrete, false, vec!["Vulkan 1.3"]),
            ("GeForce RTX 3060", DeviceKind::Discrete, true, vec![]),
        ];
        let describe = |(index, (name, kind, ray_tracing, missing)): (_, (&str, _, _, _))| {
            let (driver, vulkan) = Default::default();
            DeviceInfo { index, name: name.into(), kind, driver, vulkan, ray_tracing, missing }
        };
        devices.into_iter().enumerate().map(describe).collect()
    }

    #[test]
    fn the_best_usable_device_is_chosen() {
        assert_eq!(choose(&machine(), None), Ok(3));
        assert_eq!(choose(&machine()[..3], None), Ok(1));
    }

    #[test]
    fn a_device_is_picked_by_index_or_by_part_of_its_name() {
        for (wanted, index) in [("0", 0), ("uhd", 1), ("3060", 3), ("geforce", 3)] {
            assert_eq!(choose(&machine(), Some(wanted)), Ok(index));
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        assert!(choose(&machine(), Some("2")).unwrap_err().starts_with("GeForce GT 710 lacks Vulkan 1.3"));
        assert!(choose(&machine(), Some("radeon")).unwrap_err().contains("1: Intel UHD 620"));
        assert!(choose(&[], None).unwrap_err().contains("no device"));
    }
}
