//! `redoubt completions`

use anyhow::Result;
use clap::CommandFactory;

use super::{Cli, Verdict, output};

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt completions bash > ~/.local/share/bash-completion/completions/redoubt")]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<Verdict> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "redoubt", &mut script);
        output::say(String::from_utf8(script)?).map(|()| Verdict::Passed)
    }
}
