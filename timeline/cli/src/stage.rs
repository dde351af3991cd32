//! `cueline stage`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use cueline_screenplay::{Prefer, Staged, Staging};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::arguments::assets_folder;
use crate::report::{self, Failure, count, shown};

/// Turns a screenplay into a timeline with lines, acting and shots.
#[derive(Args)]
#[command(
    after_help = "Run it again after a rewrite: edits of the timeline are kept, and move with their lines.\n\n\
    Examples:\n  \
    cueline stage talk.fountain --scene main.scene.json --director Talk\n  \
    cueline stage film.fountain --out previz\n  \
    cueline stage film.fountain --out previz --voices-from 'flite -voice {slt|rms} -t {text} -o {out}'"
)]
pub struct Options {
    /// A Fountain file
    screenplay: PathBuf,
    /// The scene that has the actors
    #[arg(long, value_name = "FILE", required_unless_present = "out")]
    scene: Option<PathBuf>,
    /// The director whose timeline is written [default: the scene's only one]
    #[arg(long, value_name = "PATH", conflicts_with = "out")]
    director: Option<String>,
    /// Make a whole project here, with stand-ins for the actors
    #[arg(long, short, value_name = "DIR", conflicts_with = "scene")]
    out: Option<PathBuf>,
    /// The folder of actions.json and of asset ids [default: the scene's]
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    assets: Option<PathBuf>,
    /// Chooses the take [default: as last time, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The folder of voices, named by line id [default: as last time, or voices]
    #[arg(long, value_name = "DIR")]
    voices: Option<PathBuf>,
    /// Make scratch voices with this program, which is given {text}, {speaker} and {out}
    #[arg(long, value_name = "COMMAND")]
    voices_from: Option<String>,
    /// Who wins where an edit and the screenplay disagree
    #[arg(long, value_name = "SIDE")]
    prefer: Option<Side>,
    /// Replace the timeline, with all its edits
    #[arg(long, conflicts_with = "prefer")]
    discard_edits: bool,
}

#[derive(Clone, Copy, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Timeline,
    Screenplay,
}

impl From<Side> for Prefer {
    fn from(side: Side) -> Self {
        match side {
            Side::Timeline => Self::Timeline,
            Side::Screenplay => Self::Screenplay,
        }
    }
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let Options { screenplay, scene, director, out, .. } = options;
    let mut staging = match scene {
        Some(scene) => Staging::in_scene(screenplay, scene, director.as_deref()),
        None => Staging::previz(screenplay, out.clone().unwrap_or_default()),
    };
    (staging.seed, staging.voices) = (options.seed, options.voices.clone());
    (staging.voices_from, staging.prefer) =
        (options.voices_from.clone(), options.prefer.map(Prefer::from));
    staging.assets = assets_folder(options.assets.as_deref())?.map(Into::into);
    staging.discards_edits = options.discard_edits;
    let staged = staging.run(report::print)?;
    staged.save()?;
    Ok(report::say([summary(&staged), report::how_to_play(&staging.scene)])?)
}

pub fn summary(staged: &Staged) -> String {
    let (lines, shots, path) =
        (count(staged.lines, "line"), count(staged.shots, "shot"), shown(&staged.timeline));
    let done = if staged.files.is_empty() {
        format!("{path} is up to date")
    } else {
        format!("wrote {path}")
    };
    format!(
        "{done}: {:.1} s, {shots}, {lines}, {} voiced",
        staged.duration.as_seconds(),
        staged.voiced
    )
}
