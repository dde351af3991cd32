//! `cueline render`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time, World};
use cueline_timeline::Sequencing;
use cueline_timeline::export::{Export, Kind, Progress, time_to_rest};
use cueline_timeline::testing::{Output, Script};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::arguments::{SceneFiles, load_script, parse_rate, parse_time};
use crate::report::{self, Failure};

/// Writes pictures, sound, video or subtitles, with no window.
#[derive(Args)]
#[command(after_help = "Examples:\n  \
    cueline render ruin.scene.json --out sheet.png\n  \
    cueline render ruin.scene.json --out still.png --at 2.5 --size 1920x1080\n  \
    cueline render ruin.scene.json --out ruin.mp4 --from 1 --until 3 --fps 24")]
pub struct Options {
    #[command(flatten)]
    files: SceneFiles,
    /// A *.png (a contact sheet, or with --at one frame), *.wav, *.mp4, *.webm, *.srt or *.vtt; or a folder, for every frame
    #[arg(long, short, value_name = "FILE", allow_hyphen_values = true)]
    out: PathBuf,
    /// Start at so many seconds [default: 0]
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    from: Option<Time>,
    /// Stop at so many seconds [default: when every director has finished, cannot move or has looped once]
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    until: Option<Time>,
    /// Write the one frame at so many seconds
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true, conflicts_with_all = ["from", "until"])]
    at: Option<Time>,
    /// Frames a second [default: the frameRate of the first director's timeline]
    #[arg(long, value_name = "N", value_parser = parse_rate, allow_negative_numbers = true)]
    fps: Option<FrameRate>,
    /// The size of a frame, in pixels [default: 1280x720, or 480x270 on a contact sheet]
    #[arg(long, value_name = "WxH", value_parser = crate::arguments::parse_size)]
    size: Option<[u32; 2]>,
    /// A JSON list of commands to give on the way [default: release each hold after a second]
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let (kind, out) = (options.kind()?, &options.out);
    let script = load_script(options.script.as_deref())?;
    let mut game = options.files.load()?;
    let interrupted = Arc::<AtomicBool>::default();
    let (export, length) = options.plan(script, game.world())?;
    let export = export.with_stop_flag(interrupted.clone());
    for signal in [SIGINT, SIGTERM] {
        // The first lets the export clear up, and a second ends the process at once.
        flag::register_conditional_default(signal, interrupted.clone())?;
        flag::register(signal, interrupted.clone())?;
    }

    // It draws itself on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} frame {pos} of {len}, {eta} left");
    let bar =
        ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let outcome = export.write(game.app_mut(), out, |progress| match progress {
        Progress::Frame { done, total } => {
            bar.set_length(total);
            bar.set_position(done);
        }
        Progress::Output(Output::Diagnostic(fault)) => bar.suspend(|| report::print(&fault)),
        _ => {}
    });
    bar.finish_and_clear();
    if let Err(fault) = &outcome
        && interrupted.load(Ordering::Relaxed)
    {
        report::print(fault);
        // A shell's loop stops only for a command that dies of the signal.
        signal_hook::low_level::emulate_default_handler(SIGINT)?;
    }
    outcome?;
    let what = match (kind, bar.position()) {
        (Kind::Wav, _) => format!("{:.3} s of sound", length.as_seconds()),
        (Kind::Srt | Kind::Vtt, _) => format!("the subtitles of {:.3} s", length.as_seconds()),
        (_, 1) => "1 frame".to_owned(),
        (_, count) => format!("{count} frames"),
    };
    Ok(writeln!(io::stdout(), "wrote {what} to {}", out.display())?)
}

impl Options {
    fn kind(&self) -> Result<Kind, Diagnostic> {
        let kind = Kind::of(&self.out)?;
        if self.at.is_some() && kind != Kind::Png {
            let message =
                format!("`--at` writes one frame, but `{}` is not a PNG", self.out.display());
            return Err(
                Diagnostic::error(message).with_help("give `--out` a name that ends in `.png`")
            );
        }
        #[cfg(not(feature = "window"))]
        if kind.has_pictures() {
            return Err(report::no_graphics("render"));
        }
        Ok(kind)
    }

    /// The export, and the length of its stretch.
    fn plan(&self, script: Option<Script>, world: &World) -> Result<(Export, Time), Diagnostic> {
        let rate = self.fps.or_else(|| authored_rate(world)).unwrap_or(FrameRate::THIRTY);
        let from = self.from.unwrap_or(Time::ZERO);
        let until = match self.at.or(self.until) {
            Some(until) => until,
            // A rehearsal, whose warnings the real run gives again.
            None => time_to_rest(self.files.load_with(|_| {})?.app_mut(), script.clone(), rate)
                .map_err(|fault| fault.with_help("say where to stop with `--until`"))?,
        };
        let export = self.at.map_or_else(|| Export::until(until).starting_at(from), Export::at);
        let export = self.size.into_iter().fold(export.with_rate(rate), Export::with_size);
        Ok((script.into_iter().fold(export, Export::with_script), until - from))
    }
}

fn authored_rate(world: &World) -> Option<FrameRate> {
    let status = world.entities().find_map(|entity| world.director_status(entity))?;
    Some(status.timeline.frame_rate())
}
