//! One director on one track of any length, with two items a second however many there are.

use cueline_engine::{App, Diagnostic, Entity, Time, Transform, seconds};
use cueline_timeline::{DirectorState, Sequencing};
use serde_json::{Value, json};

use crate::checks::{ensure, no_diagnostics};
use crate::inputs::phase;
use crate::stage::director;
use crate::timing::timed;
use crate::{Simulation, events, new_app, step_length};

/// Seconds from one item to the next.
pub(crate) const SPACING: f64 = 0.5;

/// What the track holds.
#[derive(Clone, Copy, Debug)]
pub enum Items {
    /// Animation blocks, each fading into the next. The clips have one key, so that sampling them
    /// hides nothing of the cost of finding them.
    Clips,
    /// Activation spans, with gaps between them.
    Spans,
    /// Markers that are not lasting.
    Markers,
}

impl Items {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Clips, Self::Spans, Self::Markers];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Clips => "clips",
            Self::Spans => "spans",
            Self::Markers => "markers",
        }
    }

    pub(crate) fn track(self, count: usize) -> Value {
        let item = |index: usize| {
            let (start, clip) = (index as f64 * SPACING, ["low", "high"][index % 2]);
            match self {
                Self::Clips => json!({ "start": start, "duration": 0.625, "clip": clip }),
                Self::Spans => json!({ "start": start, "end": start + 0.25 }),
                Self::Markers => json!({ "t": start + 0.125, "action": "count" }),
            }
        };
        let items: Vec<_> = (0..count).map(item).collect();
        match self {
            Self::Clips => json!({ "type": "animation", "clips": items }),
            Self::Spans => json!({ "type": "activation", "target": "Body", "spans": items }),
            Self::Markers => json!({ "type": "signal", "markers": items }),
        }
    }
}

/// A way of moving the playhead at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// A seek of one second, from anywhere.
    ShortSeek,
    /// A seek from anywhere to any later time. It goes through the spans on the way.
    SeekForward,
    /// A seek from anywhere to any earlier time.
    SeekBackward,
    /// A scrub from anywhere to any later time.
    ScrubForward,
    /// A scrub from anywhere to any earlier time.
    ScrubBackward,
    /// A skip from the start.
    Skip,
}

impl Move {
    /// Every way.
    pub const ALL: [Self; 6] = [
        Self::ShortSeek,
        Self::SeekForward,
        Self::SeekBackward,
        Self::ScrubForward,
        Self::ScrubBackward,
        Self::Skip,
    ];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::ShortSeek => "seek_short",
            Self::SeekForward => "seek_forward",
            Self::SeekBackward => "seek_backward",
            Self::ScrubForward => "scrub_forward",
            Self::ScrubBackward => "scrub_backward",
            Self::Skip => "skip",
        }
    }
}

/// What one move cost.
pub struct Cost {
    /// The command and the step after it, so that no work can be put off unseen.
    pub nanoseconds: f64,
    /// The entries that those made in the journal.
    pub entries: u64,
}

/// The director, which loops.
pub struct LongTimeline {
    app: App,
    step: Time,
    items: Items,
    duration: f64,
    actor: Entity,
    body: Entity,
}

impl LongTimeline {
    /// A track of `count` items, playing from its middle, with as much behind it as ahead.
    pub fn new(items: Items, count: usize) -> Result<Self, Diagnostic> {
        let (mut app, duration) = (new_app(), count as f64 * SPACING);
        let world = app.world_mut();
        events::add_counter(world);
        let clip = |y: f64| {
            let keys = json!([{ "t": 0, "v": y }]);
            json!({ "tracks": [{ "path": "Body", "trait": "Transform", "field": "y", "keys": keys }] })
        };
        let mut actor = json!({
            "name": "Actor", "children": [{ "name": "Body" }],
            "director": { "timeline": "long.timeline.json", "loop": true },
        });
        if matches!(items, Items::Clips) {
            actor["animator"] = json!({ "clips": [
                { "name": "low", "clip": "low.anim.json" },
                { "name": "high", "clip": "high.anim.json" },
            ] });
        }
        for (path, json) in [
            ("low.anim.json", clip(1.0)),
            ("high.anim.json", clip(2.0)),
            ("long.timeline.json", json!({ "duration": duration, "tracks": [items.track(count)] })),
            ("long.scene.json", json!({ "entities": [actor] })),
        ] {
            world.assets_mut().add_file(path, json.to_string().into_bytes());
        }
        world.spawn_scene("long.scene.json")?;
        let (actor, body) = (world.find("Actor")?, world.find("Actor/Body")?);
        director(world, actor)?.seek(seconds((count / 4 * 2) as f64 * SPACING));
        let mut long = Self { app, step: step_length(), items, duration, actor, body };
        long.check_two_items()?;
        Ok(long)
    }

    /// Plays on from the start of an even item to early in it, late in it, and early in the next.
    fn check_two_items(&mut self) -> Result<(), Diagnostic> {
        let expected = match self.items {
            Items::Clips | Items::Markers => [1.0, 1.0, 2.0],
            Items::Spans => [1.0, 0.0, 1.0],
        };
        for (dt, expected) in [0.2, 0.2, 0.3].into_iter().zip(expected) {
            self.app.step_simulation(seconds(dt));
            no_diagnostics(self.app.world())?;
            ensure(self.results() == [expected], "the long track does not play as written")?;
        }
        Ok(())
    }

    /// Makes a move, between times that are scattered by `index` and the same for the same `index`.
    pub fn make(&mut self, kind: Move, index: usize) -> Result<Cost, Diagnostic> {
        // Clear of the end, so that the step after a move never wraps.
        let anywhere = |seed| f64::from(phase(seed, 1 << 30)) / f64::from(1 << 30);
        let [one, other] = [0, 1].map(|end| anywhere(2 * index + end) * (self.duration - 2.0));
        let (early, late) = (one.min(other), one.max(other));
        let (from, to) = match kind {
            Move::ShortSeek => (one, one + 1.0),
            Move::SeekForward | Move::ScrubForward => (early, late),
            Move::SeekBackward | Move::ScrubBackward => (late, early),
            Move::Skip => (0.0, self.duration),
        };
        let to = seconds(to);
        director(self.app.world_mut(), self.actor)?.scrub(seconds(from)).play();
        self.step();

        let entries_before = self.app.world().sequencer_counters().events;
        let (nanoseconds, outcome) = timed(|| {
            let mut director = director(self.app.world_mut(), self.actor)?;
            match kind {
                Move::ShortSeek | Move::SeekForward | Move::SeekBackward => director.seek(to),
                Move::ScrubForward | Move::ScrubBackward => director.scrub(to),
                Move::Skip => director.skip(),
            };
            self.step();
            Ok::<(), Diagnostic>(())
        });
        outcome?;

        let world = self.app.world();
        let has_arrived = world.director_status(self.actor).is_some_and(|status| match kind {
            Move::Skip => status.state == DirectorState::Finished,
            _ => status.time == to + self.step,
        });
        ensure(has_arrived, "the playhead is not where it was sent")?;
        Ok(Cost { nanoseconds, entries: world.sequencer_counters().events - entries_before })
    }
}

impl Simulation for LongTimeline {
    fn step(&mut self) {
        self.app.step_simulation(self.step);
    }

    fn results(&self) -> Vec<f64> {
        let world = self.app.world();
        let height = |body: &Transform| f64::from(body.position.y);
        vec![match self.items {
            Items::Clips => world.get::<Transform>(self.body).map_or(f64::NAN, |it| height(&it)),
            Items::Spans => f64::from(world.is_active(self.body)),
            Items::Markers => events::counted(world),
        }]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_move_arrives_on_every_kind_of_track() {
        for items in Items::ALL {
            let mut long = LongTimeline::new(items, 100).unwrap();
            for (index, kind) in Move::ALL.into_iter().cycle().take(12).enumerate() {
                long.make(kind, index).unwrap();
            }
        }
    }
}
