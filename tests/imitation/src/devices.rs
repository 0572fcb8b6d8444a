//! Real devices' limits, from the dumps in Khronos' Vulkan-Profiles. Subgroup sizes cannot be imitated.

use ash::vk::PhysicalDeviceType as Kind;

pub struct Device {
    pub name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) push_bytes: u32,
    pub ray_tracing: Option<RayTracing>,
    pub(crate) has_half_floats: bool,
    pub(crate) has_depth_24: bool,
    /// No 64-bit atomics or storage reads without a format, and few images a stage unless they are update-after-bind.
    pub(crate) is_frugal: bool,
    pub(crate) is_bindless: bool,
}

pub struct RayTracing {
    pub(crate) recursion: u32,
    pub(crate) table_alignment: u32,
    pub(crate) scratch_alignment: u32,
    pub(crate) has_queries: bool,
}

const fn tracing(
    recursion: u32,
    table_alignment: u32,
    scratch_alignment: u32,
    has_queries: bool,
) -> Option<RayTracing> {
    Some(RayTracing { recursion, table_alignment, scratch_alignment, has_queries })
}

const RTX: Device = Device {
    name: "rtx-2060",
    kind: Kind::DISCRETE_GPU,
    push_bytes: 256,
    ray_tracing: tracing(31, 64, 128, true),
    has_half_floats: true,
    has_depth_24: true,
    is_frugal: false,
    is_bindless: true,
};

/// Those that the renderer must run on.
pub static DEVICES: [Device; 6] = [
    RTX,
    Device { name: "rx-6800", push_bytes: 128, ray_tracing: tracing(1, 64, 256, true), has_depth_24: false, ..RTX },
    Device { name: "arc-b580", ray_tracing: tracing(13, 32, 128, true), ..RTX },
    Device { name: "gtx-1060", ray_tracing: tracing(31, 64, 128, false), has_half_floats: false, ..RTX },
    Device { name: "rx-580", push_bytes: 128, ray_tracing: None, has_half_floats: false, has_depth_24: false, ..RTX },
    Device { name: "uhd-620", kind: Kind::INTEGRATED_GPU, ray_tracing: None, is_frugal: true, ..RTX },
];

/// Debian 12's lavapipe, and one below Vulkan's own minimum, which shows that validation holds us to an imitation.
static UNFIT: [Device; 2] = [
    Device { name: "mesa-22", kind: Kind::CPU, ray_tracing: None, is_bindless: false, ..RTX },
    Device { name: "too-small", push_bytes: 64, ray_tracing: None, ..RTX },
];

pub(crate) fn imitated() -> Option<&'static Device> {
    let name = std::env::var(crate::DEVICE).ok()?;
    let device = DEVICES.iter().chain(&UNFIT).find(|device| device.name == name);
    Some(device.unwrap_or_else(|| panic!("there is no imitation of `{name}`")))
}
