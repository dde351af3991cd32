//! Spans, points and flow items: what tracks put on the time axis.

use std::sync::Arc;

use cueline_engine::actions::ActionId;
use cueline_engine::animation::{euler_to_rotation, rotation_to_euler};
use cueline_engine::assets::{Handle, LinkedParams, Place};
use cueline_engine::format::{self, Record};
use cueline_engine::journal::Details;
use cueline_engine::scene::Prefab;
use cueline_engine::{Time, Transform};
use serde_json::Value;

use super::{Condition, Follows, Timeline};
use crate::binding::Bindings;

/// Names a player, and whatever else is kept for it. It is reused once that player is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Id(pub u32);

/// A span, a point or a flow item, by its index in its timeline's list of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum ItemIndex {
    Flow(u32),
    Span(u32),
    Point(u32),
}

/// A stretch of a timeline during which something is on: from its start, up to but not at its end.
pub struct Span {
    pub(crate) start: Time,
    /// [`Time::FOREVER`] for one that has no end.
    pub(crate) end: Time,
    pub(crate) track: u32,
    pub(crate) item: u32,
    pub(crate) role: Role,
    /// The targets whose places are read at its start, if any are.
    pub(crate) sampled: Option<Box<[Arc<str>]>>,
    pub(crate) rings_out: bool,
    pub(crate) is_free: bool,
    pub(crate) is_cosmetic: bool,
    pub(crate) is_beat: bool,
    pub(crate) stretches: bool,
    pub(crate) follows: Follows,
    /// Until its timeline is compiled: the name and the place of the hold at its end.
    pub(super) wait: Option<Box<(Arc<str>, Place)>>,
    pub(crate) begin_event: Option<Arc<Details>>,
    pub(crate) end_event: Option<Arc<Details>>,
    /// What it is known by in an edited timeline, if it journals nothing that says so.
    pub(crate) identity: Option<Arc<Details>>,
}

pub(crate) enum Role {
    /// Its track writes properties. When the timeline ends, their last values stay.
    Drive,
    /// Its track is told when it begins and ends. With no end, it outlives the timeline.
    Effect,
    /// As `Effect`, and an instance of a prefab exists meanwhile.
    Spawn(Box<Spawn>),
    /// Another timeline plays.
    Child(Box<Nest>),
}

pub(crate) struct Spawn {
    /// `None` if it could not be found.
    pub prefab: Option<Handle<Prefab>>,
    pub name: Option<Arc<str>>,
    pub overrides: Overrides,
    pub detach: bool,
    pub place: Place,
}

/// Parts of a transform. Those left out stay as the prefab has them.
#[derive(Clone, Copy, Default, PartialEq, Record)]
#[record(lenient, name = "TransformOverrides")]
pub(crate) struct Overrides {
    /// Position along X.
    x: Option<f32>,
    /// Position along Y.
    y: Option<f32>,
    /// Position along Z.
    z: Option<f32>,
    /// Radians about X.
    rx: Option<f32>,
    /// Radians about Y.
    ry: Option<f32>,
    /// Radians about Z.
    rz: Option<f32>,
    /// Scale along X.
    sx: Option<f32>,
    /// Scale along Y.
    sy: Option<f32>,
    /// Scale along Z.
    sz: Option<f32>,
}

impl Overrides {
    pub fn apply(self, transform: &mut Transform) {
        let Self { x, y, z, rx, ry, rz, sx, sy, sz } = self;
        let (position, angles, scale) = ([x, y, z], [rx, ry, rz], [sx, sy, sz]);
        let mut degrees = rotation_to_euler(transform.rotation);
        for axis in 0..3 {
            transform.position[axis] = position[axis].unwrap_or(transform.position[axis]);
            degrees[axis] = angles[axis].map_or(degrees[axis], f32::to_degrees);
            transform.scale[axis] = scale[axis].unwrap_or(transform.scale[axis]);
        }
        if angles != [None; 3] {
            transform.rotation = euler_to_rotation(degrees);
        }
    }
}

pub(crate) struct Nest {
    pub clip_in: Time,
    pub speed: f64,
    pub looping: bool,
    /// `None` to drive the target's own director.
    pub timeline: Option<Handle<Timeline>>,
    pub bindings: Bindings,
    pub place: Place,
}

impl Span {
    /// Journals `event` when it begins.
    pub fn journal_begin(&mut self, event: Details) -> &mut Self {
        self.begin_event = Some(Arc::new(event));
        self
    }

    /// Journals `event` when it ends.
    pub fn journal_end(&mut self, event: Details) -> &mut Self {
        self.end_event = Some(Arc::new(event));
        self
    }

    /// Keeps it open if its timeline ends first, as a span with no end is.
    pub fn ring_out(&mut self) -> &mut Self {
        self.rings_out = true;
        self
    }

    /// Lets it run straight through jumps and wraps until it has lasted its own length. Meanwhile
    /// it does not begin again.
    pub fn free(&mut self) -> &mut Self {
        self.is_free = true;
        self.real_time()
    }

    /// Keeps its age from being slowed by a time clip or a stretch, as speech is.
    pub fn real_time(&mut self) -> &mut Self {
        self.follows = Follows::Nothing;
        self
    }

    /// Keeps its age from being slowed by a stretch, which must not change the pitch of a sound.
    pub fn audible(&mut self) -> &mut Self {
        self.follows = Follows::TimeClips;
        self
    }

    /// Slows the outermost timeline within it, so that it lasts its [`length`](super::Track::length).
    pub fn stretch(&mut self) -> &mut Self {
        self.stretches = true;
        self.real_time()
    }

    /// Leaves it out, journal entries and all, while it is in a nested timeline on a disabled
    /// entity. It ends when that is disabled, and begins in mid-span when that is enabled.
    pub fn cosmetic(&mut self) -> &mut Self {
        self.is_cosmetic = true;
        self
    }

    /// Holds the timeline at the span's end until [`Track::overrun`](super::Track::overrun) says that
    /// the item is done. The hold is called `name`, and is written at `place`. A skip passes it.
    pub fn wait(&mut self, name: &str, place: Place) -> &mut Self {
        self.wait = Some(Box::new((name.into(), place)));
        self
    }

    /// Makes it a beat of the story, as a line is: after a patch, the playhead is as far into it as
    /// before. It is known again by the `item`, the `name` and then the other fields of `identity`.
    pub fn beat(&mut self, identity: Details) -> &mut Self {
        self.is_beat = true;
        self.identify(identity)
    }

    pub(crate) fn identify(&mut self, identity: Details) -> &mut Self {
        self.identity = Some(Arc::new(identity));
        self
    }

    pub(crate) fn is_effect(&self) -> bool {
        matches!(self.role, Role::Effect | Role::Spawn(_))
    }

    /// Whether the end of its timeline ends it.
    pub(crate) fn is_timed_effect(&self) -> bool {
        self.is_effect() && self.end < Time::FOREVER && !self.rings_out
    }
}

/// Which way a playhead must be going to fire a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Reverse,
    Both,
}

/// An instant of a timeline at which something happens.
pub struct Point {
    pub(crate) time: Time,
    pub(crate) track: u32,
    pub(crate) item: u32,
    pub(crate) direction: Direction,
    pub(crate) once: bool,
    /// `None` leaves it to its action.
    pub(crate) lasting: Option<bool>,
    pub(crate) event: Option<Arc<Details>>,
    pub(crate) has_params: bool,
    /// Only if its params name assets or entities.
    pub(crate) linked: Option<Box<LinkedParams>>,
    /// A marker has one, and goes to the journal, subscribers and its action; any other point goes to its track.
    pub(crate) action: Option<ActionId>,
}

impl Point {
    /// Journals `event` when it fires.
    pub fn journal(&mut self, event: Details) -> &mut Self {
        self.has_params = event.get("params").is_some();
        self.event = Some(Arc::new(event));
        self
    }

    /// Makes a seek or a skip that passes it fire it too.
    pub fn lasting(&mut self) -> &mut Self {
        self.lasting = Some(true);
        self
    }

    pub(crate) fn params(&self) -> &Value {
        self.event.as_ref().and_then(|event| event.get("params")).unwrap_or(&Value::Null)
    }
}

/// An item of a flow track.
pub(crate) struct Flow {
    pub time: Time,
    pub track: u32,
    /// A label's or a hold's own name, or the label that a jump goes to.
    pub name: Arc<str>,
    pub id: Option<String>,
    pub kind: FlowKind,
    pub place: Place,
}

pub(crate) enum FlowKind {
    Label,
    Hold(Hold),
    Jump { condition: Option<Condition>, deliver: bool },
}

#[derive(Default)]
pub(crate) struct Hold {
    /// The span that it [waits](Span::wait) for, if it is that kind.
    pub awaited: Option<u32>,
    pub required: bool,
    pub variable: Option<String>,
    pub options: Vec<(Choice, Option<Condition>)>,
}

/// One of the options that a hold offers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// Its id, if it has one.
    pub id: Option<String>,
    /// What the player reads.
    pub text: String,
    /// What to release the hold with.
    pub value: Value,
}

impl Flow {
    pub fn hold(&self) -> Option<&Hold> {
        if let FlowKind::Hold(hold) = &self.kind { Some(hold) } else { None }
    }

    pub fn event(&self, phase: &str) -> Arc<Details> {
        Arc::new(
            Details::event("@flow")
                .with("item", self.id.clone())
                .with("phase", phase)
                .with("name", &*self.name),
        )
    }
}

/// A jump that leads forward. Each end is a time and an index among the flow items.
#[derive(Clone, Copy)]
pub(crate) struct ForwardJump {
    pub from: (Time, u32),
    pub to: (Time, u32),
}

impl Hold {
    /// Whether a skip has to stop here.
    pub fn stops_a_skip(&self) -> bool {
        self.required || self.variable.is_some()
    }
}
