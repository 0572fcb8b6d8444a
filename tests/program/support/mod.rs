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

#[track_caller]
pub fn assert_fails(command: &mut Command, status: i32, words: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(status) && message.contains(words),
        "{command:?}: {}: {message}",
        output.status
    );
}

pub fn read_json(path: &Path) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// In levels of 255.
pub fn mean_difference(a: &Path, b: &Path) -> f32 {
    let [a, b] = [a, b].map(|path| alizarin::image::open(path).unwrap().into_rgb8());
    a.iter().zip(b.iter()).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / a.len() as f32
}

/// What `--stats` calls the tracer that is used unless a flag says otherwise.
pub fn usual_tracer() -> &'static str {
    if imitation::expects_ray_tracing() { "pipeline" } else { "bvh" }
}
