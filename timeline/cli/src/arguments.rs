//! Reading and checking the options that several commands have.

use std::path::Path;

use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time, seconds};
use cueline_timeline::testing::Script;

use crate::report;

/// The value of `--assets`, which must be a folder if it is given.
pub fn assets_folder(given: Option<&Path>) -> Result<Option<&Path>, Diagnostic> {
    given.filter(|folder| !folder.is_dir()).map_or(Ok(given), |folder| {
        Err(Diagnostic::error(format!("`--assets`: there is no folder `{}`", folder.display())))
    })
}

/// Reads the script, if there is one, and prints its warnings.
pub fn load_script(path: Option<&Path>) -> Result<Option<Script>, Diagnostic> {
    let script = path.map(Script::load).transpose()?;
    script.iter().flat_map(Script::warnings).for_each(report::print);
    Ok(script)
}

pub fn parse_rate(text: &str) -> Result<FrameRate, &'static str> {
    text.parse().ok().and_then(FrameRate::from_fps).ok_or("expected a rate from 0.001 to 1,000,000")
}

pub fn parse_time(text: &str) -> Result<Time, &'static str> {
    let time = text.parse().ok().filter(|&time: &f64| time >= 0.0).map(seconds);
    time.filter(|&time| time <= Time::LIMIT)
        .ok_or("expected seconds, from 0 to the limit of 10 years")
}

pub fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=16_384).contains(side));
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("expected a width and a height from 1 to 16384, such as 1280x720")
}
