//! The `cueline` command. Each subcommand is a module with its `Options` and a `run`.

mod arguments;
mod check;
mod choose;
mod completions;
mod deps;
mod edit;
#[cfg(test)]
mod examples;
mod export;
mod fbx;
mod fmt;
mod foreign;
mod graph;
mod import;
mod interrupt;
mod mcp;
mod new;
mod pack;
mod paths;
mod play;
mod profile;
#[cfg(test)]
mod reference;
mod rename;
mod render;
mod report;
mod rig;
mod ripple;
mod scene;
mod schema;
mod stage;
mod stepping;
mod strings;
mod trace;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::report::Failure;

/// Writes, plays, checks and ships cutscenes.
#[derive(Parser)]
#[command(
    version,
    after_help = "The exit status is 0 when done, even with warnings, 1 if a check found faults, and 2 for input\n\
    that cannot be used.\n\n\
    Example:\n  cueline new project my-game\n  cueline play my-game/main.scene.json"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// In the order of a cutscene's life, which `--help` shows.
#[derive(Subcommand)]
enum Command {
    New(new::Options),
    Stage(stage::Options),
    Import(import::Options),
    Rig(rig::Options),
    Edit(edit::Options),
    /// Inserts time in a timeline, and in those that it plays.
    Insert(ripple::Options),
    /// Removes time from a timeline, and from those that it plays.
    Remove(ripple::Options),
    Rename(rename::Options),
    Fmt(fmt::Options),
    Play(play::Options),
    Trace(trace::Options),
    Check(check::Options),
    Verify(verify::Options),
    Profile(profile::Options),
    Deps(deps::Options),
    Strings(strings::Options),
    Render(render::Options),
    Export(export::Options),
    Pack(pack::Options),
    Schema(schema::Options),
    Mcp(mcp::Options),
    Completions(completions::Options),
}

fn main() -> ExitCode {
    cueline_engine::profile::count_heap_with(profile::bytes_in_use);
    let outcome = match Cli::parse().command {
        Command::New(options) => new::run(&options),
        Command::Stage(options) => stage::run(&options),
        Command::Import(options) => import::run(&options),
        Command::Rig(options) => rig::run(&options),
        Command::Edit(options) => edit::run(&options),
        Command::Insert(options) => ripple::run(&options, false),
        Command::Remove(options) => ripple::run(&options, true),
        Command::Rename(options) => rename::run(&options),
        Command::Fmt(options) => fmt::run(&options),
        Command::Play(options) => play::run(&options),
        Command::Trace(options) => trace::run(&options),
        Command::Check(options) => check::run(&options),
        Command::Verify(options) => verify::run(&options),
        Command::Profile(options) => profile::run(&options),
        Command::Deps(options) => deps::run(&options),
        Command::Strings(options) => strings::run(&options),
        Command::Render(options) => render::run(&options),
        Command::Export(options) => export::run(&options),
        Command::Pack(options) => pack::run(&options),
        Command::Schema(options) => schema::run(&options),
        Command::Mcp(options) => mcp::run(&options),
        Command::Completions(options) => completions::run(&options),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
