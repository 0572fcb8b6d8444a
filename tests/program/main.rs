//! The `alizarin` program, run as its users run it.
#![cfg(feature = "app")]

mod arena;
mod commands;
#[cfg(target_os = "linux")]
mod device;
mod support;
