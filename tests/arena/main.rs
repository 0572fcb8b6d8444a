//! The game and its replays, through the real binary.
#![cfg(feature = "app")]

mod replays;
#[cfg(target_os = "linux")]
mod window;

use std::path::Path;
use std::process::Command;

/// `alizarin` with these arguments, working in `home` and keeping its files there.
fn alizarin(home: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_alizarin"));
    command.args(arguments.split_whitespace()).current_dir(home).env("ALIZARIN_HOME", home);
    command
}

/// Its standard output.
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
