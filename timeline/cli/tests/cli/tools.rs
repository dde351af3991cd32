//! What the tests of the small tools share, and what every command must do.

use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::Command;

use crate::Project;

pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");

pub fn put(project: &Project, name: &str, content: impl AsRef<[u8]>) {
    let path = project.0.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.0.path().join(name)).unwrap()
}

pub fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::new();
    files.iter().for_each(|(name, text)| put(&project, name, text));
    project
}

pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let file = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
        (name.replace('\\', "/"), fs::read(entry.path()).unwrap())
    };
    entries.filter(|entry| entry.file_type().is_file()).map(file).collect()
}

pub fn copy_of(folder: &Path) -> Project {
    let project = Project::new();
    files_in(folder).iter().for_each(|(name, bytes)| put(&project, name, bytes));
    project
}

/// A tenth of a second of silence.
pub fn sound() -> Vec<u8> {
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: 8000, bits_per_sample: 16, sample_format };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    (0..800).for_each(|_| writer.write_sample(0_i16).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

fn command(project: &Project, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cueline"));
    command.args(arguments.split(' ')).current_dir(&project.0);
    command.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
    command
}

fn subcommands(help: &str) -> Vec<&str> {
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    names.filter_map(|line| line.split_whitespace().next()).filter(|it| *it != "help").collect()
}

#[test]
fn the_help_of_every_command_has_an_example() {
    let project = Project::new();
    let top = project.run("--help").stdout;
    let mut pending: Vec<_> = subcommands(&top).into_iter().map(str::to_owned).collect();
    assert!(pending.iter().any(|name| name == "trace"), "{top}");
    while let Some(name) = pending.pop() {
        let help = project.run(&format!("{name} --help")).stdout;
        let examples = help.split_once("Example").map_or("", |(_, rest)| rest);
        assert!(examples.contains(&format!("cueline {name}")), "`{name}` has no example:\n{help}");
        pending.extend(subcommands(&help).iter().map(|inner| format!("{name} {inner}")));
    }
}

#[test]
fn output_to_a_closed_pipe_ends_quietly() {
    let project = project(&[("untidy/a.strings.json", r#"{"languages":{}}"#)]);
    for (arguments, status) in [
        ("new project game", 0),
        ("--help", 0),
        ("completions bash", 0),
        ("trace game/main.scene.json", 0),
        ("verify game/main.scene.json --until 0.1", 0),
        ("check game", 0),
        ("deps game/main.scene.json --json", 0),
        ("pack game/main.scene.json --out dist", 0),
        ("pack game/main.scene.json --out dist --check", 0),
        ("fmt untidy --check", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(&project, arguments).stdout(writer).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), &*said), (Some(status), ""), "{arguments}");
    }
}

#[test]
fn a_pipe_gets_colour_only_when_it_is_forced() {
    let project = Project::new();
    let said = |variables: &[&str]| {
        let mut command = command(&project, "trace gone.scene.json");
        let output = command.envs(variables.iter().map(|name| (name, "1"))).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(said(&[]).starts_with("error: ") && !said(&[]).contains('\x1b'));
    assert!(said(&["CLICOLOR_FORCE"]).contains("\x1b[31merror:\x1b[0m"));
    assert_eq!(said(&["CLICOLOR_FORCE", "NO_COLOR"]), said(&[]));
}

#[test]
fn each_shell_is_told_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Project::new().run(&format!("completions {shell}")).stdout;
        assert!(script.contains("trace") && script.contains("users-of"), "{shell}");
    }
}
