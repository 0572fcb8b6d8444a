//! `render`, `view`, `profile`, `info`, `selftest` and `completions`.

mod input;
mod profile;
mod render;
mod reports;
#[cfg(target_os = "linux")]
mod viewer;
