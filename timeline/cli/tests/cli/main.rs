//! Runs the `cueline` command as its user would. One module a subcommand.
#![cfg(test)]

mod trace;

use std::process::Command;

use tempfile::TempDir;

/// A scratch folder to run the command in.
struct Project(TempDir);

/// What a run of the command left.
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Project {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    /// Runs `cueline` with `arguments`, which are split at spaces.
    fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cueline"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}
