//! What tracks hold, and slots.

use cueline_engine::glam::Vec3;

use super::Object;

fn at(key: &str, time: f64) -> Object {
    Object::default().number(key, time)
}

part! {
    /// A part that some entity must be cast in.
    Slot {
        /// Makes the timeline refuse to start while it is empty.
        required: "required" [true],
    }
}

impl Slot {
    /// An optional slot, which targets reach as `$name`.
    pub fn new(name: &str) -> Self {
        Self(Object::default().with("name", name))
    }

    /// Demands the component that files write under `key`.
    pub fn component(self, key: &str) -> Self {
        Self(self.0.push_value("components", key.into()))
    }
}

part! {
    /// A block of an [`AnimationTrack`](super::AnimationTrack).
    AnimationClip {
        /// Ends it after so many seconds.
        duration: "duration" number,
        /// Starts so many seconds into the clip.
        clip_in: "clipIn" number,
        /// Uses the clip only up to this time of its own.
        clip_out: "clipOut" number,
        /// Sets the clip seconds for each timeline second.
        speed: "speed" number,
        /// Wraps, in place of holding the last frame.
        looping: "loop" [true],
        /// Fades it in over so many seconds.
        ease_in: "easeIn" number,
        /// Fades it out over so many seconds.
        ease_out: "easeOut" number,
        /// Sets the shape of its fades.
        ease: "ease" ease,
        /// Gives the travel and turn of its root joint to the entity.
        root_motion: "rootMotion" [true],
    }
}

impl AnimationClip {
    /// Plays the target's clip of that name from `start` on.
    pub fn new(start: f64, clip: &str) -> Self {
        Self(at("start", start).with("clip", clip))
    }
}

part! {
    /// A call of an action, on a [`SignalTrack`](super::SignalTrack).
    Marker {
        /// Sets its params. Assets and entities are named as in a file.
        params: "params" (impl serde::Serialize),
        /// Says whether a skip delivers it, whatever its action says.
        lasting: "lasting" (bool),
        /// Fires once in a run, and not on every lap.
        once: "once" [true],
        /// Fires only when the playhead moves backward.
        in_reverse: "direction" ["reverse"],
        /// Fires whichever way the playhead moves.
        both_ways: "direction" ["both"],
    }
}

impl Marker {
    /// Calls `action` at `time`.
    pub fn new(time: f64, action: &str) -> Self {
        Self(at("t", time).with("action", action))
    }
}

part! {
    /// A sound on an [`AudioTrack`](super::AudioTrack).
    Cue {
        /// Sends it through that bus.
        bus: "bus" text,
        /// Sets its linear volume.
        volume: "volume" number,
        /// Sets how fast the file is read.
        pitch: "pitch" number,
        /// Cuts it after so many seconds.
        duration: "duration" number,
        /// Starts so many seconds into the file.
        clip_in: "clipIn" number,
        /// Repeats the file.
        looping: "loop" [true],
        /// Fades it in over so many seconds.
        fade_in: "fadeIn" number,
        /// Fades it out over so many seconds.
        fade_out: "fadeOut" number,
        /// Lets it play on through jumps and wraps.
        free: "sync" ["free"],
    }
}

impl Cue {
    /// Plays the sound that `clip` refers to at `time`.
    pub fn new(time: f64, clip: &str) -> Self {
        Self(at("t", time).with("clip", clip))
    }
}

part! {
    /// An instance of a prefab, on a [`ControlTrack`](super::ControlTrack).
    PrefabClip {
        /// Despawns it after so many seconds.
        duration: "duration" number,
        /// Names the instance.
        name: "name" text,
        /// Hands it over to the game when the outermost director ends.
        detach: "detach" [true],
    }
}

impl PrefabClip {
    /// Spawns what `prefab` refers to at `start`.
    pub fn new(start: f64, prefab: &str) -> Self {
        Self(at("start", start).with("prefab", prefab))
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
            axes.fold(transform, |it, (key, value)| it.number(key, value.into()))
        }))
    }
}

part! {
    /// A run of the target's emitter, on a [`ControlTrack`](super::ControlTrack).
    ParticleClip {
        /// Stops the emission after so many seconds.
        duration: "duration" number,
        /// Replaces the emitter's seed.
        seed: "seed" (u32),
    }
}

impl ParticleClip {
    /// Restarts the emitter at `start`.
    pub fn new(start: f64) -> Self {
        Self(at("start", start).with("particle", true))
    }
}

part! {
    /// A nested timeline, on a [`ControlTrack`](super::ControlTrack).
    SubdirectorClip {
        /// Ends it after so many seconds.
        duration: "duration" number,
        /// Starts the child at this time of its own.
        clip_in: "clipIn" number,
        /// Sets the child seconds for each parent second.
        speed: "speed" number,
        /// Repeats the child until the clip ends.
        looping: "loop" [true],
        /// Plays the timeline that this refers to, in place of the target's own.
        timeline: "timeline" text,
    }
}

impl SubdirectorClip {
    /// Plays the target's director from `start` on.
    pub fn new(start: f64) -> Self {
        Self(at("start", start).with("subdirector", true))
    }

    /// Fills one of the child's slots with the entity at `path`.
    pub fn binding(self, slot: &str, path: &str) -> Self {
        Self(self.0.within("bindings", |bindings| bindings.with(slot, path)))
    }
}

part! {
    /// A wait for a release, on a [`FlowTrack`](super::FlowTrack).
    Hold {
        /// Makes a skip stop here.
        required: "required" [true],
        /// Stores the value of the release in that variable.
        variable: "variable" text,
        /// Adds an option to choose.
        option: "options" {HoldOption},
    }
}

impl Hold {
    /// Waits at `time`.
    pub fn new(time: f64, name: &str) -> Self {
        Self(at("t", time).with("hold", name))
    }
}

part! {
    /// One of the options of a [`Hold`].
    HoldOption {
        /// Sets what it releases the hold with: by default its id, else its text.
        value: "value" (impl serde::Serialize),
        /// Offers it only while `condition` holds.
        only_if: "if" condition,
    }
}

impl HoldOption {
    /// An option that reads `text`.
    pub fn new(text: &str) -> Self {
        Self(Object::default().with("text", text))
    }
}

part! {
    /// A jump to a label, on a [`FlowTrack`](super::FlowTrack).
    Jump {
        /// Jumps only if `condition` holds.
        only_if: "if" condition,
        /// Delivers the lasting markers that it passes over.
        deliver: "deliver" [true],
    }
}

impl Jump {
    /// Goes to `label` on reaching `time`.
    pub fn new(time: f64, label: &str) -> Self {
        Self(at("t", time).with("jump", label))
    }
}
