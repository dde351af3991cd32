//! `cueline check`.

use std::path::{Path, PathBuf};

use clap::Args;
use cueline_interchange::Format;
use cueline_timeline::lint::Lint;

use crate::arguments::assets_folder;
use crate::report::{self, Failure, count, painted};

const AFTER_HELP: &str = "\
The exit status is 1 if anything is found, and 2 if a path cannot be checked at all.

Examples:
  cueline check assets
  cueline check ruin.scene.json gate.timeline.json --json";

/// Finds faults without playing anything, and says how to mend each.
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Options {
    /// Files, or folders to search. All that they refer to is checked too
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder of actions.json and of asset ids [default: the scene's]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Print one JSON object that lists the findings
    #[arg(long)]
    json: bool,
    /// Count advice on camera work as a fault
    #[arg(long)]
    strict: bool,
}

/// A lint that also knows the formats which have to be imported.
pub fn lint(assets: Option<&Path>) -> Lint {
    let lint = Lint::new()
        .with_foreign_formats(|path| Format::of_foreign(path).map(|format| format.to_string()));
    match assets {
        Some(folder) => lint.with_project_folder(folder),
        None => lint,
    }
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let found = lint(assets_folder(options.assets.as_deref())?).check(&options.paths);
    if options.json {
        report::say([format!("{:#}", found.to_json())])?;
    } else {
        let findings =
            found.advice().iter().chain(found.findings()).map(|finding| painted(finding) + "\n");
        let (files, faults) =
            (count(found.files(), "file"), count(found.findings().len(), "fault"));
        report::say_painted(findings.chain([format!("checked {files}: {faults}")]))?;
    }
    if found.has_unusable_path() {
        return Err(Failure::Unusable);
    }
    if found.is_clean() && (found.advice().is_empty() || !options.strict) {
        Ok(())
    } else {
        Err(Failure::Faults)
    }
}
