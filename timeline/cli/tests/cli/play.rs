use std::process::Command;

use cueline_tests::desktop::Desktop;

use crate::Project;

fn play() -> (Project, Command) {
    let scene =
        r#"{ "entities": [{ "name": "Stage", "director": { "timeline": "a.timeline.json" } }] }"#;
    let timeline = r#"{ "duration": 9000, "tracks": [
        { "type": "flow", "items": [{ "t": 0.1, "hold": "ask", "variable": "go",
            "options": [{ "text": "No", "value": false }, { "text": "Yes", "value": true }] }] },
        { "type": "signal", "if": { "variable": "go" }, "markers": [{ "t": 0.2, "action": "agreed" }] }] }"#;
    let project = Project::new().with("a.scene.json", scene).with("a.timeline.json", timeline);
    let command = project.command("play a.scene.json --size 160x120");
    (project, command)
}

#[test]
fn with_no_display_it_says_so_and_what_else_to_run() {
    let (_project, mut command) = play();
    let output = command.output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(
        said.starts_with("error: there is no display") && said.contains("cueline trace"),
        "{said}"
    );
}

#[test]
fn the_window_takes_keys_survives_resizing_and_hiding_and_closes() {
    let Some(desktop) = Desktop::start() else { return };
    for destroys in [false, true] {
        let (_project, mut command) = play();
        let player = desktop.run(command.env("WINIT_X11_SCALE_FACTOR", "2"));
        player.wait_for("hold ask");
        let window = desktop.xdotool("search --name a.scene.json").trim().to_owned();
        assert!(desktop.xdotool(&format!("getwindowgeometry {window}")).contains("320x240"));
        for change in [
            "windowsize W 1 1",
            "windowunmap --sync W",
            "windowmap --sync W",
            "windowsize W 333 201",
        ] {
            desktop.xdotool(&change.replace('W', &window));
        }
        desktop.xdotool(&format!("windowfocus --sync {window} key 2"));
        player.wait_for("agreed");
        desktop.xdotool("key s");
        player.wait_for("end");
        desktop.xdotool(&if destroys {
            format!("windowclose {window}")
        } else {
            "key Escape".to_owned()
        });
        assert_eq!(player.exit_code(), Some(0));
    }
}
