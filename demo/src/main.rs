//! Plays the game in the best way that the machine allows: in a window, else headless with a
//! contact sheet, else as a journal alone.

#[cfg(feature = "window")]
mod pictures;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time};

/// The Last Lantern, Cueline's demo.
#[derive(Parser)]
#[cfg_attr(not(feature = "window"), allow(dead_code))]
struct Options {
    /// Open no window, even where there is a display
    #[arg(long)]
    headless: bool,
    /// Close the window when the cutscene ends
    #[arg(long)]
    once: bool,
    /// Where a headless run writes its contact sheet
    #[arg(long, value_name = "FILE", default_value = "target/demo-sheet.png")]
    sheet: PathBuf,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("{fault}");
            ExitCode::from(2)
        }
    }
}

#[cfg(feature = "window")]
fn run(options: &Options) -> Result<(), Diagnostic> {
    use cueline_engine::render::Renderer;
    use cueline_engine::window::Window;

    let no_window = match (!options.headless).then(|| Window::new("The Last Lantern")) {
        Some(Ok(window)) => return pictures::play(window, options.once),
        Some(Err(why)) => Some(why),
        None => None,
    };
    match Renderer::offscreen() {
        Ok(mut renderer) => {
            if let Some(why) = no_window {
                eprintln!("Playing headless: {}", why.message());
            }
            pictures::write_sheet(&mut renderer, play_headless()?, &options.sheet)
        }
        Err(why) => {
            eprintln!("Printing the journal only: {}", why.message());
            play_headless().map(drop)
        }
    }
}

#[cfg(not(feature = "window"))]
fn run(_: &Options) -> Result<(), Diagnostic> {
    eprintln!("Printing the journal only: this build lacks the `window` feature");
    play_headless().map(drop)
}

/// Prints the whole journal, and gives the instant at which the cutscene ended.
///
/// The loop is the game's own. Any step size would give the same events at the same instants.
fn play_headless() -> Result<Time, Diagnostic> {
    let mut app = cueline_demo::load()?;
    loop {
        app.step_simulation(FrameRate::SIXTY.frame_start(1));
        report::news(app.world_mut());
        if cueline_demo::is_over(app.world()) {
            return Ok(app.world().clock().now());
        }
    }
}
