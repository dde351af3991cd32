mod protocol;

use crate::Project;

// The client makes symbolic links.
#[cfg(unix)]
#[test]
fn the_official_python_client_edits_checks_plays_and_undoes() {
    let Some(python) = crate::python_with("mcp") else { return };
    let scratch = Project::new();
    let can_draw = scratch.run("render fire --at 0 --size 8x8 --out a.png").status == Some(0);
    let output = std::process::Command::new(python)
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/mcp_client.py"))
        .args([env!("CARGO_BIN_EXE_cueline").as_ref(), scratch.0.path()])
        .args(can_draw.then_some("frames"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn it_ends_quietly_with_its_input_and_refuses_a_missing_folder() {
    let run = Project::new().run("mcp");
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (Some(0), "", ""));
    let run = Project::new().run("mcp nowhere");
    assert!(run.status == Some(2) && run.stderr.contains("no folder `nowhere`"), "{}", run.stderr);
}
