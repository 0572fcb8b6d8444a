//! A Vulkan layer that makes the real device answer as another would, and fail on cue. The product knows nothing of it.
//!
//! `IMITATE` names one of [`DEVICES`]. Below the validation layer, that has every call checked against its limits.
//! `IMITATE_FAULTS` lists the faults of `faults.rs`.

mod chain;
mod devices;
mod faults;
mod queries;
mod script;

use std::process::Command;

pub use devices::{DEVICES, Device};

const LAYER: &str = "VK_LAYER_ALIZARIN_imitation";
const DEVICE: &str = "IMITATE";
const FAULTS: &str = "IMITATE_FAULTS";

/// False only where the whole suite runs on an imitation of a device that has none. Both tracers are then the same.
pub fn expects_ray_tracing() -> bool {
    devices::imitated().is_none_or(|device| device.ray_tracing.is_some())
}

/// Runs a test's child process on the layer.
pub trait Imitating {
    fn imitating(&mut self, device: &str) -> &mut Self;
    fn with_faults(&mut self, faults: &str) -> &mut Self;
}

impl Imitating for Command {
    fn imitating(&mut self, device: &str) -> &mut Self {
        with_layer(self).env(DEVICE, device).env("VK_INSTANCE_LAYERS", format!("VK_LAYER_KHRONOS_validation:{LAYER}"))
    }

    fn with_faults(&mut self, faults: &str) -> &mut Self {
        // Faults come from above the validation layer, which then judges what really reaches the driver.
        let layers = std::env::var("VK_INSTANCE_LAYERS").unwrap_or(LAYER.into());
        with_layer(self).env(FAULTS, faults).env("VK_INSTANCE_LAYERS", layers)
    }
}

fn with_layer(command: &mut Command) -> &mut Command {
    // Cargo builds this library beside the tests, and the loader wants its manifest in a folder that it is told of.
    let folder = std::env::current_exe().unwrap().with_file_name("");
    let manifests = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let layer_path = if std::env::var_os("VK_LAYER_PATH").is_some() { "VK_LAYER_PATH" } else { "VK_ADD_LAYER_PATH" };
    for (variable, folder) in [("LD_LIBRARY_PATH", &*folder), (layer_path, manifests)] {
        let known = std::env::var_os(variable).unwrap_or_default();
        command.env(variable, std::env::join_paths(std::env::split_paths(&known).chain([folder.into()])).unwrap());
    }
    command
}
