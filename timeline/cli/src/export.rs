//! `cueline export`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::assets::{Place, Printable, write_file};
use cueline_engine::{Diagnostic, Entity, World};
use cueline_interchange::{Format, OtioExport};
use cueline_timeline::testing::Headless;
use cueline_timeline::{Director, manifest};

use crate::arguments::SceneFiles;
use crate::report::{self, Failure};

/// Writes a timeline's shots, sounds and markers as an OpenTimelineIO edit, for a video editor.
#[derive(Args)]
#[command(after_help = "Example:\n  cueline export intro.scene.json --out edit.otio")]
pub struct Options {
    /// A *.scene.json file, a *.timeline.json file, or any file that `import` reads
    #[arg(value_name = "SCENE_OR_TIMELINE")]
    file: PathBuf,
    /// The *.otio file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The entity path of the director whose timeline to export [default: the scene's first]
    #[arg(long, value_name = "PATH")]
    director: Option<String>,
    /// The folder in which to look up asset ids [default: the file's]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let out = &options.out;
    if !out.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("otio")) {
        let fault =
            Diagnostic::error(format!("`--out`: `{}` does not end in `.otio`", out.display()));
        return Err(fault
            .with_help("`cueline render` writes pictures, video, sound and subtitles")
            .into());
    }
    let is_timeline = options.file.to_string_lossy().ends_with(".timeline.json")
        && Format::of_foreign(&options.file).is_none();
    let edit = if is_timeline { export_timeline(options)? } else { export_scene(options)? };
    edit.losses().iter().for_each(report::print);
    write_file(out, edit.text().as_bytes(), |_| {
        let fault =
            Diagnostic::error(format!("`{}` exists already, and is left as it is", out.display()));
        if options.force { Ok(()) } else { Err(fault.with_help("give `--force` to replace it")) }
    })?;
    Ok(writeln!(io::stdout(), "wrote {}", Printable(&out.to_string_lossy()))?)
}

fn export_timeline(options: &Options) -> Result<OtioExport, Diagnostic> {
    if options.director.is_some() {
        return Err(Diagnostic::error("`--director` is for a scene, and this is a timeline"));
    }
    let mut game = Headless::new();
    let world = game.world_mut();
    let folder = options.assets.as_deref().or(options.file.parent()).unwrap_or(Path::new(""));
    world.assets_mut().set_project_folder(folder);
    manifest::read(world, folder)?;
    let edit = OtioExport::of_timeline(world, &options.file);
    world.diagnostics().iter().filter(|fault| !fault.is_error()).for_each(report::print);
    edit
}

fn export_scene(options: &Options) -> Result<OtioExport, Diagnostic> {
    let mut files = SceneFiles::of(options.file.clone());
    files.assets.clone_from(&options.assets);
    let mut game = files.load()?;
    let entity = match &options.director {
        Some(path) => game.world().find(path)?,
        None => first_director(game.world(), &options.file)?,
    };
    OtioExport::of_director(game.world_mut(), entity)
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
