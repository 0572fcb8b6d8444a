//! `alizarin completions`.

use clap::CommandFactory;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  alizarin completions bash > ~/.local/share/bash-completion/completions/alizarin")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<()> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), "alizarin", &mut script);
        Ok(super::print(String::from_utf8(script)?.trim_end())?)
    }
}
