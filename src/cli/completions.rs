//! `alizarin completions`.

/// Print a completion script for a shell
#[derive(clap::Args)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<()> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::command(), "alizarin", &mut script);
        Ok(super::print(String::from_utf8(script)?.trim_end())?)
    }
}
