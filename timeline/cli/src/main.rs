//! The `cueline` command.

mod arguments;
mod play;
mod render;
mod report;
mod trace;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::report::Failure;

/// Plays cutscenes, and says what happened.
///
/// The exit status is 0 when done, with warnings or not, 1 if a check found faults, and 2 for input that cannot be used.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Trace(trace::Options),
    Play(play::Options),
    Render(render::Options),
    Verify(verify::Options),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Trace(options) => trace::run(&options),
        Command::Verify(options) => verify::run(&options),
        Command::Play(options) => play::run(&options),
        Command::Render(options) => render::run(&options),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
