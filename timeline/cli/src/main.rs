//! The `cueline` command.

mod arguments;
mod check;
mod completions;
mod deps;
mod edit;
mod export;
mod fmt;
mod import;
mod mcp;
mod new;
mod pack;
mod play;
mod render;
mod report;
mod schema;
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
    Edit(edit::Options),
    Render(render::Options),
    Verify(verify::Options),
    Import(import::Options),
    Export(export::Options),
    Check(check::Options),
    Schema(schema::Options),
    New(new::Options),
    Fmt(fmt::Options),
    Deps(deps::Options),
    Pack(pack::Options),
    Mcp(mcp::Options),
    Completions(completions::Options),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Trace(options) => trace::run(&options),
        Command::Verify(options) => verify::run(&options),
        Command::Check(options) => check::run(&options),
        Command::Schema(options) => schema::run(&options),
        Command::Import(options) => import::run(&options),
        Command::Export(options) => export::run(&options),
        Command::Play(options) => play::run(&options),
        Command::Edit(options) => edit::run(&options),
        Command::Render(options) => render::run(&options),
        Command::New(options) => new::run(&options),
        Command::Fmt(options) => fmt::run(&options),
        Command::Deps(options) => deps::run(&options),
        Command::Pack(options) => pack::run(&options),
        Command::Mcp(options) => mcp::run(&options),
        Command::Completions(options) => completions::run(&options),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
