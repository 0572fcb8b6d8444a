//! The arena in a window: playing it, and watching replays of it.

mod bindings;
mod console;
#[cfg_attr(all(target_os = "linux", not(feature = "devices")), path = "no_devices.rs")]
mod devices;
mod hands;
mod host;
mod options;
mod run;
mod scores;
mod shell;
mod shooter;
mod sound;
mod spectacle;
mod store;
mod ui;
mod watcher;

pub use console::other_mode;
pub use host::{host, warm_up_other_mode};
pub use options::Options;
pub use shell::{Profile, Shell};
pub use shooter::{Launch, Shooter};
pub use spectacle::Spectacle;
pub use ui::screen::Screen;
pub use watcher::Watcher;
