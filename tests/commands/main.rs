//! `render`, `view`, `profile`, `info`, `selftest` and `completions`, through the real binary.
#![cfg(feature = "app")]

mod input;
mod profile;
mod render;
mod reports;
#[path = "../support/mod.rs"]
mod support;
#[cfg(target_os = "linux")]
mod viewer;

use support::assert_fails;
