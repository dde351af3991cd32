//! `cueline import`.

use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::animation::Model;
use cueline_engine::assets::{Place, destination, find_same_file, write_file};
use cueline_engine::{Diagnostic, World};
use cueline_interchange::{Existing, Import};
use cueline_timeline::manifest;
use cueline_timeline::testing::Headless;

use crate::arguments::assets_folder;
use crate::fbx;
use crate::foreign::{self, is_missing_sound};
use crate::interrupt::Interrupt;
use crate::paths::has_suffix;
use crate::report::{self, Failure, shown};

/// Converts another system's file into a scene or a model, and lists what is lost.
#[derive(Args)]
#[command(
    after_help = "It reads Modoki, Zylem, Epok, SceneGod, PlayCanvas and OpenTimelineIO, and tells which from the\n\
    content. An FBX file becomes a .glb of the same name.\n\n\
    Examples:\n  cueline import hero.fbx --out models\n  cueline import intro.cutscene.json --out intro\n  \
    cueline play intro/main.scene.json"
)]
pub struct Options {
    /// The scene, timeline, effect, edit or FBX file to convert
    file: PathBuf,
    /// The folder for main.scene.json and its assets, which is made if need be
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Replace files that are there already
    #[arg(long)]
    force: bool,
    /// A further folder in which to look for the files that it names
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    if has_suffix(&options.file, ".fbx") {
        return import_model(options);
    }
    let import = foreign::read(&options.file, options.assets.as_deref())?;
    let faults = try_out(&import, &options.out)?;
    let existing = if options.force { Existing::Replace } else { Existing::Refuse };
    let interrupt = Interrupt::catch()?;
    let outcome = import.write(&options.out, existing);
    interrupt.obey()?;
    let scene = outcome.map_err(|fault| match fault.code() {
        Some("file-exists") => {
            fault.with_help("choose another folder, or give `--force` to replace it")
        }
        _ => fault,
    })?;
    let warnings: Vec<_> = import.losses().iter().chain(&faults).collect();
    warnings.iter().copied().for_each(report::print);

    let mut lines = vec![format!("imported the {} {}", import.format(), shown(&options.file))];
    lines.extend(import.files().map(|(name, _)| format!("  {}", shown(&options.out.join(name)))));
    match warnings.len() {
        0 => {}
        1 => lines.push("1 warning says what was not carried over".to_owned()),
        count => lines.push(format!("{count} warnings say what was not carried over")),
    }
    lines.push(report::how_to_play(&scene));
    Ok(report::say(lines)?)
}

fn import_model(Options { file, out, force, assets }: &Options) -> Result<(), Failure> {
    let (glb, losses) = fbx::convert(file, assets_folder(assets.as_deref())?)?;
    let path = destination(out).join(file.file_name().unwrap_or_default()).with_extension("glb");
    let mut world = World::new();
    world.assets_mut().add_file(&path, glb.clone());
    world.load::<Model>(&path).map_err(|fault| {
        Diagnostic::error(format!("it makes no usable model: {}", fault.message()))
            .at(Place::file(file))
    })?;
    std::fs::create_dir_all(destination(out)).map_err(|why| {
        Diagnostic::error(format!("cannot make the folder `{}`: {why}", out.display()))
    })?;
    write_file(&path, &glb, |_| match force {
        true if find_same_file(&path, [&**file]).is_none() => Ok(()),
        _ => Err(Diagnostic::error(format!(
            "`{}` exists already, and is left as it is",
            path.display()
        ))
        .with_help("choose another folder, or give `--force` to replace it")),
    })?;
    losses.iter().chain(&world.diagnostics_mut().take()).for_each(report::print);
    Ok(report::say([format!("imported {} as {}", shown(file), shown(&path))])?)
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
