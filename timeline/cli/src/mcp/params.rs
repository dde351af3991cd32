//! What each tool is given. The comments on the fields are what the agent reads.

use cueline_engine::{Diagnostic, Time, seconds};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

type Object = Map<String, Value>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct File {
    /// A path from the project folder.
    pub path: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Create {
    /// A path from the project folder, such as `intro.timeline.json` or `main.scene.json`.
    pub path: String,
    /// What the file is to hold. By default, an empty file of its kind.
    pub content: Option<Object>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// A path from the project folder.
    pub path: String,
    /// A JSON Pointer such as `/tracks/0`. By default, the file's whole text.
    pub pointer: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Set {
    /// A path from the project folder.
    pub path: String,
    /// A JSON Pointer such as `/tracks/0/muted`. One that ends in `/-` adds to the end of a list.
    pub pointer: String,
    /// Any JSON value.
    pub value: Value,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Remove {
    /// A path from the project folder.
    pub path: String,
    /// A JSON Pointer to a track (`/tracks/1`), an item (`/tracks/1/markers/0`) or any field.
    pub pointer: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddTrack {
    /// A timeline or an effect.
    pub path: String,
    /// Such as `{"type": "property", "target": "Door", "property": "transform.position.y"}`.
    pub track: Object,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddItem {
    /// A timeline or an effect.
    pub path: String,
    /// The track's index, from 0.
    pub track: usize,
    /// Such as `{"t": 2, "action": "roar"}` or `{"start": 0, "duration": 2, "clip": "walk"}`.
    pub item: Object,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// A timeline or an effect.
    pub path: String,
    /// The track's index, from 0.
    pub track: usize,
    /// The item's index in the track, from 0.
    pub item: usize,
    /// The time at which it is to start, in seconds.
    pub to: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trim {
    /// A timeline or an effect.
    pub path: String,
    /// The track's index, from 0.
    pub track: usize,
    /// The item's index in the track, from 0.
    pub item: usize,
    /// Its new start, in seconds.
    pub start: Option<f64>,
    /// Its new end, in seconds.
    pub end: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// A file or a folder. By default, the whole project.
    pub path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trace {
    /// A scene or an effect.
    pub path: String,
    /// Seconds to play. By default, until every director has finished, cannot move or has looped once.
    pub until: Option<f64>,
    /// Commands such as `{"at": 1, "op": "skip", "entity": "Ruin"}` or `{"at": 2, "op": "dump"}`.
    pub script: Option<Vec<Object>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Frame {
    /// A scene or an effect.
    pub path: String,
    /// Seconds since the scene began.
    pub at: f64,
    /// Width and height in pixels, such as `640x360`, the default.
    pub size: Option<String>,
    /// As for `trace`. Without one, each hold is released after a second.
    pub script: Option<Vec<Object>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Storyboard {
    /// A scene.
    pub path: String,
    /// Seconds since the scene began. By default, 0.
    pub from: Option<f64>,
    /// Where to stop. By default, when nothing new is left to show.
    pub until: Option<f64>,
    /// The width and height of a frame, such as `320x180`, the default.
    pub size: Option<String>,
    /// As for `render_frame`.
    pub script: Option<Vec<Object>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ripple {
    /// A timeline or an effect.
    pub path: String,
    /// From so many seconds on.
    pub at: f64,
    /// So many seconds.
    pub length: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    /// A Fountain screenplay.
    pub path: String,
    /// The scene that has the actors.
    pub scene: String,
    /// The director whose timeline is written. By default, the scene's only one.
    pub director: Option<String>,
    /// Chooses the take. By default, as last time.
    pub seed: Option<u64>,
    /// The folder of voices, named by line id.
    pub voices: Option<String>,
    /// Who wins where an edit of the timeline and the screenplay disagree. By default, that is an error.
    pub prefer: Option<crate::stage::Side>,
}

/// Seconds on a timeline.
pub fn time(value: f64) -> Result<Time, Diagnostic> {
    match value.abs() <= Time::LIMIT.as_seconds() {
        true => Ok(seconds(value)),
        false => Err(Diagnostic::error(format!("{value} s is beyond the limit of 10 years"))),
    }
}
