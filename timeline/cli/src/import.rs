//! `cueline import`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::Diagnostic;
use cueline_engine::assets::Printable;
use cueline_interchange::{Existing, Import};
use cueline_timeline::manifest;
use cueline_timeline::testing::Headless;

use crate::arguments::read_foreign;
use crate::report::{self, Failure};

/// Converts another system's file into a scene that plays, and lists what could not be carried over.
///
/// It reads Modoki, Zylem, Epok, SceneGod, PlayCanvas and OpenTimelineIO, and tells which from the content.
#[derive(Args)]
#[command(after_help = "Example:\n  cueline import intro.cutscene.json --out intro\n  \
    cueline play intro/main.scene.json")]
pub struct Options {
    /// The scene, timeline, effect or edit to convert
    file: PathBuf,
    /// The folder for main.scene.json and its assets, which is made if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace files that are there already
    #[arg(long)]
    force: bool,
    /// A further folder in which to look for the files that it names
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let import = read_foreign(&options.file, options.assets.as_deref())?;
    let faults = try_out(&import, &options.out)?;
    let existing = if options.force { Existing::Replace } else { Existing::Refuse };
    let scene = import.write(&options.out, existing)?;
    let warnings: Vec<_> = import.losses().iter().chain(&faults).collect();
    warnings.iter().copied().for_each(report::print);

    let mut out = io::stdout().lock();
    let show = |path: &Path| Printable(&path.to_string_lossy()).to_string();
    writeln!(out, "imported the {} {}", import.format(), show(&options.file))?;
    for (name, _) in import.files() {
        writeln!(out, "  {}", show(&options.out.join(name)))?;
    }
    match warnings.len() {
        0 => {}
        1 => writeln!(out, "1 warning says what was not carried over")?,
        count => writeln!(out, "{count} warnings say what was not carried over")?,
    }
    Ok(writeln!(out, "play it with: cueline play {}", show(&scene))?)
}

/// Loads the scene from memory, so that one which cannot play is never written. Its warnings are
/// about what was copied as it is, and has no effect here.
fn try_out(import: &Import, folder: &Path) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut game = Headless::new();
    let scene = import.mount(game.world_mut().assets_mut(), folder);
    manifest::read(game.world_mut(), folder)?;
    game.spawn_scene(scene).map_err(|fault| fault.with_outcome("nothing is imported"))?;
    let mut faults = game.world_mut().diagnostics_mut().take();
    faults.retain(|fault| !is_missing_sound(fault));
    Ok(faults)
}

/// An import has listed each of these already, at its place in the foreign file.
pub fn is_missing_sound(fault: &Diagnostic) -> bool {
    fault.message().starts_with("cannot find the sound")
}
