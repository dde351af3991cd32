//! `cueline render`.

use std::path::PathBuf;

use clap::Args;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time};

use crate::arguments::{SceneFiles, parse_rate, parse_time};
use crate::report::Failure;

#[cfg(feature = "window")]
mod pictures;

/// Writes a frame, a contact sheet or a folder of frames, with no window.
#[derive(Args)]
#[command(after_help = "Examples:\n  \
    cueline render ruin.scene.json --out sheet.png\n  \
    cueline render ruin.scene.json --out still.png --at 2.5 --size 1920x1080\n  \
    cueline render ruin.scene.json --out frames --from 1 --until 3 --fps 24")]
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub struct Options {
    #[command(flatten)]
    files: SceneFiles,
    /// A *.png, for a contact sheet or with --at one frame; or a folder, for every frame
    #[arg(long, short, value_name = "FILE")]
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
    /// Frames a second [default: 30]
    #[arg(long, value_name = "N", value_parser = parse_rate, allow_negative_numbers = true)]
    fps: Option<FrameRate>,
    /// The size of a frame, in pixels [default: 1280x720, or 480x270 on a contact sheet]
    #[arg(long, value_name = "WxH", value_parser = crate::arguments::parse_size)]
    size: Option<[u32; 2]>,
    /// A JSON list of commands to give on the way [default: release each hold after a second]
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
}

/// What `--out` asks for.
#[derive(Clone, Copy)]
enum Kind {
    Frame,
    Sheet,
    Folder,
}

impl Options {
    fn kind(&self) -> Result<Kind, Diagnostic> {
        let written = self.out.to_string_lossy();
        let is_folder = self.out.is_dir() || written.ends_with(std::path::is_separator);
        let suffix = self.out.extension().filter(|_| !is_folder).map(|it| it.to_ascii_lowercase());
        match (suffix, self.at) {
            (Some(suffix), Some(_)) if suffix == "png" => Ok(Kind::Frame),
            (Some(suffix), None) if suffix == "png" => Ok(Kind::Sheet),
            (Some(suffix), _) => Err(Diagnostic::error(format!(
                "`--out`: cannot write a `.{}` file",
                suffix.display()
            ))
            .with_help("give a `.png`, or a folder; end a folder's name with `/` if it has a dot")),
            (None, None) => Ok(Kind::Folder),
            (None, Some(_)) => Err(Diagnostic::error(format!(
                "`--at` writes one frame, but `{written}` is a folder"
            ))
            .with_help("give `--out` a name that ends in `.png`")),
        }
    }
}

#[cfg(feature = "window")]
pub fn run(options: &Options) -> Result<(), Failure> {
    pictures::write(options, options.kind()?)
}

#[cfg(not(feature = "window"))]
pub fn run(options: &Options) -> Result<(), Failure> {
    options.kind()?;
    Err(crate::report::no_graphics("render").into())
}
