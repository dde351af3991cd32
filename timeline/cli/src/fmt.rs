//! `cueline fmt`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, Source, check_version, parse_json, read_file, write_file};
use cueline_timeline::document::tidy;
use cueline_timeline::schema::FileKind;
use serde_json::Value;

use crate::paths::files_under;
use crate::report::{self, Failure, count, shown};

/// The most that the engine reads.
const MAX_BYTES: usize = 256 << 20;

/// Lays files out in one style.
#[derive(Args)]
#[command(
    after_help = "Only space and trailing commas change. Comments, key order and unknown fields stay.\n\n\
    Examples:\n  \
    cueline fmt intro.timeline.json\n  \
    cueline fmt assets --check"
)]
pub struct Options {
    /// JSON files, or folders to search for Cueline's files
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write nothing: list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let (mut files, mut faults) = (Vec::new(), Vec::new());
    for path in &options.paths {
        match path.is_dir() {
            true => {
                files.extend(files_under(path, &mut faults).into_iter().filter(|it| is_ours(it)))
            }
            false => files.push(path.clone()),
        }
    }
    let verb = if options.check { "would change" } else { "changed" };
    let mut lines = Vec::new();
    for path in &files {
        match format_file(path, !options.check) {
            Ok(true) => lines.push(format!("{verb} {}", shown(path))),
            Ok(false) => {}
            Err(fault) => faults.push(fault),
        }
    }
    let changed = lines.len();
    lines.push(format!("{changed} of {} {verb}", count(files.len(), "file")));
    faults.iter().for_each(report::print);
    report::say(lines)?;
    match (faults.is_empty(), options.check && changed > 0) {
        (false, _) => Err(Failure::Unusable),
        (true, true) => Err(Failure::Faults),
        (true, false) => Ok(()),
    }
}

/// What is formatted in a folder. `actions.json` is left as the game exports it.
fn is_ours(path: &Path) -> bool {
    FileKind::of(path).is_some_and(|kind| !matches!(kind, FileKind::Actions | FileKind::Script))
}

/// Says whether the file was out of style.
fn format_file(path: &Path, should_save: bool) -> Result<bool, Diagnostic> {
    let refuse = |why: &str| {
        Diagnostic::error(format!("cannot format `{}`: {why}", path.display()))
            .at(Place::file(path))
    };
    let old = read_file(path)?;
    let source = Source::decode(path, &old)?;
    let meaning = meaning_of(&source)?;
    let laid_out = Source::new(path, tidy(source.text()), source.encoding());
    let new = source.encoding().encode(laid_out.text());
    if new == old {
        return Ok(false);
    }
    if new.len() > MAX_BYTES {
        return Err(refuse("it would be larger than the limit of 256 MiB"));
    }
    if meaning_of(&laid_out).ok() != Some(meaning) {
        return Err(refuse("it would not read the same afterwards"));
    }
    if should_save {
        write_file(path, &new, |existing| match read_file(existing)? == old {
            true => Ok(()),
            false => Err(refuse("it has changed on disk meanwhile").with_help("format it again")),
        })?;
    }
    Ok(true)
}

/// Refuses broken JSON and a newer version, whose rules may differ.
fn meaning_of(source: &Arc<Source>) -> Result<Value, Diagnostic> {
    parse_json(source, &mut Vec::new(), |root| {
        let versions = root.entries().into_iter().flatten().filter(|(key, _)| *key == "version");
        let newer = versions.filter_map(|(_, it)| check_version(it).err()).find(|it| it.is_error());
        newer.map_or_else(|| Ok(root.to_value()), Err)
    })
}
