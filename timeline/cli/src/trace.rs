//! `cueline trace`.

mod printer;
mod rest;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time, seconds};
use cueline_timeline::testing::{Headless, Output, Script, Trace};

use self::printer::Printer;
use self::rest::Rest;
use crate::report::{self, Failure};

/// Steps a scene with no window, and prints its journal.
#[derive(Args)]
#[command(
    after_help = "A row is one event: its step, its time in the world, the entity whose timeline made it, and\n\
        its time in that timeline. Movement makes no event; to see it, give --script a file such as\n\
        [{ \"at\": 2, \"op\": \"dump\" }]\n\n\
        Example:\n  cueline trace assets/scenes/sample.scene.json --fps 24 --until 5"
)]
pub struct Options {
    /// A *.scene.json file
    scene: PathBuf,
    /// Steps a second [default: 60]
    #[arg(long, value_name = "N", value_parser = parse_rate, conflicts_with = "dt", allow_negative_numbers = true)]
    fps: Option<FrameRate>,
    /// The length of a step, in seconds
    #[arg(long, value_name = "S", value_parser = parse_step, allow_negative_numbers = true)]
    dt: Option<Time>,
    /// Stop after so many seconds [default: when every director has finished, cannot move or has looped once]
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    until: Option<Time>,
    /// A JSON list of commands to give on the way
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The folder in which to look up asset ids [default: the scene's]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Print a JSON object on each line
    #[arg(long)]
    json: bool,
}

fn parse_rate(text: &str) -> Result<FrameRate, &'static str> {
    text.parse().ok().and_then(FrameRate::from_fps).ok_or("expected a rate from 0.001 to 1,000,000")
}

fn parse_time(text: &str) -> Result<Time, &'static str> {
    let time = text.parse().ok().filter(|&time: &f64| time >= 0.0).map(seconds);
    time.filter(|&time| time <= Time::LIMIT)
        .ok_or("expected seconds, from 0 to the limit of 10 years")
}

fn parse_step(text: &str) -> Result<Time, &'static str> {
    parse_time(text)
        .ok()
        .filter(|&step| step >= seconds(1e-6))
        .ok_or("expected seconds, from 0.000001 to the limit of 10 years")
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let script = options.script.as_ref().map(Script::load).transpose()?.unwrap_or_default();
    script.warnings().iter().for_each(report::print);
    let mut game = load(options)?;
    let mut out = BufWriter::new(io::stdout().lock());
    let printer = Printer::new(game.world(), options.json);
    printer.heading(&mut out)?;

    let (mut trace, mut rest) = (Trace::new(script), Rest::default());
    for frame in 0.. {
        let now = game.world().clock().now();
        let end = options.dt.map_or_else(
            || options.fps.unwrap_or(FrameRate::SIXTY).frame_start(frame),
            |dt| dt * frame as i64,
        );
        let mut written = Ok(());
        trace.step(
            game.app_mut(),
            end.min(options.until.unwrap_or(Time::FOREVER)) - now,
            |output| {
                if let Output::Entry(entry) = &output {
                    rest.note(entry);
                }
                if written.is_ok() {
                    written = printer.print(&mut out, &output);
                }
            },
        );
        written?;
        if options
            .until
            .map_or_else(|| trace.is_done() && rest.is_reached(game.world()), |until| end >= until)
        {
            break;
        }
    }
    Ok(out.flush()?)
}

fn load(options: &Options) -> Result<Headless, Diagnostic> {
    let mut game = Headless::new();
    if let Some(folder) = &options.assets {
        if !folder.is_dir() {
            return Err(Diagnostic::error(format!(
                "`--assets`: there is no folder `{}`",
                folder.display()
            )));
        }
        game.world_mut().assets_mut().set_project_folder(folder);
    }
    let outcome = game.spawn_scene(&options.scene);
    game.world_mut()
        .diagnostics_mut()
        .take()
        .iter()
        .filter(|fault| !fault.is_error())
        .for_each(report::print);
    outcome.map(|()| game)
}
