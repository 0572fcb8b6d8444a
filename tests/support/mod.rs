//! Runs the real binary, with or without a window.

#[cfg(target_os = "linux")]
pub mod desktop;

use std::path::Path;
use std::process::Command;

/// `alizarin` with these arguments and no display, working in `home` and keeping its files there.
pub fn alizarin(home: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_alizarin"));
    command.args(arguments.split_whitespace()).current_dir(home).env("ALIZARIN_HOME", home);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// Its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
