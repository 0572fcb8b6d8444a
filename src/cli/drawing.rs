//! The flags that every command that draws takes.

use std::path::PathBuf;

use alizarin::glam::UVec2;
use alizarin::{DebugView, Hdr, Options, Preset, Settings, Validation};
use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::profiling::Profiling;
use crate::app::name_of;

#[derive(clap::Args)]
#[command(next_help_heading = "Drawing")]
pub struct Drawing {
    /// Output pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// The trade of quality against time [default: balanced]
    #[arg(long, value_name = "NAME", value_parser = one_of(&Preset::ALL))]
    preset: Option<Preset>,
    /// One setting, over the preset; repeatable. `alizarin info` lists them
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Show one stage of the frame
    #[arg(long, value_name = "NAME", value_parser = one_of(&DebugView::ALL))]
    debug_view: Option<DebugView>,
    /// Trace in compute, and enable no ray-tracing extension
    #[arg(long)]
    fallback_bvh: bool,
    /// Part of a device's name, or its index [default: the best]
    #[arg(long, value_name = "NAME")]
    gpu: Option<String>,
    /// How a window presents [default: auto, which is HDR where the display is in HDR mode]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(&Hdr::ALL))]
    hdr: Option<Hdr>,
    /// Turn on Khronos validation; any message from it makes the exit status 1
    #[arg(long)]
    validate: bool,
    /// Write the run's puffin frames
    #[arg(long, value_name = "FILE.puffin")]
    profile: Option<PathBuf>,
    /// Serve puffin_viewer on HOST:PORT, or on a port of this machine [default address: 127.0.0.1:8585]
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "8585", value_parser = address)]
    puffin_server: Option<String>,
}

impl Drawing {
    /// Runs `draw` with the flags applied over `settings`, then saves the profile and judges the validation.
    ///
    /// `draw` must drop its renderers, so that their teardown is validated too.
    pub fn run<T>(&self, settings: Settings, draw: impl FnOnce(&Options) -> Result<T>) -> Result<T> {
        let options = Options {
            gpu: self.gpu.clone(),
            fallback_bvh: self.fallback_bvh,
            validation: self.validate.then(Validation::default),
            settings: self.applied_to(settings)?,
        };
        let profiling = Profiling::start(self.profile.as_deref(), self.puffin_server.as_deref())?;
        let drawn = draw(&options);
        // A run that failed is saved too, and its own error comes first.
        let saved = profiling.save();
        let drawn = drawn.and_then(|drawn| saved.map(|()| drawn))?;
        let messages = options.validation.map_or(0, |validation| validation.messages().len());
        ensure!(messages == 0, "the validation layer gave {messages} messages");
        Ok(drawn)
    }

    /// The size of a picture that is drawn with no window.
    pub fn offscreen_size(&self) -> UVec2 {
        self.size.unwrap_or(UVec2::new(1280, 720))
    }

    fn applied_to(&self, mut settings: Settings) -> Result<Settings> {
        if let Some(preset) = self.preset {
            settings.apply(preset);
        }
        settings.debug_view = self.debug_view.unwrap_or(settings.debug_view);
        settings.hdr = self.hdr.unwrap_or(settings.hdr);
        self.set.iter().try_for_each(|(key, value)| settings.set(key, value))?;
        Ok(settings)
    }
}

/// Takes one of these values, by the name that it has in settings.
pub fn one_of<T: serde::Serialize + Copy + Send + Sync>(values: &'static [T]) -> impl TypedValueParser<Value = T> {
    let find = |name: String| values.iter().copied().find(|value| name_of(value) == name).ok_or("no such value");
    PossibleValuesParser::new(values.iter().map(|value| &*name_of(value).leak())).try_map(find)
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    let sides = text.split_once(['x', 'X', '×']).and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    sides
        .map(UVec2::from)
        .filter(|size| size.min_element() > 0)
        .ok_or("expected a width and a height, such as 1280x720")
}

fn address(text: &str) -> Result<String, &'static str> {
    let (host, port) = text.rsplit_once(':').unwrap_or(("", text));
    let port: u16 =
        port.parse().map_err(|_| "expected HOST:PORT or a port; put a scene or a replay before this flag")?;
    Ok(format!("{}:{port}", if host.is_empty() { "127.0.0.1" } else { host }))
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected a setting and its value, such as gi=false")?;
    Settings::default().set(key, value).map_err(|error| error.to_string())?;
    Ok((key.into(), value.into()))
}
