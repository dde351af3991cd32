//! The game with no window: a journal, a contact sheet or a recording, all of the scripted player.

use std::io::{self, IsTerminal};
use std::path::Path;

use cueline_demo::report::Report;
use cueline_demo::story;
use cueline_engine::{Diagnostic, Time, World, seconds};
use cueline_timeline::export::{Export, Kind, Progress};
use cueline_timeline::testing::{Output, Script};

use crate::options::Options;

/// In seconds. An edit to the scene may leave the scripted player with no way on.
const PATIENCE: f64 = 900.0;

/// Prints the whole journal, and gives the instant at which the game ended.
pub fn print_journal(options: &Options) -> Result<Time, Diagnostic> {
    let mut report = Report::default();
    run(options, |world| report.print_news(world))
}

/// Prints the journal, then plays again to write twelve frames as one PNG.
#[cfg(feature = "window")]
pub fn write_sheet(
    options: &Options,
    renderer: &mut cueline_engine::render::Renderer,
) -> Result<(), Diagnostic> {
    let export = export(options, print_journal(options)?);
    export.write_sheet(&mut options.autoplayed()?, renderer, &options.sheet, show)?;
    eprintln!("Wrote a contact sheet to {}", options.sheet.display());
    Ok(())
}

pub fn record(options: &Options, file: &Path) -> Result<(), Diagnostic> {
    Kind::of(file)?;
    // A rehearsal finds the length. The game has no wall clock, so the take goes the same way.
    let end = options.until.map_or_else(|| run(options, |_| {}), Ok)?;
    export(options, end).write(&mut options.autoplayed()?, file, show)?;
    eprintln!("Recorded {:.1} s to {}", end.as_seconds(), file.display());
    Ok(())
}

/// The loop is the game's own: nothing but calls of `step_simulation`.
fn run(options: &Options, mut each_step: impl FnMut(&mut World)) -> Result<Time, Diagnostic> {
    let mut app = options.autoplayed()?;
    // An export begins with the least step there is, for its first frame.
    let mut instants = (0..).map(|frame| options.fps.frame_start(frame).max(Time::FLICK));
    let limit = options.until.unwrap_or(seconds(PATIENCE));
    while let Some(instant) = instants.next().map(|instant| instant.min(limit)) {
        app.step_simulation(instant - app.world().clock().now());
        each_step(app.world_mut());
        if story::is_over(app.world()) || Some(instant) == options.until {
            return Ok(instant);
        }
        if instant == limit {
            break;
        }
    }
    let beat = story::present_beat(app.world()).map_or("the end", |beat| beat.name);
    Err(Diagnostic::error(format!("the scripted player is still at `{beat}` after {PATIENCE} s"))
        .with_help("see that the points under `Route` in the scene lie on open walkways"))
}

fn export(options: &Options, end: Time) -> Export {
    // Given no script, an export answers holds by itself. Here the scripted player does.
    let export = Export::until(end).with_rate(options.fps).with_script(Script::default());
    let export = if options.until.is_none() { export.ending_the_scene() } else { export };
    options.size.into_iter().fold(export, Export::with_size)
}

fn show(progress: Progress) {
    match progress {
        Progress::Output(Output::Diagnostic(warning)) => eprintln!("{warning}"),
        Progress::Frame { done, total, .. } if io::stderr().is_terminal() => {
            eprint!("frame {done} of {total}{}", if done == total { "\n" } else { "\r" });
        }
        _ => {}
    }
}
