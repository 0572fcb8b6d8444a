//! The white and peak of a window's display. Vulkan has no query for either, so each system is asked in its own way.

#[cfg_attr(target_os = "linux", path = "wayland.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos", windows)), path = "unknown.rs")]
mod system;

use std::sync::Arc;

use crate::gpu::Window;

/// What a system says of a display.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels {
    pub white_nits: f32,
    pub peak_nits: f32,
    /// Whether it is in HDR mode.
    pub is_hdr: bool,
    /// Whether a signal's nits are shown as they are. If not, the system puts the signal's white at its own.
    pub is_absolute: bool,
}

impl Levels {
    /// For a format that was asked for by name, on a system that says nothing.
    pub const UNKNOWN: Self = Self { white_nits: 203.0, peak_nits: 1000.0, is_hdr: false, is_absolute: cfg!(windows) };
}

/// Follows a window from display to display, and through changes of their settings.
pub struct Probe {
    system: Option<system::Probe>,
    /// Keeps the handles in `system` valid, so it is dropped after that.
    _window: Arc<dyn Window>,
}

impl Probe {
    pub fn new(window: Arc<dyn Window>) -> Self {
        Self { system: system::Probe::new(&*window), _window: window }
    }

    /// Cheap enough for every frame.
    pub fn levels(&mut self) -> Option<Levels> {
        self.system.as_mut()?.levels().filter(|levels| levels.white_nits > 0.0 && levels.peak_nits.is_finite())
    }
}
