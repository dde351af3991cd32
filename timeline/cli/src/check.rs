//! `cueline check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::Diagnostic;
use cueline_interchange::Format;
use cueline_timeline::lint::{Lint, Report};

use crate::report::{Failure, count, painted};

const AFTER_HELP: &str = "\
The exit status is 1 if anything is found, and 2 if a path cannot be checked at all.

Examples:
  cueline check assets
  cueline check ruin.scene.json gate.timeline.json --json";

/// Finds faults in scenes and timelines without playing them, and says how to mend each.
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Options {
    /// Files, or folders to search. All that they refer to is checked too
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder that has actions.json, and in which to look up asset ids [default: the scene's]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Print one JSON object that lists the findings
    #[arg(long)]
    json: bool,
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
    if let Some(folder) = options.assets.as_ref().filter(|folder| !folder.is_dir()) {
        let message = format!("`--assets`: there is no folder `{}`", folder.display());
        return Err(Diagnostic::error(message).into());
    }
    let report = lint(options.assets.as_deref()).check(&options.paths);
    let printed = match options.json {
        true => writeln!(io::stdout().lock(), "{:#}", report.to_json()),
        false => print(&report),
    };
    // A reader that has seen enough must not turn a failed check into a pass.
    printed.or_else(|it| if it.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(it) })?;
    if report.has_unusable_path() {
        return Err(Failure::Unusable);
    }
    if report.is_clean() { Ok(()) } else { Err(Failure::Faults) }
}

/// Writes the findings and a count of them to standard output, in colour if that is a terminal.
pub fn print(report: &Report) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    report.findings().iter().try_for_each(|finding| writeln!(out, "{}\n", painted(finding)))?;
    let (files, faults) = (count(report.files(), "file"), count(report.findings().len(), "fault"));
    writeln!(out, "checked {files}: {faults}")
}
