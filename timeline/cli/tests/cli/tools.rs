//! What the tests of the small tools share, and what every command must do.

use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;
use std::path::Path;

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
    wav(8000, [0; 800])
}

/// A mono file of these samples.
pub fn wav(sample_rate: u32, samples: impl IntoIterator<Item = i16>) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Int;
    let spec = hound::WavSpec { channels: 1, sample_rate, bits_per_sample: 16, sample_format };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    samples.into_iter().for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

#[test]
fn every_command_refuses_an_assets_folder_that_is_not_there() {
    let project = Project::new();
    project.run("new scene a");
    let mut commands = vec![
        "trace a.scene.json",
        "render a.scene.json -o a.wav",
        "verify a.scene.json",
        "import a.timeline.json -o out",
        "export a.scene.json -o a.otio",
        "export a.timeline.json -o a.otio",
        "check a.scene.json",
        "deps a.scene.json",
        "pack a.scene.json -o out",
        "schema -o out",
    ];
    if cfg!(feature = "window") {
        commands.extend(["play a.scene.json", "edit a.scene.json"]);
    }
    for command in commands {
        let run = project.run(&format!("{command} --assets nowhere"));
        let refusal = "error: `--assets`: there is no folder `nowhere`\n";
        assert_eq!((run.status, &*run.stderr), (Some(2), refusal), "{command}");
    }
    assert_eq!(files_in(project.0.path()).len(), 2);
}

#[test]
fn the_command_that_is_offered_quotes_a_path_with_a_space() {
    let project = Project::new().with("in.json", r#"{ "tracks": [] }"#);
    let quote = if cfg!(windows) { '"' } else { '\'' };
    for (command, folder) in [("new project", "my game"), ("import in.json --out", "my cut")] {
        let said = project.command(command).arg(folder).output().unwrap().stdout;
        let offer = format!("cueline play {quote}{folder}/main.scene.json{quote}\n");
        assert!(String::from_utf8(said).unwrap().ends_with(&offer), "{command}");
    }
}

#[test]
fn output_to_a_closed_pipe_ends_quietly_and_keeps_the_verdict() {
    let project = crate::verify::gate(false);
    put(&project, "untidy/a.strings.json", r#"{"languages":{},"oops":1}"#);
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
        ("check untidy", 1),
        ("verify a.scene.json", 1),
        ("schema --out schemas --check", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project.command(arguments).stdout(writer).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), &*said), (Some(status), ""), "{arguments}");
    }
}

#[test]
fn a_pipe_gets_colour_only_when_it_is_forced() {
    let project = Project::new();
    let said = |variables: &[&str]| {
        let mut command = project.command("trace gone.scene.json");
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
