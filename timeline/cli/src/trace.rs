//! `cueline trace`.

mod printer;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use cueline_engine::snapshot::Snapshot;
use cueline_engine::time::FrameRate;
use cueline_engine::{Time, seconds};
use cueline_timeline::testing::{Output, Trace, state_with_particles};

pub use self::printer::Printer;
use crate::arguments::{parse_rate, parse_time};
use crate::choose::advise;
use crate::report::Failure;
use crate::scene::SceneFiles;
use crate::stepping::{self, Course, Grid};

/// Steps a scene with no window, and prints its journal.
#[derive(Args)]
#[command(
    after_help = "A row is one event: its step, its time in the world, the entity whose timeline made it, and\n\
        its time in that timeline. Movement makes no event; to see it, give --script a file such as\n\
        [{ \"at\": 2, \"op\": \"dump\" }]\n\n\
        Example:\n  cueline trace ruin.scene.json --fps 24 --until 5"
)]
pub struct Options {
    #[command(flatten)]
    files: SceneFiles,
    /// Steps a second [default: 60]
    #[arg(long, value_name = "N", value_parser = parse_rate, conflicts_with = "dt", allow_negative_numbers = true)]
    fps: Option<FrameRate>,
    /// The length of a step in seconds, in place of --fps
    #[arg(long, value_name = "S", value_parser = parse_step, allow_negative_numbers = true)]
    dt: Option<Time>,
    #[command(flatten)]
    course: Course,
    /// Go on from a snapshot that a script's `save` wrote
    #[arg(long, value_name = "SNAPSHOT")]
    resume: Option<PathBuf>,
    /// List the live particles in each dump, and in one more at the end
    #[arg(long)]
    particles: bool,
    /// Print a JSON object on each line
    #[arg(long)]
    json: bool,
}

fn parse_step(text: &str) -> Result<Time, &'static str> {
    parse_time(text)
        .ok()
        .filter(|&step| step >= seconds(1e-6))
        .ok_or("expected seconds, from 0.000001 to the limit of 10 years")
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let mut script = options.course.script()?;
    let mut game = options.files.load()?;
    if let Some(path) = &options.resume {
        let snapshot = Snapshot::open(path)?;
        game.world().assets().note_input(path);
        game.world_mut().restore(&snapshot)?;
        options.files.set_language(&mut game);
        script = script.after(snapshot.instant());
    }
    let script = options.course.choices.add_to(script, game.world())?;
    let mut out = BufWriter::new(io::stdout().lock());
    let printer = Printer::new(game.world(), options.json);
    printer.heading(&mut out)?;

    let trace = Trace::new(script);
    let trace = if options.particles { trace.with_particles() } else { trace };
    let grid = options.dt.map_or(Grid::Rate(options.fps.unwrap_or(FrameRate::SIXTY)), Grid::Length);
    stepping::run(&mut game, trace, grid, options.course.end(), |output| match output {
        Output::Diagnostic(fault) => printer.print(&mut out, &Output::Diagnostic(advise(fault))),
        output => printer.print(&mut out, &output),
    })?;
    if options.particles {
        printer.print(&mut out, &Output::State(state_with_particles(game.world())))?;
    }
    Ok(out.flush()?)
}
