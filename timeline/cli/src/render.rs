//! `cueline render`.

use std::path::PathBuf;

use clap::Args;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time, World};
use cueline_timeline::Sequencing;
use cueline_timeline::export::{Export, Kind, Progress, rehearse};
use cueline_timeline::testing::{Output, Script};

use crate::arguments::{load_script, parse_rate, parse_size, parse_time};
use crate::choose::{Choices, advise};
use crate::interrupt::Interrupt;
use crate::pack::page;
use crate::report::{self, Failure, count, shown};
use crate::scene::SceneFiles;

/// Writes pictures, sound, video, subtitles or a web page, with no window.
#[derive(Args)]
#[command(after_help = "What --out writes:\n  \
    *.png          a contact sheet, with --at one frame, or with --shots a storyboard\n  \
    *.mp4, *.webm  video, through ffmpeg\n  \
    *.wav          the mixed sound\n  \
    *.srt, *.vtt   subtitles\n  \
    a folder       every frame, or with --web a page\n\n\
    Without --script, each hold is released after a second, with its first option or that of --choose.\n\n\
    Examples:\n  \
    cueline render ruin.scene.json --out sheet.png\n  \
    cueline render ruin.scene.json --out still.png --at 2.5 --size 1920x1080\n  \
    cueline render ruin.scene.json --out ruin.mp4 --from 1 --until 3 --fps 24\n  \
    cueline render ruin.scene.json --out review --web")]
pub struct Options {
    #[command(flatten)]
    files: SceneFiles,
    /// What to write, by its suffix: see below
    #[arg(long, short, value_name = "FILE", allow_hyphen_values = true)]
    out: PathBuf,
    /// Start at so many seconds [default: 0]
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    from: Option<Time>,
    /// Stop at so many seconds [default: when nothing new is left to show]
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    until: Option<Time>,
    /// Write the one frame at so many seconds
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true, conflicts_with_all = ["from", "until"])]
    at: Option<Time>,
    /// Draw a storyboard: a frame for each shot, with its time, size and line
    #[arg(long, conflicts_with = "at")]
    shots: bool,
    /// Frames a second [default: the first timeline's frameRate]
    #[arg(long, value_name = "N", value_parser = parse_rate, allow_negative_numbers = true)]
    fps: Option<FrameRate>,
    /// The size of a frame [default: 1280x720, or 480x270 on a contact sheet]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// A JSON list of commands to give on the way
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    #[command(flatten)]
    choices: Choices,
    /// Write a web page in which anyone can play, scrub, choose and switch language
    #[arg(long, conflicts_with_all = ["from", "until", "at", "shots", "fps", "size", "script", "choose"])]
    web: bool,
    /// The built web player [default: target/site/player in the checkout that built this command]
    #[arg(long, value_name = "DIR", requires = "web")]
    player: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    if options.web {
        if Kind::of(&options.out).is_ok_and(|kind| kind != Kind::Frames) {
            let message =
                format!("`--web` writes a folder, but `{}` names a file", shown(&options.out));
            return Err(Diagnostic::error(message)
                .with_help("give `--out` a folder's name")
                .into());
        }
        return page::write(&options.files, options.player.as_deref(), &options.out);
    }
    let (kind, out) = (options.kind()?, &options.out);
    let script =
        load_script(options.script.as_deref())?.unwrap_or_else(Script::releasing_every_hold);
    let mut game = options.files.load()?;
    let script = options.choices.add_to(script, game.world())?;
    let (export, length) = options.plan(kind, script, game.world())?;
    let interrupt = Interrupt::catch()?;
    let export = export.with_stop_flag(interrupt.flag());

    let bar = report::progress_bar("frame {pos} of {len}, {eta} left");
    let outcome = export.write(game.app_mut(), out, |progress| match progress {
        Progress::Frame { done, total, .. } => {
            bar.set_length(total);
            bar.set_position(done);
        }
        Progress::Output(Output::Diagnostic(fault)) => {
            bar.suspend(|| report::print(&advise(fault)))
        }
        _ => {}
    });
    bar.finish_and_clear();
    if let Err(fault) = &outcome
        && interrupt.has_come()
    {
        report::print(fault);
        interrupt.obey()?;
    }
    outcome?;
    let what = match (kind, bar.position()) {
        (Kind::Wav, _) => format!("{:.3} s of sound", length.as_seconds()),
        (Kind::Srt | Kind::Vtt, _) => format!("the subtitles of {:.3} s", length.as_seconds()),
        (_, frames) => count(frames as usize, "frame"),
    };
    Ok(report::say([format!("wrote {what} to {}", shown(out))])?)
}

impl Options {
    fn kind(&self) -> Result<Kind, Diagnostic> {
        let kind = Kind::of(&self.out)?;
        if (self.at.is_some() || self.shots) && kind != Kind::Png {
            let what = if self.shots {
                "`--shots` writes a storyboard"
            } else {
                "`--at` writes one frame"
            };
            let message = format!("{what}, but `{}` is not a PNG", self.out.display());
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
    fn plan(
        &self,
        kind: Kind,
        script: Script,
        world: &World,
    ) -> Result<(Export, Time), Diagnostic> {
        let rate = self.fps.or_else(|| authored_rate(world)).unwrap_or(FrameRate::THIRTY);
        let from = self.from.unwrap_or(Time::ZERO);
        let until = match self.at.or(self.until) {
            Some(until) => until,
            // A rehearsal, whose warnings the real run gives again.
            None => {
                let mut game = self.files.load_with(|_| {})?;
                rehearse(game.app_mut(), Some(script.clone()), rate, kind.has_sound())
                    .map_err(|fault| fault.with_help("say where to stop with `--until`"))?
            }
        };
        let export = self.at.map_or_else(|| Export::until(until).starting_at(from), Export::at);
        let export = self.size.into_iter().fold(export.with_rate(rate), Export::with_size);
        let export = if self.until.is_none() { export.ending_the_scene() } else { export };
        let mut export = export.with_script(script);
        if self.shots {
            export = export.with_shots_of(self.files.load_with(|_| {})?.app_mut())?;
        }
        Ok((export, until - from))
    }
}

fn authored_rate(world: &World) -> Option<FrameRate> {
    let status = world.entities().find_map(|entity| world.director_status(entity))?;
    Some(status.timeline.frame_rate())
}
