//! The `alizarin` command.

mod app;
mod arena;
mod cli;
mod files;

fn main() -> std::process::ExitCode {
    cli::main()
}
