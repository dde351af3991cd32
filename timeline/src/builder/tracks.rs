//! A builder for each kind of track.

use std::ops::Range;

use cueline_engine::animation::Ease;
use serde::Serialize;

use super::{
    AnimationClip, Cue, Hold, Jump, Marker, Object, ParticleClip, PrefabClip, ScreenScene, Shot,
    SubdirectorClip,
};

fn of_type(name: &str) -> Object {
    Object::default().with("type", name)
}

/// As `part`, with the fields that every track has.
macro_rules! track {
    ($(#[$doc:meta])* $name:ident { $($own:tt)* }) => {
        part! {
            $(#[$doc])*
            $name {
                $($own)*
                /// Aims it at an entity: a path below the director, or from a `$slot`.
                target: "target" text,
                /// Sets its `name`.
                name: "name" text,
                /// Turns it off.
                muted: "muted" [true],
                /// Turns it off while `condition` is false.
                only_if: "if" condition,
                /// Undoes what it wrote when the timeline ends or stops.
                restoring: "after" ["restore"],
            }
        }
    };
}

macro_rules! built_in {
    ($($name:ident)*) => {$(
        impl From<$name> for CustomTrack {
            fn from(track: $name) -> Self {
                Self(track.0)
            }
        }
    )*};
}
built_in!(ActivationTrack AnimationTrack AudioTrack CameraTrack ControlTrack DialogueTrack FlowTrack PropertyTrack ScreenTrack SignalTrack);

track! {
    /// Blocks of clips, played on the target's animator.
    AnimationTrack {
        /// Adds a block.
        clip: "clips" {AnimationClip},
        /// Sets its share over earlier tracks, from 0 to 1.
        weight: "weight" number,
        /// Makes root motion set out from that target.
        origin: "origin" text,
        /// Shows what is underneath between blocks, in place of the last pose.
        resting_in_gaps: "gap" ["rest"],
        /// Adds its clips' change since their first frames to what is underneath.
        additive: "blend" ["additive"],
    }
}

impl AnimationTrack {
    /// An empty track on `target`; `""` is the director.
    pub fn new(target: &str) -> Self {
        Self(of_type("animation")).target(target)
    }

    /// Adds to its mask a joint's name or an entity's path, with all below it.
    pub fn mask(self, name: &str) -> Self {
        Self(self.0.push_value("mask", name.into()))
    }
}

track! {
    /// Keys for one property of the target.
    PropertyTrack {
        /// Adds to what is underneath.
        additive: "blend" ["additive"],
        /// Sets its place in the stack: higher goes on top.
        priority: "priority" (i32),
        /// Fades it in over so many seconds.
        ease_in: "easeIn" number,
        /// Fades it out over so many seconds.
        ease_out: "easeOut" number,
        /// Takes its keys to lie in the space of that target.
        origin: "origin" text,
    }
}

impl PropertyTrack {
    /// A track with no keys for `property` of `target`; `""` is the director.
    pub fn new(target: &str, property: &str) -> Self {
        Self(of_type("property").with("property", property)).target(target)
    }

    /// Adds a key that is left linearly. A value is a number, a vector, a flag or a word.
    pub fn key(self, time: f64, value: impl Serialize) -> Self {
        Self(self.0.push("keys", key(time, value)))
    }

    /// Adds a key that is left with `ease`.
    pub fn eased_key(self, time: f64, value: impl Serialize, ease: Ease) -> Self {
        Self(self.0.push("keys", key(time, value).with("ease", ease.to_json())))
    }

    /// Makes it count only within `range`.
    pub fn during(self, range: Range<f64>) -> Self {
        Self(self.0.number("start", range.start).number("end", range.end))
    }
}

fn key(time: f64, value: impl Serialize) -> Object {
    Object::default().number("t", time).with("value", value)
}

track! {
    /// The spans during which the target is active.
    ActivationTrack {
        /// Leaves the target as it was between spans, in place of inactive.
        authored_outside: "outside" ["authored"],
    }
}

impl ActivationTrack {
    /// An empty track on `target`; `""` is the director.
    pub fn new(target: &str) -> Self {
        Self(of_type("activation")).target(target)
    }

    /// Adds a span.
    pub fn span(self, range: Range<f64>) -> Self {
        let span = Object::default().number("start", range.start).number("end", range.end);
        Self(self.0.push("spans", span))
    }
}

track! {
    /// Prefabs, particles and nested timelines on the target.
    ControlTrack {
        /// Adds an instance of a prefab.
        prefab: "clips" {PrefabClip},
        /// Adds a run of the emitter.
        particles: "clips" {ParticleClip},
        /// Adds a nested timeline.
        subdirector: "clips" {SubdirectorClip},
    }
}

impl ControlTrack {
    /// An empty track on `target`; `""` is the director.
    pub fn new(target: &str) -> Self {
        Self(of_type("control")).target(target)
    }
}

track! {
    /// Markers, each of which calls an action.
    SignalTrack {
        /// Adds a marker.
        marker: "markers" {Marker},
    }
}

impl SignalTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Default for SignalTrack {
    fn default() -> Self {
        Self(of_type("signal"))
    }
}

track! {
    /// Sounds.
    AudioTrack {
        /// Adds a cue.
        cue: "cues" {Cue},
        /// The metres within which the track's target is heard at full volume: 5 by default.
        near: "near" number,
    }
}

impl AudioTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Default for AudioTrack {
    fn default() -> Self {
        Self(of_type("audio"))
    }
}

track! {
    /// Lines, with their subtitles and voices.
    DialogueTrack {
        /// Adds a line.
        line: "lines" {super::Line},
    }
}

impl DialogueTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Default for DialogueTrack {
    fn default() -> Self {
        Self(of_type("dialogue"))
    }
}

track! {
    /// Labels, holds and jumps.
    FlowTrack {
        /// Adds a hold.
        hold: "items" {Hold},
        /// Adds a jump.
        jump: "items" {Jump},
    }
}

impl FlowTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a label.
    pub fn label(self, time: f64, name: &str) -> Self {
        Self(self.0.push("items", Object::default().number("t", time).with("label", name)))
    }
}

impl Default for FlowTrack {
    fn default() -> Self {
        Self(of_type("flow"))
    }
}

track! {
    /// A track of any kind, such as one that the game has added.
    CustomTrack {
    }
}

impl CustomTrack {
    /// An empty track whose `type` is `kind`.
    pub fn new(kind: &str) -> Self {
        Self(of_type(kind))
    }

    /// Adds an item to the list under `key`.
    pub fn item(self, key: &str, item: serde_json::Value) -> Self {
        Self(self.0.push_value(key, item))
    }
}

track! {
    /// Shots.
    CameraTrack {
        /// Adds a shot.
        shot: "shots" {Shot},
    }
}

impl CameraTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Default for CameraTrack {
    fn default() -> Self {
        Self(of_type("camera"))
    }
}

track! {
    /// Transitions, bars, title cards and the input lock.
    ScreenTrack {
        /// Adds a scene.
        scene: "scenes" {ScreenScene},
    }
}

impl ScreenTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Default for ScreenTrack {
    fn default() -> Self {
        Self(of_type("screen"))
    }
}
