//! The command line.

use std::path::PathBuf;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use cueline_demo::Setup;
use cueline_demo::autoplay::Autoplay;
use cueline_demo::files::Files;
use cueline_demo::story::BEATS;
use cueline_engine::time::FrameRate;
use cueline_engine::{App, Diagnostic, Time, seconds};
use etcetera::BaseStrategy;

/// The Last Lantern, Cueline's demo game.
#[derive(Parser)]
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub struct Options {
    /// Play by scripted input, and close at the end
    #[arg(long)]
    pub autoplay: bool,
    /// What the keeper is told by the scripted player, or was told before a later chapter
    #[arg(long, value_parser = ["stay", "sail"], default_value = "stay")]
    vow: String,
    /// Start at a beat, with the earlier ones skipped
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(BEATS.each_ref().map(|beat| beat.name)))]
    chapter: Option<String>,
    /// The language of voices, subtitles and hints: en or fr
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
    /// Autoplay into a *.mp4, *.webm, *.wav, *.srt, *.vtt, *.png (a contact sheet) or a folder
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// The size of the window, or of a recorded frame [default: 1280x720, or 480x270 on a sheet]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<[u32; 2]>,
    /// Steps a second, when there is no window
    #[arg(long, value_name = "N", value_parser = parse_rate, default_value = "30")]
    pub fps: FrameRate,
    /// Stop after so many seconds [default: at the end of the game]
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    pub until: Option<Time>,
    /// Open no window: autoplay, print the journal and write a contact sheet
    #[arg(long)]
    pub headless: bool,
    /// Where a headless run writes its contact sheet
    #[arg(long, value_name = "FILE", default_value = "target/demo-sheet.png")]
    pub sheet: PathBuf,
    /// The quick save [default: cueline/last-lantern.json in your data folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Use the assets in the binary, even if the checkout is there
    #[arg(long)]
    carried: bool,
}

impl Options {
    pub fn setup(&self) -> Setup {
        let folder = etcetera::choose_base_strategy().ok().map(|folders| folders.data_dir());
        Setup {
            files: if self.carried { Files::Carried } else { Files::default() },
            chapter: self.chapter.clone(),
            vow: Some(self.vow.clone()),
            language: self.lang.clone(),
            save_file: self.save.clone().or(folder.map(|it| it.join("cueline/last-lantern.json"))),
        }
    }

    /// A new game with the scripted player at the controls.
    pub fn autoplayed(&self) -> Result<App, Diagnostic> {
        let mut app = cueline_demo::load(&self.setup())?;
        Autoplay { option: usize::from(self.vow == "sail"), skips: false }.install(&mut app);
        Ok(app)
    }
}

fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=16_384).contains(side));
    let size = text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or("expected a size such as 1280x720, with sides from 1 to 16384")
}

/// The scripted player steers once a step, and needs a few of them in each second.
fn parse_rate(text: &str) -> Result<FrameRate, &'static str> {
    let fps = text.parse().ok().filter(|fps| (5.0..=240.0).contains(fps));
    fps.and_then(FrameRate::from_fps).ok_or("expected a rate from 5 to 240")
}

fn parse_time(text: &str) -> Result<Time, &'static str> {
    let time = text.parse().ok().filter(|&time: &f64| time > 0.0 && time <= 3600.0);
    time.map(seconds).ok_or("expected seconds, above 0 and up to 3600")
}
