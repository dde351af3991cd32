//! A timeline file of any size: keys, animation blocks, activation spans and markers in equal
//! numbers, written with no white space, which would be cheap to read and to keep.

use cueline_engine::{App, Diagnostic};
use cueline_timeline::{Timeline, inspect};
use serde_json::{Value, json};

use crate::checks::{ensure, no_diagnostics};
use crate::inputs::key;
use crate::long_timeline::{Items, SPACING};
use crate::{events, new_app};

const PATH: &str = "large.timeline.json";
const ITEMS_PER_TRACK: usize = 64;

/// The file.
pub struct LargeFile {
    text: String,
    tracks: usize,
}

impl LargeFile {
    /// A file of at least `bytes`, and less than a track more: about 3 kB.
    pub fn new(bytes: usize) -> Self {
        let (mut tracks, mut written) = (Vec::new(), 0);
        while written < bytes {
            let track = track(tracks.len()).to_string();
            written += track.len();
            tracks.push(track);
        }
        let duration = ITEMS_PER_TRACK as f64 * SPACING;
        let text = format!(r#"{{"duration":{duration},"tracks":[{}]}}"#, tracks.join(","));
        Self { text, tracks: tracks.len() }
    }

    /// Its JSON.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// An app that has the file in memory, and has not read it yet.
    pub fn app(&self) -> App {
        let mut app = new_app();
        events::add_counter(app.world_mut());
        app.world_mut().assets_mut().add_file(PATH, self.text.clone().into_bytes());
        app
    }

    /// Loads and compiles it in an [`app`](Self::app).
    pub fn load(&self, app: &mut App) -> Result<(), Diagnostic> {
        app.world_mut().load::<Timeline>(PATH)?;
        no_diagnostics(app.world())
    }

    /// Checks that a [`load`](Self::load) into `app` left no item out.
    pub fn check(&self, app: &App) -> Result<(), Diagnostic> {
        let lanes = app.world().assets().all::<Timeline>().flat_map(|it| inspect::lanes(&it));
        let items: usize = lanes.map(|lane| lane.items.len()).sum();
        // A property track's lane has one more, for the stretch over which it counts.
        let written = self.tracks * ITEMS_PER_TRACK + self.tracks / 4;
        ensure(items == written, "the large timeline has lost items")
    }
}

/// Each actor has four tracks, one of each kind.
fn track(index: usize) -> Value {
    let actor = index / 4;
    let position = |index| {
        // Three decimals, as a tool would write them.
        let value = key(actor, index).position.to_array();
        let value = value.map(|number| (f64::from(number) * 1e3).round() / 1e3);
        json!({ "t": index as f64 * SPACING, "value": value })
    };
    let mut track = match Items::ALL.get(index % 4) {
        Some(items) => items.track(ITEMS_PER_TRACK),
        None => {
            let keys: Vec<_> = (0..ITEMS_PER_TRACK).map(position).collect();
            json!({ "type": "property", "property": "transform.position", "keys": keys })
        }
    };
    track["name"] = json!(format!("Track{index}"));
    track["target"] = json!(format!("Actor{actor}"));
    track
}
