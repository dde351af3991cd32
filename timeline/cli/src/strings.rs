//! `cueline strings`.

mod csv;
mod export;
mod ids;
mod import;
mod po;
mod sheet;
mod tables;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use cueline_timeline::lint::Texts;

use crate::arguments::assets_folder;
use crate::check::lint;
use crate::report::{self, Failure};

/// Hands lines to translators and voice studios, and takes their work back.
#[derive(Args)]
#[command(after_help = "Examples:\n  \
    cueline strings export assets --lang fr --out fr.po\n  \
    cueline strings import fr.po assets")]
pub struct Options {
    #[command(subcommand)]
    direction: Direction,
}

#[derive(Subcommand)]
enum Direction {
    Export(export::Options),
    Import(import::Options),
}

/// Where the lines are.
#[derive(Args)]
struct Project {
    /// Scenes, timelines, or folders to search. All that they refer to counts too
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder of actions.json and of asset ids [default: the scene's]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
}

impl Project {
    /// Fails if a file cannot be read, since its lines would be left out. Otherwise the warnings
    /// are printed only if `should_warn`.
    fn texts(&self, should_warn: bool) -> Result<Vec<Texts>, Failure> {
        let (texts, found) = lint(assets_folder(self.assets.as_deref())?).texts(&self.paths);
        let faults = || found.findings().iter().map(|it| it.diagnostic());
        let has_failed = found.has_unusable_path() || faults().any(|it| it.is_error());
        faults().filter(|_| should_warn || has_failed).for_each(report::print);
        if has_failed { Err(Failure::Unusable) } else { Ok(texts) }
    }
}

pub fn run(options: &Options) -> Result<(), Failure> {
    match &options.direction {
        Direction::Export(options) => export::run(options),
        Direction::Import(options) => import::run(options),
    }
}

fn parse_language(text: &str) -> Result<String, &'static str> {
    let is_name = |it: &&str| !it.is_empty() && !it.contains(char::is_control);
    Some(text.trim()).filter(is_name).map(String::from).ok_or("expected a language, such as `fr`")
}
