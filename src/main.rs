//! The `alizarin` command.

mod app;
#[allow(dead_code, unused_imports, reason = "nothing draws the arena yet")]
mod arena;
mod cli;
mod files;

fn main() -> std::process::ExitCode {
    cli::main()
}
