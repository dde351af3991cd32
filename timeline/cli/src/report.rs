//! What commands say: faults on standard error, and results on standard output.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::builder::styling::{AnsiColor, Style};
use cueline_engine::Diagnostic;
use cueline_engine::assets::Printable;
use indicatif::{ProgressBar, ProgressStyle};

use crate::paths::with_slashes;

/// Why a command could not finish.
pub enum Failure {
    Input(Diagnostic),
    Output(io::Error),
    /// A check has found faults, and has printed them.
    Faults,
    /// Some input could not be used, and why has been printed.
    Unusable,
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Input(fault)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Failure {
    pub fn report(self) -> ExitCode {
        match self {
            Self::Faults => return ExitCode::FAILURE,
            // The reader has seen enough, as `head` does.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Output(error) => {
                print(&Diagnostic::error(format!("cannot write the output: {error}")))
            }
            Self::Input(fault) => print(&fault),
            Self::Unusable => {}
        }
        ExitCode::from(2)
    }
}

/// Prints a diagnostic or a finding: in colour on a terminal, unless `NO_COLOR` is set.
pub fn print(fault: &impl Display) {
    // There is nowhere left to say that standard error is closed.
    writeln!(anstream::stderr().lock(), "{}", painted(fault)).ok();
}

/// A fault with its labels in colour. Write it through `anstream`, which takes colour out again
/// where it is not wanted.
pub fn painted(fault: &impl Display) -> String {
    const LABELS: [(&str, AnsiColor); 5] = [
        ("advice", AnsiColor::Green),
        ("error", AnsiColor::Red),
        ("warning", AnsiColor::Yellow),
        ("  -->", AnsiColor::Blue),
        ("  help:", AnsiColor::Cyan),
    ];
    let paint = |line: &str| {
        let Some((start, color)) = LABELS.iter().find(|(start, _)| line.starts_with(start)) else {
            return line.to_owned();
        };
        let end = line[start.len()..].find(' ').map_or(line.len(), |at| start.len() + at);
        let style = Style::new().bold().fg_color(Some((*color).into()));
        format!("{style}{}{style:#}{}", &line[..end], &line[end..])
    };
    fault.to_string().lines().map(paint).collect::<Vec<_>>().join("\n")
}

/// Prints the result of finished work. A closed pipe is no error, so that the exit status still
/// gives the verdict.
pub fn say(lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    write_lines(io::stdout().lock(), lines)
}

/// As [`say`], for lines that are [`painted`].
pub fn say_painted(lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    write_lines(anstream::stdout().lock(), lines)
}

fn write_lines(mut out: impl Write, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    match lines.into_iter().try_for_each(|line| writeln!(out, "{line}")) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// A bar with `words` after it. It draws itself on standard error, and only if that is a terminal.
pub fn progress_bar(words: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {words}"));
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// The command that plays `scene`, quoted so that it can be pasted into this system's shell.
pub fn how_to_play(scene: &Path) -> String {
    let (path, plain) = (shown(scene), if cfg!(windows) { r"/._-\:" } else { "/._-" });
    let word = match path.chars().all(|c| c.is_alphanumeric() || plain.contains(c)) {
        true => path,
        false if cfg!(windows) => format!("\"{path}\""),
        false => format!("'{}'", path.replace('\'', r"'\''")),
    };
    format!("play it with: cueline play {word}")
}

/// A path that cannot steer a terminal.
pub fn shown(path: &Path) -> String {
    Printable(&with_slashes(path)).to_string()
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(not(feature = "window"))]
pub fn no_graphics(command: &str) -> Diagnostic {
    Diagnostic::error(format!("`cueline {command}` needs graphics, which this build leaves out"))
        .with_help("install it again with `--features window`, or without `--no-default-features`")
}
