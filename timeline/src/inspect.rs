//! A read-only look inside timelines and their directors, for overlays and editors.
//!
//! [`players`] gives the tree of playheads in a world. Each [`Player`] has a [`Lane`] for each of
//! its timeline's tracks, and the [`Weight`]s of the animation clips that show.
//!
//! ```
//! use cueline_timeline::{inspect, seconds, testing::Headless};
//!
//! let mut game = Headless::new();
//! game.add_file("bell.timeline.json", r#"{ "duration": 4, "tracks": [
//!     { "type": "signal", "markers": [{ "t": 3, "action": "ring" }] }] }"#);
//! game.add_file("tower.scene.json", r#"{ "entities": [
//!     { "name": "Bell", "director": { "timeline": "bell.timeline.json" } }] }"#);
//! game.spawn_scene("tower.scene.json")?;
//! game.run_for(seconds(1.0));
//!
//! let bell = inspect::players(game.world())[0];
//! let next = &bell.lanes()[0].items[0];
//! assert_eq!((&*next.label, next.start - bell.time()), ("ring", seconds(2.0)));
//! # Ok::<(), cueline_timeline::Diagnostic>(())
//! ```

mod scheduled;

use std::sync::Arc;

use cueline_engine::Time;

use crate::Timeline;
pub use crate::system::{Player, players};
pub(crate) use scheduled::lanes_with;

/// A track, as a tool draws it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lane {
    /// Its `type`, in lower case.
    pub kind: Arc<str>,
    /// Its `name`, else its `id`.
    pub name: Option<Arc<str>>,
    /// Its `target`, as written.
    pub target: Arc<str>,
    /// Whether it counts. For a [`Player`] this follows `if` and `set_muted` as well as `muted`.
    pub is_on: bool,
    /// What lies on it, by rising start.
    pub items: Vec<Item>,
}

/// A clip, span, key or marker on a [`Lane`]. Its times may lie outside the timeline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// When it begins, in its timeline's time.
    pub start: Time,
    /// `None` for an instant, and [`Time::FOREVER`] for a stretch that has no end of its own.
    pub end: Option<Time>,
    /// A few words, such as the name of a clip or an action. It may be empty.
    pub label: Arc<str>,
}

impl Item {
    /// Something that lasts from `start` to `end`.
    pub fn stretch(start: Time, end: Time, label: impl Into<Arc<str>>) -> Self {
        Self { start, end: Some(end), label: label.into() }
    }

    /// Something that happens at `time`.
    pub fn instant(time: Time, label: impl Into<Arc<str>>) -> Self {
        Self { start: time, end: None, label: label.into() }
    }
}

/// How much of one block an animation track shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weight {
    /// The name of the block's clip.
    pub clip: Arc<str>,
    /// Its part of the pose, with the track's own `weight` counted. What a track's parts leave of
    /// 1 comes from beneath the track.
    pub weight: f64,
}

/// The tracks of a timeline that loaded, in order. [`Player::lanes`] knows more, such as the
/// names and lengths of nested timelines.
pub fn lanes(timeline: &Timeline) -> Vec<Lane> {
    lanes_with(timeline, |_, _| None)
}
