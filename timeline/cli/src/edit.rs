//! `cueline edit`.

use std::path::PathBuf;

use clap::Args;

use crate::arguments::parse_size;
use crate::report::Failure;

/// Opens a scene and its timelines, or an effect, in the editor. A file that is not there yet is begun.
#[derive(Args)]
#[command(after_help = "The keys are listed under Help in the window.\n\n\
    Example:\n  cueline edit ruin.scene.json")]
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub struct Options {
    /// A *.scene.json or a *.effect.json file
    scene: PathBuf,
    /// The folder in which to look up asset ids, and which the pickers list [default: the scene's]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// The size at which the window opens
    #[arg(long, value_name = "WxH", value_parser = parse_size, default_value = "1440x900")]
    size: [u32; 2],
    /// Save only when told to, and not after each pause
    #[arg(long)]
    no_autosave: bool,
}

#[cfg(feature = "window")]
pub fn run(options: &Options) -> Result<(), Failure> {
    use cueline_editor::{EditorWindow, Setup, Workbench};
    use cueline_engine::App;
    use cueline_engine::window::Window;

    options.assets.as_deref().map(crate::arguments::check_assets).transpose()?;
    let setup = options.assets.iter().fold(Setup::new(), Setup::with_project_folder);
    let mut bench = Workbench::open(&options.scene, setup)?;
    bench.set_autosaving(!options.no_autosave);
    let name = options.scene.file_name().unwrap_or_default().display();
    let window = Window::new(&format!("{name} - Cueline editor"))?.with_size(options.size);
    Ok(window.with_takeover(EditorWindow::new(bench)).run(&mut App::new(), |_, _| {})?)
}

#[cfg(not(feature = "window"))]
pub fn run(_: &Options) -> Result<(), Failure> {
    Err(crate::report::no_graphics("edit").into())
}
