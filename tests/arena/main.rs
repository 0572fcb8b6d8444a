//! The game and its replays, through the real binary.
#![cfg(feature = "app")]

mod replays;
#[path = "../support/mod.rs"]
mod support;
#[cfg(target_os = "linux")]
mod views;
#[cfg(target_os = "linux")]
mod window;
