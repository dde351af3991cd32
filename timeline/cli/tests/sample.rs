//! The sample scene, through the command, as a new user meets it.

use std::process::Command;

/// What `cueline trace` prints for the sample, which must play without a warning.
fn trace(options: &[&str]) -> String {
    let scene = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/scenes/sample.scene.json");
    let mut command = Command::new(env!("CARGO_BIN_EXE_cueline"));
    let output = command.args(["trace", scene]).args(options).output().expect("the command runs");
    assert!(output.status.success());
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
fn the_sample_prints_what_the_manual_shows() {
    let page = include_str!("../../../docs/testing.md");
    let printed = trace(&[]);
    assert!(page.contains(&format!("```text\n{printed}```")), "{printed}");
}

#[test]
fn a_dump_in_the_table_gives_each_entity_a_line_without_its_defaults() {
    let script = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&script, r#"[{ "at": 3.25, "op": "dump" }]"#).unwrap();
    let printed = trace(&["--script", script.path().to_str().unwrap()]);
    let lines: Vec<_> = printed.lines().map(str::trim).collect();
    assert!(
        lines.iter().any(|it| it.ends_with(r#"state  variables {"gateOpen":false}"#)),
        "{printed}"
    );
    for line in [
        "Ruin/Camera  position [0.0,2.0,8.0]",
        "Ruin/Gate/Door",
        "Ruin/Gate/Lantern/Flame  active false",
    ] {
        assert!(lines.contains(&line), "no `{line}` in\n{printed}");
    }
}
