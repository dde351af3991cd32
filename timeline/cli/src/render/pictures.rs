use std::io::{self, Write};

use cueline_engine::render::Renderer;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time};
use cueline_timeline::export::{Export, Progress, time_to_rest};
use cueline_timeline::testing::{Output, Script};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Kind, Options};
use crate::arguments::load_script;
use crate::report::{self, Failure};

pub(super) fn write(options: &Options, kind: Kind) -> Result<(), Failure> {
    let script = load_script(options.script.as_deref())?;
    let mut game = options.files.load()?;
    let export = plan(options, script)?;
    let renderer = &mut Renderer::offscreen()?;

    // It draws itself on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} frame {pos} of {len}, {eta} left");
    let bar =
        ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let progress = |progress| match progress {
        Progress::Frame { done, total } => {
            bar.set_length(total);
            bar.set_position(done);
        }
        Progress::Output(Output::Diagnostic(fault)) => bar.suspend(|| report::print(&fault)),
        _ => {}
    };
    let (app, out) = (game.app_mut(), &options.out);
    let outcome = match kind {
        Kind::Frame => export.write_frame(app, renderer, out, progress),
        Kind::Sheet => export.write_sheet(app, renderer, out, progress),
        Kind::Folder => export.write_frames(app, renderer, out, progress),
    };
    bar.finish_and_clear();
    outcome?;
    let count = bar.position();
    let plural = if count == 1 { "" } else { "s" };
    Ok(writeln!(io::stdout(), "wrote {count} frame{plural} to {}", out.display())?)
}

fn plan(options: &Options, script: Option<Script>) -> Result<Export, Diagnostic> {
    let rate = options.fps.unwrap_or(FrameRate::THIRTY);
    let until = match options.at.or(options.until) {
        Some(until) => until,
        // A rehearsal, whose warnings the real run gives again.
        None => time_to_rest(options.files.load_with(|_| {})?.app_mut(), script.clone(), rate)
            .map_err(|fault| fault.with_help("say where to stop with `--until`"))?,
    };
    let export =
        Export::until(until).starting_at(options.from.unwrap_or(Time::ZERO)).with_rate(rate);
    let export = options.size.into_iter().fold(export, Export::with_size);
    Ok(script.into_iter().fold(export, Export::with_script))
}
