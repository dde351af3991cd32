//! Runs the `cueline` command as its user would. One module a subcommand.
#![cfg(test)]

mod actions;
mod check;
mod choose;
mod deps;
#[cfg(feature = "window")]
mod edit;
mod epok;
mod export;
#[cfg(unix)]
mod faults;
mod fmt;
mod foreign;
mod import;
mod inputs;
mod languages;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod mcp;
mod models;
mod nesting;
mod new;
mod otio;
mod pack;
#[cfg(all(feature = "window", target_os = "linux"))]
mod play;
mod profile;
mod rename;
#[cfg(feature = "window")]
mod render;
mod ripple;
mod schema;
mod stage;
mod strings;
mod tools;
mod trace;
mod tutorial;
mod variants;
mod verify;
mod web;
#[cfg(target_os = "linux")]
mod whole_folders;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use cueline_tests::skip;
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

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// `cueline` with `arguments`, which are split at spaces. It is given no display and no colour.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cueline"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    fn run(&self, arguments: &str) -> Run {
        Run::of(self.command(arguments))
    }

    /// Runs it from a shell that has first run `setup`, to set its limits.
    #[cfg(unix)]
    fn run_after(&self, setup: &str, arguments: &str) -> Run {
        let mut shell = Command::new("sh");
        let script = format!(r#"set -e; {setup}; exec "$0" {arguments}"#);
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_cueline")]);
        shell.current_dir(&self.0).env("NO_COLOR", "1");
        Run::of(shell)
    }
}

impl Run {
    fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A Python that has `package`. With none, the test is skipped.
fn python_with(package: &str) -> Option<OsString> {
    let python = std::env::var_os("CUELINE_PYTHON").unwrap_or("python3".into());
    let probe = Command::new(&python).args(["-c", &format!("import {package}")]).output();
    if probe.is_ok_and(|probe| probe.status.success()) {
        return Some(python);
    }
    skip(&format!("Python has no `{package}`; install it, or set CUELINE_PYTHON"));
    None
}

#[cfg(not(feature = "window"))]
#[test]
fn a_build_without_graphics_says_how_to_get_them() {
    for arguments in ["play a.scene.json", "edit a.scene.json", "render a.scene.json --out a.png"] {
        let run = Project::new().run(arguments);
        assert!(
            run.status == Some(2) && run.stderr.contains("--features window"),
            "{}",
            run.stderr
        );
    }
}
