//! The game in a real window, on a display of its own.

use std::process::Command;

use cueline_tests::desktop::Desktop;

#[test]
fn real_keys_save_in_the_opening_skip_it_load_it_again_and_quit() {
    let Some(desktop) = Desktop::start() else { return };
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_cueline-demo"));
    let game = desktop.run(command.args(["--size", "160x90"]).env("XDG_DATA_HOME", home.path()));
    game.wait_for("start Opening");

    desktop.xdotool("search --name Lantern windowfocus --sync key F5");
    game.wait_for("game saved");
    assert!(home.path().join("cueline/last-lantern.json").is_file());
    desktop.xdotool("key Return");
    let end = game.wait_for("end Opening");
    let instant: f64 = end.split_whitespace().next().unwrap().parse().unwrap();
    assert!(instant < 12.0, "it was watched, not skipped: {end}");

    desktop.xdotool("key F9");
    game.wait_for("game loaded");
    desktop.xdotool("key Return");
    game.wait_for("end Opening");

    desktop.xdotool("key Escape");
    assert_eq!(game.exit_code(), Some(0));
}
