//! `cueline completions`.

use std::io::{self, Write};

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Cli;
use crate::report::Failure;

/// Prints a script that makes a shell complete these commands.
#[derive(Args)]
#[command(after_help = "Examples:\n  \
    cueline completions bash > ~/.local/share/bash-completion/completions/cueline\n  \
    cueline completions fish > ~/.config/fish/completions/cueline.fish")]
pub struct Options {
    /// The shell to write for
    shell: Shell,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    // Written to memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut Cli::command(), "cueline", &mut script);
    Ok(io::stdout().lock().write_all(&script)?)
}
