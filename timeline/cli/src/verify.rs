//! `cueline verify`.

use std::path::PathBuf;

use clap::Args;
use cueline_engine::Time;
use cueline_engine::assets::Printable;
use cueline_timeline::testing::{Law, Laws};

use crate::arguments::{load_script, parse_time};
use crate::report::{self, Failure, count};
use crate::scene::SceneFiles;

/// Tries whether play, scrub, skip, save and stop all agree in a scene.
#[derive(Args)]
#[command(
    after_help = "The five laws are: any step size, scrub is play, skip is watching, save anywhere, and nothing is\n\
    left behind. The exit status is 1 if one does not hold. Without --script, each hold is released\n\
    after a second, with each option in turn.\n\n\
    Example:\n  cueline verify ruin.scene.json --until 20"
)]
pub struct Options {
    #[command(flatten)]
    files: SceneFiles,
    /// A JSON list of commands to give on the way
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Stop at so many seconds [default: when nothing new is left to show]
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    until: Option<Time>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    // Loaded once aloud, so that its warnings are printed once.
    options.files.load()?;
    let mut laws = Laws::of(|| options.files.load_with(|_| {}));
    if let Some(script) = load_script(options.script.as_deref())? {
        laws = laws.with_script(script);
    }
    if let Some(until) = options.until {
        laws = laws.until(until);
    }
    let verdict = laws.check()?;
    let line = |law| match (verdict.breaches().iter().find(|it| it.law == law), verdict.trials(law))
    {
        (Some(breach), _) => breach.to_string(),
        (None, 0) => format!("{law} has nothing to be tried on"),
        (None, trials) => format!("{law} holds in {}", count(trials, "trial")),
    };
    let notes = verdict.notes().map(|note| format!("note: {}", Printable(note)));
    report::say(Law::ALL.iter().copied().map(line).chain(notes))?;
    if verdict.breaches().is_empty() { Ok(()) } else { Err(Failure::Faults) }
}
