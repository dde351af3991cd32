//! `cueline insert` and `cueline remove`.

use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::assets::{Place, write_files};
use cueline_engine::{Diagnostic, Time};
use cueline_timeline::document::Document;
use cueline_timeline::lint::{Ripple, project_of};
use cueline_timeline::schema::FileKind;

use crate::arguments::{assets_folder, parse_time};
use crate::report::{self, Failure, shown};

#[derive(Args)]
#[command(
    after_help = "Nothing is changed if a nested timeline would be that is also played elsewhere.\n\n\
    Examples:\n  \
    cueline insert intro.timeline.json --at 4 --length 1.5\n  \
    cueline remove intro.timeline.json --at 4 --length 1.5"
)]
pub struct Options {
    /// A *.timeline.json or *.effect.json
    timeline: PathBuf,
    /// From so many seconds on
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    at: Time,
    /// So many seconds
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    length: Time,
    /// The folder whose scenes tell what plays what [default: the nearest that has a scene]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
}

pub fn run(options: &Options, is_removal: bool) -> Result<(), Failure> {
    let Options { timeline, at, length, assets } = options;
    let folder =
        assets_folder(assets.as_deref())?.map_or_else(|| project_of(timeline), Path::to_owned);
    let ripples = plan(&folder, timeline, *at, if is_removal { -*length } else { *length })?;
    write_files(&edited(&ripples)?)?;
    Ok(report::say(ripples.iter().map(describe))?)
}

pub fn plan(
    folder: &Path,
    timeline: &Path,
    at: Time,
    length: Time,
) -> Result<Vec<Ripple>, Diagnostic> {
    let refuse = |why: String| Err(Diagnostic::error(why).at(Place::file(timeline)));
    if FileKind::of(timeline).is_some_and(|it| !matches!(it, FileKind::Timeline | FileKind::Effect))
    {
        return refuse("this is no timeline".into());
    }
    let duration = Document::open(timeline)?.duration();
    if at > duration || at - length > duration {
        return refuse(format!("the timeline is only {duration} long"));
    }
    crate::check::lint(None).ripples([folder], timeline, at, length)
}

/// What each file is to hold.
pub fn edited(ripples: &[Ripple]) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
    let edit = |ripple: &Ripple| {
        let mut timeline = Document::open(&ripple.file)?;
        ripple.apply(&mut timeline).map(|()| (ripple.file.clone(), timeline.bytes()))
    };
    ripples.iter().map(edit).collect()
}

pub fn describe(Ripple { file, at, length, .. }: &Ripple) -> String {
    let (done, length) =
        if *length < Time::ZERO { ("removed", -*length) } else { ("inserted", *length) };
    format!("{done} {length} at {at} in {}", shown(file))
}
