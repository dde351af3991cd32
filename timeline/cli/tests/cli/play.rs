use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use cueline_engine::render::Renderer;

use crate::{Project, skip};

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

    #[track_caller]
    fn wait_for(&self, words: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.1.recv_timeout(PATIENCE).ok());
        lines.find(|line| line.contains(words)).unwrap_or_else(|| panic!("no `{words}` came"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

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
    if Command::new("xdotool").arg("version").output().is_err() {
        return skip("there is no `xdotool`");
    }
    if Renderer::offscreen().is_err() {
        return skip("there is no GPU");
    }
    // It picks a free display, and prints its number when it is ready.
    let arguments =
        ["-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset"];
    let Ok(server) = Process::start(Command::new("Xvfb").args(arguments)) else {
        return skip("there is no `Xvfb`");
    };
    let display = format!(":{}", server.wait_for(""));
    let xdotool = |arguments: &str| {
        let mut command = Command::new("xdotool");
        let output = command.args(arguments.split(' ')).env("DISPLAY", &display).output().unwrap();
        assert!(output.status.success(), "xdotool {arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    for destroys in [false, true] {
        let (_project, mut command) = play();
        command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "2");
        let mut player = Process::start(&mut command).unwrap();
        player.wait_for("hold ask");
        let window = xdotool("search --name a.scene.json").trim().to_owned();
        assert!(xdotool(&format!("getwindowgeometry {window}")).contains("320x240"));
        for change in [
            "windowsize W 1 1",
            "windowunmap --sync W",
            "windowmap --sync W",
            "windowsize W 333 201",
        ] {
            xdotool(&change.replace('W', &window));
        }
        xdotool(&format!("windowfocus --sync {window} key 2"));
        player.wait_for("agreed");
        xdotool("key s");
        player.wait_for("end");
        xdotool(&if destroys { format!("windowclose {window}") } else { "key Escape".to_owned() });
        let deadline = Instant::now() + PATIENCE;
        while player.0.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "it did not close");
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(player.0.wait().unwrap().code(), Some(0));
    }
}
