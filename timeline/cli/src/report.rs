//! Faults, on standard error.

use std::io::{self, Write};
use std::process::ExitCode;

use cueline_engine::Diagnostic;

/// Why a command could not finish.
pub enum Failure {
    Input(Diagnostic),
    Output(io::Error),
    /// A check has found faults, and has printed them.
    Faults,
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
        }
        ExitCode::from(2)
    }
}

pub fn print(fault: &Diagnostic) {
    // There is nowhere left to say that standard error is closed.
    writeln!(io::stderr().lock(), "{fault}").ok();
}

#[cfg(not(feature = "window"))]
pub fn no_graphics(command: &str) -> Diagnostic {
    Diagnostic::error(format!("`cueline {command}` needs graphics, which this build leaves out"))
        .with_help("install it again with `--features window`, or without `--no-default-features`")
}
