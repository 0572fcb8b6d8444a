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

use std::process::Command;

#[track_caller]
fn assert_fails(command: &mut Command, status: i32, words: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(status) && message.contains(words),
        "{command:?}: {}: {message}",
        output.status
    );
}
