//! For tests of a real window: a display of their own, and the programs that run on it.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use cueline_engine::render::Renderer;

use crate::skip;

/// Only a test that has already failed waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A process that is ended with the test, and the lines that it prints.
pub struct Process {
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    fn start(command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let output = child.stdout.take().expect("its output is piped");
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Ok(Self { child, lines })
    }

    /// The next line that has `words`.
    ///
    /// # Panics
    /// If none comes. Looping timelines never stop printing, so the wait is for all lines together.
    #[track_caller]
    pub fn wait_for(&self, words: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        let left = || deadline.checked_duration_since(Instant::now());
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(left()?).ok());
        lines.find(|line| line.contains(words)).unwrap_or_else(|| panic!("no `{words}` came"))
    }

    /// Its exit code, once it has ended by itself.
    ///
    /// # Panics
    /// If it does not end.
    #[track_caller]
    pub fn exit_code(mut self) -> Option<i32> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(status) = self.child.try_wait().expect("it is our child") {
                return status.code();
            }
            assert!(Instant::now() < deadline, "it did not close");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// A virtual X display of 640 by 480 pixels.
pub struct Desktop {
    display: String,
    _server: Process,
}

impl Desktop {
    /// Starts one. If the machine lacks what that takes, the test is [skipped](skip).
    pub fn start() -> Option<Self> {
        Self::try_start().map_err(|lack| skip(&format!("there is no {lack}"))).ok()
    }

    fn try_start() -> Result<Self, &'static str> {
        Command::new("xdotool").arg("version").output().map_err(|_| "`xdotool`")?;
        Renderer::offscreen().map_err(|_| "GPU")?;
        // It picks a free display, and prints its number when it is ready.
        let arguments = "-displayfd 1 -screen 0 640x480x24 -nolisten tcp -noreset".split(' ');
        let server = Process::start(Command::new("Xvfb").args(arguments)).map_err(|_| "`Xvfb`")?;
        Ok(Self { display: format!(":{}", server.wait_for("")), _server: server })
    }

    /// Starts a program whose windows open here.
    #[track_caller]
    pub fn run(&self, command: &mut Command) -> Process {
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        Process::start(command.env("DISPLAY", &self.display)).expect("the program starts")
    }

    /// Runs `xdotool` with `arguments`, which are split at spaces, and gives what it prints.
    #[track_caller]
    pub fn xdotool(&self, arguments: &str) -> String {
        let mut command = Command::new("xdotool");
        command.args(arguments.split(' ')).env("DISPLAY", &self.display);
        let output = command.output().expect("xdotool starts");
        assert!(output.status.success(), "xdotool {arguments}: {output:?}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }
}
