//! `cueline play`.

#[cfg(feature = "window")]
mod display;
#[cfg(feature = "window")]
mod transport;

use clap::Args;

use crate::arguments::parse_size;
use crate::report::{self, Failure};
use crate::scene::SceneFiles;

/// Plays a scene in a window, and prints its journal.
#[derive(Args)]
#[command(
    after_help = "The keys are listed in the window. Saved changes to timelines, clips and prefabs show at once.\n\
    Sound needs a build with `--features sound-device`.\n\n\
    Example:\n  cueline play ruin.scene.json --size 1920x1080"
)]
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub struct Options {
    #[command(flatten)]
    files: SceneFiles,
    /// The size at which the window opens
    #[arg(long, value_name = "WxH", value_parser = parse_size, default_value = "1280x720")]
    size: [u32; 2],
}

#[cfg(feature = "window")]
pub fn run(options: &Options) -> Result<(), Failure> {
    use cueline_engine::window::Window;
    use cueline_timeline::testing::Output;

    use crate::trace::Printer;

    let mut game = options.files.load()?;
    game.world_mut().watch_files().unwrap_or_else(|fault| report::print(&fault));
    let name = options.files.scene.file_name().unwrap_or_default().display();
    let window = Window::new(&format!("{name} - Cueline")).map_err(|fault| {
        fault.with_help(
            "`cueline trace` needs no display and no GPU, and `cueline render` no display",
        )
    })?;
    let (printer, mut out) = (Printer::new(game.world(), false), std::io::stdout());
    // The window stays open when nobody reads the journal any more.
    let mut written = printer.heading(&mut out);
    let mut transport = transport::Transport::default();
    window.with_size(options.size).run(game.app_mut(), |world, controls| {
        transport.update(world, controls);
        world.diagnostics_mut().take().iter().for_each(report::print);
        for entry in world.journal_mut().drain() {
            if written.is_ok() {
                written = printer.print(&mut out, &Output::Entry(entry));
            }
        }
    })?;
    Ok(written?)
}

#[cfg(not(feature = "window"))]
pub fn run(_: &Options) -> Result<(), Failure> {
    Err(report::no_graphics("play").into())
}
