//! Runs ffmpeg. Its only pipe is its input, so neither side can wait for the other for ever.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use cueline_engine::Diagnostic;
use cueline_engine::time::FrameRate;

use super::Export;

/// A container, and an encoder with its options for each stream.
pub(super) struct Codecs {
    container: &'static str,
    video: (&'static str, &'static str),
    sound: (&'static str, &'static str),
}

pub(super) const MP4: Codecs = Codecs {
    container: "mp4",
    video: ("libx264", "-crf 17 -preset medium"),
    sound: ("aac", "-b:a 192k -movflags +faststart"),
};

pub(super) const WEBM: Codecs = Codecs {
    container: "webm",
    video: ("libvpx-vp9", "-crf 24 -b:v 0 -cpu-used 4 -row-mt 1"),
    sound: ("libopus", "-b:a 160k"),
};

/// From sRGB pixels to BT.709 video.
const CONVERT: &str =
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p";

/// Without tags a player guesses wrong at small sizes. An older ffmpeg takes them from these
/// options, and a newer one from the frames, through a filter that 4.0 lacks.
const TAG_OPTIONS: &str =
    "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
const TAG_FILTER: &str =
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";

const RAW_INPUT: &str = "-f rawvideo -pixel_format rgba -video_size";

const HELP: &str = "install ffmpeg, or set CUELINE_FFMPEG to the program's path; \
    a folder of frames and a `.wav` can be written without it";

/// An ffmpeg that has the encoders of its `codecs`.
pub(super) struct Ffmpeg {
    program: OsString,
    codecs: &'static Codecs,
}

impl Ffmpeg {
    pub fn find(codecs: &'static Codecs) -> Result<Self, Diagnostic> {
        let named = std::env::var_os("CUELINE_FFMPEG").filter(|name| !name.is_empty());
        let this = Self { program: named.unwrap_or_else(|| "ffmpeg".into()), codecs };
        let listing = this.command().arg("-encoders").stdin(Stdio::null()).output();
        let listing = listing.map_err(|error| this.cannot_run(&error))?;
        if !listing.status.success() {
            return Err(failure(&listing.status.to_string(), &listing.stderr));
        }
        let listing = String::from_utf8_lossy(&listing.stdout);
        let has = |name| listing.lines().any(|line| line.split_whitespace().nth(1) == Some(name));
        match [codecs.video.0, codecs.sound.0].into_iter().find(|&name| !has(name)) {
            None => Ok(this),
            Some(name) => Err(Diagnostic::error(format!(
                "`{}` lacks the encoder `{name}`, which a `.{}` needs",
                this.program.display(),
                codecs.container
            ))
            .with_help("install a fuller build of ffmpeg, or set CUELINE_FFMPEG to one")),
        }
    }

    /// Starts to encode RGBA frames, with no sound.
    pub fn encode(&self, size: [u32; 2], rate: FrameRate, to: &Path) -> Result<Job, Diagnostic> {
        let (encoder, options) = self.codecs.video;
        let mut command = self.command();
        command.args(RAW_INPUT.split(' ')).arg(format!("{}x{}", size[0], size[1]));
        // ffmpeg finds the nearest fraction, which for 29.97… is 30000/1001.
        command.args(["-framerate", &rate.fps().to_string(), "-i", "pipe:0"]);
        let tag = if self.can_filter(TAG_FILTER) { TAG_FILTER } else { "null" };
        command.arg("-vf").arg(format!("{CONVERT},{tag}"));
        command.args(TAG_OPTIONS.split(' ')).args(["-c:v", encoder]).args(options.split(' '));
        self.start(command.stdin(Stdio::piped()), to)
    }

    /// Starts to put what [`encode`](Self::encode) wrote together with a WAV file.
    pub fn join(&self, video: &Path, sound: &Path, to: &Path) -> Result<Job, Diagnostic> {
        let (encoder, options) = self.codecs.sound;
        let mut command = self.command();
        command.args(["-nostdin", "-f", self.codecs.container, "-i"]).arg(url(video));
        command.args("-f wav -i".split(' ')).arg(url(sound));
        command.args("-map 0:v -map 1:a -c:v copy".split(' '));
        command.args(["-c:a", encoder]).args(options.split(' '));
        self.start(command.stdin(Stdio::null()), to)
    }

    /// Tries `filter` on one frame, since a list of filters would not show their options.
    fn can_filter(&self, filter: &str) -> bool {
        let mut command = self.command();
        command.args(RAW_INPUT.split(' ')).args(["2x2", "-i", "pipe:0", "-vf", filter]);
        command.args("-f null -".split(' ')).stdout(Stdio::null()).stderr(Stdio::null());
        let mut attempt = || {
            let mut frame = tempfile::tempfile()?;
            frame.write_all(&[0; 16]).and_then(|()| frame.rewind())?;
            command.stdin(frame).status()
        };
        attempt().is_ok_and(|status| status.success())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args("-hide_banner -loglevel error".split(' '));
        command
    }

    fn start(&self, command: &mut Command, to: &Path) -> Result<Job, Diagnostic> {
        command.args(["-y", "-f", self.codecs.container]).arg(url(to)).stdout(Stdio::null());
        let mut start = || {
            let log = tempfile::tempfile()?;
            Ok(Job { child: command.stderr(log.try_clone()?).spawn()?, log })
        };
        start().map_err(|error| self.cannot_run(&error))
    }

    fn cannot_run(&self, error: &io::Error) -> Diagnostic {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "was not found".to_owned(),
            _ => format!("cannot be run: {error}"),
        };
        let program = self.program.display();
        Diagnostic::error(format!("video needs ffmpeg, and `{program}` {cause}")).with_help(HELP)
    }
}

/// A running ffmpeg, which is ended if this is dropped.
pub(super) struct Job {
    child: Child,
    log: File,
}

impl Job {
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        if self.child.stdin.as_mut().is_some_and(|input| input.write_all(bytes).is_ok()) {
            return Ok(());
        }
        // It has closed its input, and may be about to say why.
        std::thread::sleep(Duration::from_millis(200));
        let status = self.child.try_wait().ok().flatten().filter(|status| !status.success());
        Err(self.failure(&status.map_or("it stopped reading frames".into(), |it| it.to_string())))
    }

    /// Ends its input and waits for it, unless the export is stopped.
    pub fn finish(mut self, export: &Export) -> Result<(), Diagnostic> {
        drop(self.child.stdin.take());
        loop {
            export.check_stop_flag()?;
            match self.child.try_wait() {
                Ok(None) => std::thread::sleep(Duration::from_millis(10)),
                Ok(Some(status)) if status.success() => return Ok(()),
                Ok(Some(status)) => return Err(self.failure(&status.to_string())),
                Err(error) => return Err(self.failure(&error.to_string())),
            }
        }
    }

    fn failure(&mut self, how: &str) -> Diagnostic {
        let mut stderr = Vec::new();
        // If the log cannot be read, the status is still reported.
        self.log.rewind().and_then(|()| (&self.log).take(4096).read_to_end(&mut stderr)).ok();
        failure(how, &stderr)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// ffmpeg gives the cause first, and then what followed from it.
fn failure(how: &str, stderr: &[u8]) -> Diagnostic {
    let stderr = String::from_utf8_lossy(stderr);
    let lines: Vec<_> = stderr.lines().map(str::trim).filter(|it| !it.is_empty()).take(3).collect();
    let colon = if lines.is_empty() { "" } else { ": " };
    Diagnostic::error(format!("ffmpeg failed ({how}){colon}{}", lines.join("; ")))
}

/// A bare path would be taken for an option if it began with `-`, or a protocol if it held `:`.
fn url(path: &Path) -> OsString {
    let mut url = OsString::from("file:");
    url.push(path);
    url
}
