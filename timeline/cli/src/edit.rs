//! `cueline edit`.

use std::path::PathBuf;

use clap::Args;

use crate::arguments::parse_size;
use crate::report::Failure;

/// Opens a scene and its timelines, or an effect, in the editor.
#[derive(Args)]
#[command(after_help = "The keys are listed under Help in the window.\n\n\
    Example:\n  cueline edit ruin.scene.json")]
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub struct Options {
    /// A *.scene.json, *.timeline.json or *.effect.json. One that is not there yet is begun
    #[arg(value_name = "FILE")]
    scene: PathBuf,
    /// The folder of actions.json and of asset ids [default: the scene's]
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

    let assets = crate::arguments::assets_folder(options.assets.as_deref())?;
    crate::foreign::refuse(&options.scene)?;
    let setup = assets.into_iter().fold(Setup::new(), Setup::with_project_folder);
    let mut bench = Workbench::open(&options.scene, setup)?;
    bench.set_autosaving(!options.no_autosave);
    let name = options.scene.file_name().unwrap_or_default().display();
    let window = Window::new(&format!("{name} - Cueline editor")).map_err(|fault| {
        fault.with_help("the files are JSON: edit them as text, and try them with `cueline trace`")
    })?;
    let window = window.with_size(options.size).with_takeover(EditorWindow::new(bench));
    Ok(window.run(&mut App::new(), |_, _| {})?)
}

#[cfg(not(feature = "window"))]
pub fn run(_: &Options) -> Result<(), Failure> {
    Err(crate::report::no_graphics("edit").into())
}
