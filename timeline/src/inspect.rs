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

mod player;
mod scheduled;

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::{Time, World};

pub use self::player::{Player, players};
use self::scheduled::lanes_with;
use crate::Timeline;
pub use crate::compile::Item;
use crate::compile::{Condition, FlowKind};
#[doc(hidden)]
pub use crate::sequencer::played_time;
pub use crate::tracks::animation::Weight;
#[doc(hidden)]
pub use crate::tracks::spline::curve_through;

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

/// The tracks of a timeline that loaded, in order. [`Player::lanes`] knows more, such as the
/// names and lengths of nested timelines.
pub fn lanes(timeline: &Timeline) -> Vec<Lane> {
    lanes_with(timeline, |_, _| None)
}

/// The stretches that forward jumps would pass over, with the variables as they are in `world`.
#[doc(hidden)]
pub fn passed_over(timeline: &Timeline, world: &World) -> Vec<Range<Time>> {
    let (mut passed, mut items) = (Vec::new(), timeline.flow.iter());
    while let Some(item) = items.next() {
        let FlowKind::Jump { condition, .. } = &item.kind else { continue };
        let mut ahead = items.clone();
        if Condition::allows(condition, world.variables())
            && let Some(label) =
                ahead.find(|it| matches!(it.kind, FlowKind::Label) && it.name == item.name)
        {
            passed.push(item.time..label.time);
            items = ahead;
        }
    }
    passed
}
