//! Timelines made in code.
//!
//! A builder only writes JSON, which is then read as any file is. So each method stands for the
//! field of its name, with that field's default. Times are in seconds.
//!
//! ```
//! use cueline_timeline::builder::{Marker, PropertyTrack, SignalTrack, TimelineBuilder};
//! # let mut game = cueline_timeline::testing::Headless::new();
//! # let world = game.world_mut();
//!
//! let timeline = TimelineBuilder::new("gate", 2.0)
//!     .track(PropertyTrack::new("Gate", "transform.position.y").key(0.0, 0.0).key(2.0, 4.0))
//!     .track(SignalTrack::new().marker(Marker::new(2.0, "thud")))
//!     .build(world)?;
//! # Ok::<(), cueline_timeline::Diagnostic>(())
//! ```

use cueline_engine::assets::Handle;
use cueline_engine::{Diagnostic, World};
use serde_json::Value;

use crate::Timeline;
pub use crate::compile::{CustomTrack, Slot};
pub use crate::object::If;
use crate::object::Object;
pub use crate::tracks::builders::*;

/// A timeline being put together.
#[derive(Clone, Debug)]
#[must_use]
pub struct TimelineBuilder {
    name: String,
    fields: Object,
}

impl TimelineBuilder {
    /// An empty timeline of `duration` seconds.
    pub fn new(name: &str, duration: f64) -> Self {
        let fields = Object::default().with("name", name).set("duration", duration);
        Self { name: name.to_owned(), fields }
    }

    fn change(self, change: impl FnOnce(Object) -> Object) -> Self {
        Self { fields: change(self.fields), ..self }
    }

    /// Makes it as long as its items.
    pub fn auto_duration(self) -> Self {
        self.change(|fields| fields.set("duration", "auto"))
    }

    /// Adds a track, after those already there.
    pub fn track(self, track: impl Into<CustomTrack>) -> Self {
        self.change(|fields| fields.push("tracks", track.into()))
    }

    /// Declares a slot.
    pub fn slot(self, slot: Slot) -> Self {
        self.change(|fields| fields.push("slots", slot))
    }

    /// Plays that timeline afterwards, unless an earlier [`next_if`](Self::next_if) holds.
    pub fn next(self, timeline: &str) -> Self {
        self.change(|fields| fields.push("next", Object::default().with("timeline", timeline)))
    }

    /// Plays that timeline afterwards if `condition` is the first to hold.
    pub fn next_if(self, timeline: &str, condition: If) -> Self {
        let choice = Object::default().with("timeline", timeline).set("if", condition);
        self.change(|fields| fields.push("next", choice))
    }

    /// Looks its lines and options up in that string table.
    pub fn strings(self, table: &str) -> Self {
        self.field("strings", table)
    }

    /// Makes it refuse to be skipped.
    pub fn unskippable(self) -> Self {
        self.field("skippable", false)
    }

    /// Sets the rate that tools snap to.
    pub fn frame_rate(self, fps: f64) -> Self {
        self.change(|fields| fields.set("frameRate", fps))
    }

    /// Sets any field, as a file would have it.
    pub fn field(self, key: &str, value: impl serde::Serialize) -> Self {
        self.change(|fields| fields.with(key, value))
    }

    /// What a `*.timeline.json` file of it holds. It has not been checked.
    pub fn to_json(&self) -> Value {
        self.fields.to_json()
    }

    /// Loads it as if it were `<name>.timeline.json` in the project folder, which is where its
    /// references start from. Nothing is written, but it hides a file of that name.
    ///
    /// Any fault, in it or in a file that it brings in, is an error that changes nothing. Building
    /// again under one name replaces the timeline, as a [reload](World::reload) does.
    pub fn build(&self, world: &mut World) -> Result<Handle<Timeline>, Diagnostic> {
        if let Some(why) = &self.fields.fault {
            return Err(Diagnostic::error(format!("in the timeline `{}`, {why}", self.name)));
        }
        let folder = world.assets().project_folder().map(ToOwned::to_owned).unwrap_or_default();
        let path = folder.join(format!("{}.timeline.json", self.name));
        world.load_from_memory(path, format!("{:#}", self.to_json()).into_bytes())
    }
}
