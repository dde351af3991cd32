//! `cueline schema`.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, destination, read_file, write_file};
use cueline_timeline::manifest;
use cueline_timeline::schema::FileKind;
use cueline_timeline::testing::Headless;
use serde_json::Value;

use crate::arguments::assets_folder;
use crate::report::{self, Failure, shown};

const AFTER_HELP: &str = "\
With neither KIND nor --out, it lists the kinds and the files that each is for.

Examples:
  cueline schema timeline
  cueline schema --out schemas --assets assets
  cueline schema --out schemas --assets assets --check";

/// Gives the JSON Schemas with which a text editor completes and checks files.
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Options {
    /// The kind of file, such as timeline or scene [default: with --out, all of them]
    #[arg(value_parser = kinds(), ignore_case = true, hide_possible_values = true)]
    kind: Option<FileKind>,
    /// The folder to write KIND.schema.json in [default: print the schema]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The folder of the actions.json that lists what the game adds
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Write nothing, and exit with 1 if a schema is missing or out of date
    #[arg(long, requires = "out")]
    check: bool,
}

fn kinds() -> impl TypedValueParser<Value = FileKind> {
    PossibleValuesParser::new(FileKind::ALL.iter().map(|kind| kind.name())).try_map(|name| {
        let found = FileKind::ALL.iter().find(|kind| kind.name().eq_ignore_ascii_case(&name));
        found.copied().ok_or("there is no such kind of file")
    })
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let game = assets_folder(options.assets.as_deref())?.map(read_game).transpose()?;
    let schema_of = |kind: FileKind| match &game {
        Some(game) => kind.schema_for(game.world()),
        None => kind.schema(),
    };
    let Some(folder) = &options.out.as_deref().map(destination) else {
        let line = |kind: &FileKind| format!("{:10}{}", kind.name(), kind.pattern());
        return Ok(match options.kind {
            Some(kind) => report::say([format!("{:#}", schema_of(kind))]),
            None => report::say(FileKind::ALL.iter().map(line)),
        }?);
    };

    let mut stale = Vec::new();
    for &kind in options.kind.as_ref().map_or(FileKind::ALL, std::slice::from_ref) {
        let (path, schema) = (folder.join(format!("{}.schema.json", kind.name())), schema_of(kind));
        // Compared as JSON, so that a formatter or a checkout with CRLF makes no difference.
        let old = path.exists().then(|| read_file(&path)).transpose()?;
        let old = old.map(|bytes| serde_json::from_slice::<Value>(&bytes).unwrap_or_default());
        if old.as_ref() != Some(&schema) {
            let is_foreign = old.as_ref().is_some_and(|old| old["title"] != schema["title"]);
            if is_foreign && !options.check {
                return Err(not_ours(&path).into());
            }
            stale.push((path, schema, old.is_some()));
        }
    }
    if !options.check {
        std::fs::create_dir_all(folder).map_err(|error| {
            Diagnostic::error(format!("cannot make the folder `{}`: {error}", folder.display()))
        })?;
        for (path, schema, _) in &stale {
            write_file(path, format!("{schema:#}\n").as_bytes(), |_| Ok(()))?;
        }
    }
    report::say(stale.iter().map(|(path, _, was_there)| match (options.check, was_there) {
        (false, _) => format!("wrote {}", shown(path)),
        (true, true) => format!("{} is out of date", shown(path)),
        (true, false) => format!("{} is missing", shown(path)),
    }))?;
    if stale.is_empty() {
        report::say(["the schemas are up to date".to_owned()])?;
    } else if options.check {
        report::say(["help: run the same command without `--check`".to_owned()])?;
        return Err(Failure::Faults);
    }
    Ok(())
}

fn not_ours(path: &Path) -> Diagnostic {
    Diagnostic::error("this file is not a schema that Cueline wrote, so nothing is written")
        .at(Place::file(path))
        .with_help("remove it, or give `--out` another folder")
}

/// A world with stand-ins for what the project's `actions.json` names.
fn read_game(folder: &Path) -> Result<Headless, Diagnostic> {
    let mut game = Headless::new();
    if !manifest::read(game.world_mut(), folder)? {
        let message = format!("there is no `{}` in `{}`", manifest::FILE_NAME, folder.display());
        report::print(&Diagnostic::warning(message).with_outcome("only what is built in is known"));
    }
    game.world_mut().diagnostics_mut().take().iter().for_each(report::print);
    Ok(game)
}
