//! The `*.staging.json` file: what was last staged, by which a person's edits are told from it.

use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::Place;
use cueline_timeline::document::Document;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub version: u32,
    /// Whether the scene is one of stand-ins.
    pub previz: bool,
    pub seed: u64,
    /// The folder of voices that was given, from the timeline's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voices: Option<String>,
    /// A hash of the command that made the scratch voices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voices_from: Option<String>,
    pub beats: Vec<StagedBeat>,
    /// As it came out, before any edit.
    pub timeline: Value,
}

#[derive(Serialize, Deserialize)]
pub struct StagedBeat {
    pub id: String,
    pub role: String,
    pub text: String,
    /// Its start and end, if it takes time and is no line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub during: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<Recording>,
}

/// The words that a line had when its voice first had this size.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    pub text: String,
    pub bytes: u64,
}

/// A file that goes with a timeline: for `strings`, `talk.strings.json` beside `talk.timeline.json`.
pub fn beside(timeline: &Path, kind: &str) -> PathBuf {
    timeline.with_file_name(format!("{}.{kind}.json", stem(timeline)))
}

pub fn stem(timeline: &Path) -> String {
    let name = timeline.file_stem().unwrap_or_default().to_string_lossy();
    name.strip_suffix(".timeline").unwrap_or(&name).to_owned()
}

impl Record {
    /// An empty one if `timeline` has never been staged.
    pub fn of(timeline: &Path) -> Result<Self, Diagnostic> {
        let path = beside(timeline, "staging");
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::deserialize(Document::open(&path)?.value()).map_err(|why| {
            Diagnostic::error(format!("this record of the last staging is damaged: {why}"))
                .at(Place::file(&path))
                .with_help(
                    "restore it; without it, every difference from the timeline is a conflict",
                )
        })
    }
}
