//! What is amiss but does not stop a frame.

use crate::error::{Error, Result};

/// The kind of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WarningCode {
    /// A window is drawn by a software driver.
    SoftwareDevice,
    /// An HDR format was wanted, and the window presents in SDR.
    HdrNotOffered,
    /// The governor has nothing left to give up.
    TargetOutOfReach,
    /// An optional pass could not be built, and frames go without it.
    PassSwitchedOff,
    /// GPU memory ran out, and a window's world is drawn with fewer pixels.
    LowOnMemory,
}

/// Something that a renderer has worked around.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// Its kind.
    pub code: WarningCode,
    /// The device, format, setting or pass that it is about.
    pub object: String,
    /// What is wrong with that.
    pub cause: String,
    /// What a user can do about it.
    pub fix: &'static str,
}

impl std::fmt::Display for Warning {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}; {}", self.object, self.cause, self.fix)
    }
}

#[derive(Default)]
pub struct Warnings(Vec<Warning>);

impl Warnings {
    pub fn all(&self) -> &[Warning] {
        &self.0
    }

    fn has(&self, code: WarningCode, object: &str) -> bool {
        self.0.iter().any(|warning| warning.code == code && warning.object == object)
    }

    /// Keeps and logs it, unless this object already has a warning of this kind.
    pub fn raise(&mut self, code: WarningCode, object: &str, cause: &str) {
        if self.has(code, object) {
            return;
        }
        let fix = match code {
            WarningCode::SoftwareDevice => "install your GPU's Vulkan driver for full speed",
            WarningCode::HdrNotOffered => {
                "turn HDR on for the display (on Linux it needs Wayland), or set `hdr` to off"
            }
            WarningCode::TargetOutOfReach => "lower `target_fps`, `rendersize` or `least_world_scale`",
            WarningCode::PassSwitchedOff => "check its shader, or update the GPU's driver",
            WarningCode::LowOnMemory => "close other programs that use the GPU, or use a smaller window or scene",
        };
        let warning = self.0.push_mut(Warning { code, object: object.into(), cause: cause.into(), fix });
        log::warn!("{warning}");
    }

    /// Lets passes that were switched off be tried again.
    pub fn forgive(&mut self, name: &str) {
        self.0.retain(|warning| warning.code != WarningCode::PassSwitchedOff || warning.object != name);
    }

    /// Records passes that a frame can do without. If they cannot be built, they are never tried again.
    pub fn optional<T>(&mut self, name: &str, record: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        if self.has(WarningCode::PassSwitchedOff, name) {
            return Ok(None);
        }
        match record() {
            Err(error @ (Error::Shader { .. } | Error::Vulkan { .. })) => {
                self.raise(WarningCode::PassSwitchedOff, name, &format!("it is switched off ({error})"));
                Ok(None)
            }
            recorded => recorded.map(Some),
        }
    }
}
