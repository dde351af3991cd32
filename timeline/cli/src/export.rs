//! `cueline export`.

use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::assets::{Place, write_file};
use cueline_engine::{Diagnostic, Entity, World};
use cueline_interchange::{Format, OtioExport};
use cueline_timeline::schema::FileKind;
use cueline_timeline::testing::Headless;
use cueline_timeline::{Director, manifest};

use crate::arguments::assets_folder;
use crate::paths::{folder_of, has_suffix};
use crate::report::{self, Failure, shown};
use crate::scene::SceneFiles;

/// Writes shots, sounds and markers as an OpenTimelineIO edit, for a video editor.
#[derive(Args)]
#[command(after_help = "Example:\n  cueline export intro.scene.json --out edit.otio")]
pub struct Options {
    /// A *.scene.json or *.timeline.json, or a file that `import` reads
    file: PathBuf,
    /// The *.otio file to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The path of the director to export [default: the scene's first]
    #[arg(long, value_name = "ENTITY")]
    director: Option<String>,
    /// The folder of actions.json and of asset ids [default: the file's]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let out = &options.out;
    if !has_suffix(out, ".otio") {
        let fault =
            Diagnostic::error(format!("`--out`: `{}` does not end in `.otio`", out.display()));
        return Err(fault
            .with_help("`cueline render` writes pictures, video, sound and subtitles")
            .into());
    }
    let is_timeline = FileKind::of(&options.file) == Some(FileKind::Timeline)
        && Format::of_foreign(&options.file).is_none();
    let (edit, game) = if is_timeline { export_timeline(options)? } else { export_scene(options)? };
    game.world().assets().check_output(out)?;
    edit.losses().iter().for_each(report::print);
    write_file(out, edit.text().as_bytes(), |_| {
        let fault =
            Diagnostic::error(format!("`{}` exists already, and is left as it is", out.display()));
        if options.force { Ok(()) } else { Err(fault.with_help("give `--force` to replace it")) }
    })?;
    Ok(report::say([format!("wrote {}", shown(out))])?)
}

fn export_timeline(options: &Options) -> Result<(OtioExport, Headless), Diagnostic> {
    if options.director.is_some() {
        return Err(Diagnostic::error("`--director` is for a scene, and this is a timeline"));
    }
    let mut game = Headless::new();
    let world = game.world_mut();
    let folder = assets_folder(options.assets.as_deref())?.unwrap_or(folder_of(&options.file));
    world.assets_mut().set_project_folder(folder);
    manifest::read(world, folder)?;
    let edit = OtioExport::of_timeline(world, &options.file);
    world.diagnostics().iter().filter(|fault| !fault.is_error()).for_each(report::print);
    Ok((edit?, game))
}

fn export_scene(options: &Options) -> Result<(OtioExport, Headless), Diagnostic> {
    let mut game = SceneFiles::of(options.file.clone(), options.assets.clone()).load()?;
    let entity = match &options.director {
        Some(path) => game.world().find(path)?,
        None => first_director(game.world(), &options.file)?,
    };
    Ok((OtioExport::of_director(game.world_mut(), entity)?, game))
}

/// Says which it is, if another could have been meant.
fn first_director(world: &World, scene: &Path) -> Result<Entity, Diagnostic> {
    let directs = |entity: &Entity| world.get::<Director>(*entity).is_some();
    let is_outermost = |entity: &Entity| world.lineage(*entity).filter(directs).count() == 1;
    let all: Vec<_> = world.entities().filter(directs).filter(is_outermost).collect();
    let [first, others @ ..] = all.as_slice() else {
        return Err(Diagnostic::error("the scene has no director to export").at(Place::file(scene)));
    };
    if !others.is_empty() {
        let others: Vec<_> = others.iter().map(|&it| format!("`{}`", world.path(it))).collect();
        let note = Diagnostic::warning(format!(
            "only the timeline of `{}` is exported",
            world.path(*first)
        ));
        report::print(
            &note.with_help(format!("`--director` chooses another: {}", others.join(", "))),
        );
    }
    Ok(*first)
}
