//! `alizarin info`.

use std::fmt::Write;

use alizarin::scene::Showcase;
use alizarin::{DeviceInfo, Settings};
use anyhow::{Result, ensure};
use serde_json::json;

use crate::app::{name_of, settings_by_name};

/// List the Vulkan devices, the built-in scenes and the settings. It fails if no device can draw
#[derive(clap::Args)]
pub struct Info {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let (devices, scenes) = (alizarin::devices()?, Vec::from_iter(Showcase::names()));
        let version = env!("CARGO_PKG_VERSION");
        let report = match self.json {
            true => format!(
                "{:#}",
                json!({"version": version, "devices": devices, "scenes": scenes, "settings": settings_by_name(&Settings::default())})
            ),
            false => describe(version, &devices, &scenes)?,
        };
        super::print(&report)?;
        ensure!(
            devices.iter().any(|device| device.missing.is_empty()),
            "no device can draw; install or update a Vulkan 1.3 driver"
        );
        Ok(())
    }
}

fn describe(version: &str, devices: &[DeviceInfo], scenes: &[&str]) -> Result<String> {
    let mut text = format!("alizarin {version}\n\nDevices\n");
    for DeviceInfo { index, name, kind, driver, vulkan, ray_tracing, missing, .. } in devices {
        let ability = match (missing.is_empty(), ray_tracing) {
            (true, true) => "traces rays with its own pipelines".into(),
            (true, false) => "traces rays in compute".into(),
            (false, _) => format!("cannot draw: it lacks {}", missing.join(", ")),
        };
        writeln!(text, "  {index}  {name} ({}), Vulkan {vulkan}, {driver}\n     {ability}", name_of(kind))?;
    }
    write!(text, "\nScenes\n  {}\n\nSettings", scenes.join(", "))?;
    for (name, value) in settings_by_name(&Settings::default()) {
        let range = Settings::range(&name).map(|range| format!("{} to {}", range.start(), range.end()));
        let line = format!("\n  {name:22}{:10}{}", name_of(&value), range.unwrap_or_default());
        text += line.trim_end();
    }
    Ok(text)
}
