//! The Vulkan loader, which all of a process's renderers share.
//!
//! Vulkan lets threads make and destroy instances and devices at once, but NVIDIA's Linux driver has crashed and hung
//! on that, as users of wgpu and of blade report too.

use std::sync::{LazyLock, Mutex, MutexGuard, Once};

use ash::vk;

use super::device::lock;
use super::instance::INSTALL_ADVICE;
use crate::error::{Error, Result};

/// It is never unloaded.
pub(super) fn entry() -> Result<&'static ash::Entry> {
    // SAFETY: the Vulkan loader's initialisers have no preconditions.
    static ENTRY: LazyLock<Result<ash::Entry, ash::LoadingError>> = LazyLock::new(|| unsafe { ash::Entry::load() });
    ENTRY.as_ref().map_err(|cause| Error::NoDevice(format!("no Vulkan loader was found ({cause}); {INSTALL_ADVICE}")))
}

/// Hold this during a call that changes or walks the process's instances and devices.
pub(super) fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    lock(&TURN)
}

/// Call in a turn, before destroying an instance. The loader unloads a driver with its last instance, though threads
/// that have used it still run its code as they end. So one bare instance is left for good.
pub(super) fn keep_drivers_loaded(entry: &ash::Entry) {
    static KEPT: Once = Once::new();
    // SAFETY: the description is complete. A failure only loses the protection.
    KEPT.call_once(|| _ = unsafe { entry.create_instance(&vk::InstanceCreateInfo::default(), None) });
}
