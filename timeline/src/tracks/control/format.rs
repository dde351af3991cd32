//! How files and builders write `control` tracks.

use std::sync::Arc;

use cueline_engine::Time;
use cueline_engine::assets::Json;
use cueline_engine::format::{self, Items, LENGTH, Record, Schema};
use cueline_engine::glam::Vec3;

use crate::binding::Bindings;
use crate::compile::Overrides;
use crate::compile::format::TIMELINE;
use crate::object::Object;

/// Spawns prefabs, starts emitters and plays other timelines.
#[derive(Record)]
#[record(builder = ControlTrack, track = super::KIND)]
#[record(schema = { "x-color": "#54baba", "x-first": { "start": 0, "duration": 2 } })]
pub(super) struct ControlTrackFormat<'a> {
    /// Its clips, each with one job.
    #[add(prefab: PrefabClip)]
    #[add(particles: ParticleClip)]
    #[add(subdirector: SubdirectorClip)]
    pub clips: Items<'a, ControlClip>,
}

/// A clip that has one of `prefab`, `particle` and `subdirector`.
#[derive(Record)]
#[record(one_of = (PrefabClipFormat<'a>, ParticleClipFormat, SubdirectorClipFormat<'a>))]
pub(super) struct ControlClip {
    /// Identifies it in the journal and to tools.
    _id: Option<String>,
    /// When it begins.
    pub start: Time,
    /// Its seconds. Without it, an instance or an emitter carries on, and a child plays out.
    #[field(LENGTH)]
    pub duration: Option<Time>,
}

const TRUE: Schema = Schema(|_| serde_json::json!({ "type": "boolean", "const": true }));

/// Keeps an instance of a prefab under the target.
#[derive(Record)]
#[record(builder = PrefabClip)]
pub(super) struct PrefabClipFormat<'a> {
    /// The prefab to spawn.
    #[field(format::PREFAB)]
    pub prefab: Json<'a>,
    /// The instance's name. Without it, that of the prefab's root.
    #[set(&str)]
    pub name: Option<Arc<str>>,
    /// Parts of the root's transform to replace.
    #[field(default)]
    pub transform: Overrides,
    /// With no `duration`: gives the instance to the game at the end.
    #[field(default)]
    #[set(detach = true)]
    pub detach: bool,
}

/// Restarts the target's emitter or effect.
#[derive(Record)]
#[record(builder = ParticleClip)]
pub(super) struct ParticleClipFormat {
    /// Restarts the target's emitter or effect.
    #[field(TRUE)]
    _particle: bool,
    /// Replaces the emitter's seed.
    #[set(u32)]
    pub seed: Option<u32>,
}

/// Plays a timeline on the target, on this one's time.
#[derive(Record)]
#[record(builder = SubdirectorClip)]
pub(super) struct SubdirectorClipFormat<'a> {
    /// Plays a timeline on the target, on this one's time.
    #[field(TRUE)]
    _subdirector: bool,
    /// The timeline to play. Without it, that of the target's director.
    #[field(TIMELINE)]
    #[set(&str)]
    pub timeline: Option<Json<'a>>,
    /// The child's time at `start`.
    #[field(LENGTH, default)]
    #[set(f64)]
    pub clip_in: Time,
    /// Child seconds for each parent second.
    #[field(format::SPEED, default = 1.0)]
    #[set(f64)]
    pub speed: f64,
    /// Repeats the child until the clip ends.
    #[field(default)]
    #[set(looping = true)]
    pub r#loop: bool,
    /// What fills the child's slots, by their names.
    #[field(default)]
    pub bindings: Bindings,
}

macro_rules! with_duration {
    ($($clip:ident),*) => {$(
        impl $clip {
            /// Ends it after so many seconds.
            pub fn duration(self, seconds: f64) -> Self {
                Self(self.0.set("duration", seconds))
            }
        }
    )*};
}
with_duration!(PrefabClip, ParticleClip, SubdirectorClip);

impl ControlTrack {
    /// An empty track on `target`; `""` is the director.
    pub fn new(target: &str) -> Self {
        Self::default().target(target)
    }
}

impl PrefabClip {
    /// Spawns what `prefab` refers to at `start`.
    pub fn new(start: f64, prefab: &str) -> Self {
        Self(Object::at("start", start).with("prefab", prefab))
    }

    /// Replaces its root's position.
    pub fn position(self, metres: Vec3) -> Self {
        self.place(["x", "y", "z"], metres)
    }

    /// Replaces its root's rotation, with XYZ angles.
    pub fn rotation(self, radians: Vec3) -> Self {
        self.place(["rx", "ry", "rz"], radians)
    }

    /// Replaces its root's scale.
    pub fn scale(self, scale: Vec3) -> Self {
        self.place(["sx", "sy", "sz"], scale)
    }

    fn place(self, keys: [&str; 3], values: Vec3) -> Self {
        let axes = keys.into_iter().zip(values.to_array());
        Self(self.0.within("transform", |transform| {
            axes.fold(transform, |it, (key, value)| it.set(key, f64::from(value)))
        }))
    }
}

impl ParticleClip {
    /// Restarts the emitter at `start`.
    pub fn new(start: f64) -> Self {
        Self(Object::at("start", start).with("particle", true))
    }
}

impl SubdirectorClip {
    /// Plays the target's director from `start` on.
    pub fn new(start: f64) -> Self {
        Self(Object::at("start", start).with("subdirector", true))
    }

    /// Fills one of the child's slots with the entity at `path`.
    pub fn binding(self, slot: &str, path: &str) -> Self {
        Self(self.0.within("bindings", |bindings| bindings.with(slot, path)))
    }
}
