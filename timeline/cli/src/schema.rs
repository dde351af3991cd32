//! `cueline schema`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, Printable, read_file, write_file};
use cueline_timeline::manifest;
use cueline_timeline::schema::FileKind;
use cueline_timeline::testing::Headless;
use serde_json::Value;

use crate::report::{self, Failure};

const EXAMPLES: &str = "Examples:
  cueline schema timeline
  cueline schema --out schemas --assets assets
  cueline schema --out schemas --assets assets --check

With neither KIND nor --out, it lists the kinds and the files that each is for.";

/// Gives the JSON Schemas of Cueline's files, with which a text editor completes and checks them.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// The kind of file [default: with --out, all of them]
    #[arg(value_parser = kinds(), ignore_case = true)]
    kind: Option<FileKind>,
    /// The folder to write KIND.schema.json in [default: print the schema]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A project folder, whose actions.json adds the game's actions, properties, components and tracks
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Write nothing, and exit with 1 if a schema in the folder is missing or out of date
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
    let game = options.assets.as_deref().map(read_game).transpose()?;
    let schema_of = |kind: FileKind| match &game {
        Some(game) => kind.schema_for(game.world()),
        None => kind.schema(),
    };
    let mut out = io::stdout().lock();
    let Some(folder) = &options.out else {
        match options.kind {
            Some(kind) => writeln!(out, "{:#}", schema_of(kind))?,
            None => FileKind::ALL
                .iter()
                .try_for_each(|kind| writeln!(out, "{:10}{}", kind.name(), kind.pattern()))?,
        }
        return Ok(());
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
    for (path, _, was_there) in &stale {
        let path = Printable(&path.to_string_lossy()).to_string();
        match (options.check, was_there) {
            (false, _) => writeln!(out, "wrote {path}")?,
            (true, true) => writeln!(out, "{path} is out of date")?,
            (true, false) => writeln!(out, "{path} is missing")?,
        }
    }
    if stale.is_empty() {
        writeln!(out, "the schemas are up to date")?;
    } else if options.check {
        writeln!(out, "help: run the same command without `--check`")?;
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
    if !folder.is_dir() {
        let message = format!("`--assets`: there is no folder `{}`", folder.display());
        return Err(Diagnostic::error(message));
    }
    let mut game = Headless::new();
    if !manifest::read(game.world_mut(), folder)? {
        let message = format!("there is no `{}` in `{}`", manifest::FILE_NAME, folder.display());
        report::print(&Diagnostic::warning(message).with_outcome("only what is built in is known"));
    }
    game.world_mut().diagnostics_mut().take().iter().for_each(report::print);
    Ok(game)
}
