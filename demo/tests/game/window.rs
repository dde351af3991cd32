//! The game in a real window, on a display of its own.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use cueline_engine::render::Renderer;

/// Only a test that has already failed waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A process that is ended with the test, and the lines that it prints.
struct Process(Child, Receiver<String>);

impl Process {
    fn start(command: &mut Command) -> std::io::Result<Self> {
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let (output, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Ok(Self(child, lines))
    }

    /// The game's looping timelines never stop printing, so the patience is for all lines together.
    fn line_with(&self, words: &str) -> Option<String> {
        let deadline = Instant::now() + PATIENCE;
        let left = || deadline.checked_duration_since(Instant::now());
        std::iter::from_fn(|| self.1.recv_timeout(left()?).ok()).find(|line| line.contains(words))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn skip(why: &str) {
    assert!(std::env::var_os("CUELINE_NO_SKIP").is_none(), "{why}");
    // `eprintln!` would be captured, and shown only for a test that fails.
    writeln!(std::io::stderr(), "skipped: {why}").ok();
}

#[test]
fn real_keys_save_in_the_opening_skip_it_load_it_again_and_quit() {
    if Command::new("xdotool").arg("version").output().is_err() {
        return skip("there is no `xdotool`");
    }
    if Renderer::offscreen().is_err() {
        return skip("there is no GPU");
    }
    // It picks a free display, and prints its number when it is ready.
    let arguments = "-displayfd 1 -screen 0 640x480x24 -nolisten tcp -noreset".split(' ');
    let Ok(server) = Process::start(Command::new("Xvfb").args(arguments)) else {
        return skip("there is no `Xvfb`");
    };
    let display = format!(":{}", server.line_with("").unwrap());
    let xdotool = |arguments: &str| {
        let mut command = Command::new("xdotool");
        let output = command.args(arguments.split(' ')).env("DISPLAY", &display).output().unwrap();
        assert!(output.status.success(), "xdotool {arguments}: {output:?}");
    };

    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_cueline-demo"));
    command.args(["--size", "160x90"]).env("DISPLAY", &display).env("XDG_DATA_HOME", home.path());
    command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let mut game = Process::start(&mut command).unwrap();
    game.line_with("start Opening").unwrap();

    xdotool("search --name Lantern windowfocus --sync key F5");
    game.line_with("game saved").unwrap();
    assert!(home.path().join("cueline/last-lantern.json").is_file());
    xdotool("key Return");
    let end = game.line_with("end Opening").unwrap();
    let instant: f64 = end.split_whitespace().next().unwrap().parse().unwrap();
    assert!(instant < 12.0, "it was watched, not skipped: {end}");

    xdotool("key F9");
    game.line_with("game loaded").unwrap();
    xdotool("key Return");
    game.line_with("end Opening").unwrap();

    xdotool("key Escape");
    let deadline = Instant::now() + PATIENCE;
    while game.0.try_wait().unwrap().is_none() {
        assert!(Instant::now() < deadline, "it did not close");
        std::thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(game.0.wait().unwrap().code(), Some(0));
}
