//! The `alizarin` command.

mod app;
mod arena;
mod cli;
mod files;
#[cfg(test)]
mod fuzz;
mod spelling;

fn main() -> std::process::ExitCode {
    cli::main()
}
