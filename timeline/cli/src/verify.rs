//! `cueline verify`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use cueline_engine::Time;
use cueline_engine::assets::Printable;
use cueline_timeline::testing::{Law, Laws};

use crate::arguments::{SceneFiles, load_script, parse_time};
use crate::report::Failure;

/// Tries the five laws on a scene: any step size, scrub is play, skip is watching, save anywhere,
/// and nothing is left behind.
#[derive(Args)]
#[command(after_help = "The exit status is 1 if a law does not hold.\n\n\
    Example:\n  cueline verify ruin.scene.json --until 20")]
pub struct Options {
    #[command(flatten)]
    files: SceneFiles,
    /// A JSON list of commands to give on the way [default: release each hold after a second, with each option in turn]
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Stop after so many seconds [default: when every director has finished, cannot move or has looped once]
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
    let (verdict, mut out) = (laws.check()?, io::stdout().lock());
    for law in Law::ALL {
        match (verdict.breaches().iter().find(|breach| breach.law == law), verdict.trials(law)) {
            (Some(breach), _) => writeln!(out, "{breach}")?,
            (None, 0) => writeln!(out, "{law} has nothing to be tried on")?,
            (None, 1) => writeln!(out, "{law} holds in 1 trial")?,
            (None, trials) => writeln!(out, "{law} holds in {trials} trials")?,
        }
    }
    verdict.notes().try_for_each(|note| writeln!(out, "note: {}", Printable(note)))?;
    if verdict.breaches().is_empty() { Ok(()) } else { Err(Failure::Faults) }
}
