//! The game and its replays.

mod replays;
#[cfg(target_os = "linux")]
mod views;
#[cfg(target_os = "linux")]
mod window;
