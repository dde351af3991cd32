//! How files write a director.

use cueline_engine::Time;
use cueline_engine::format::{self, Custom, Record};
use serde_json::json;

use crate::binding::Bindings;
use crate::compile::format::TIMELINE;
use crate::playback::{DirectorClock, Looping};

/// Plays a timeline.
#[derive(Record)]
#[record(lenient)]
pub(crate) struct DirectorFormat {
    /// The timeline to play.
    #[field(TIMELINE)]
    _timeline: String,
    /// With `false` it waits to be told to play.
    #[field(default = true)]
    pub playing: bool,
    /// Where its playhead starts.
    #[field(default)]
    pub time: Time,
    /// Its rate, which is negative in reverse.
    #[field(format::SPEED, default = 1.0)]
    pub speed: f64,
    /// Whether it starts again at the end, or turns back.
    #[field(LOOPING, key = "loop", default)]
    pub looping: Looping,
    /// How many times a loop plays. Without it, for ever.
    #[field(1..=u32::MAX)]
    pub laps: Option<u32>,
    /// The time that it follows.
    #[field(CLOCKS, default)]
    pub clock: DirectorClock,
    /// What it does if another director is writing the same things.
    #[field([("override", false), ("refuse", true)], key = "onConflict", default)]
    pub refuses_conflicts: bool,
    /// What fills each slot. A path that starts with `./`, `../` or `$slot` is relative.
    #[field(default)]
    pub bindings: Bindings,
}

const CLOCKS: [(&str, DirectorClock); 4] = [
    ("game", DirectorClock::Game),
    ("unscaled", DirectorClock::Unscaled),
    ("audio", DirectorClock::Audio),
    ("manual", DirectorClock::Manual),
];
const LOOPING: Custom<Looping> = Custom {
    read: |json| match json.read::<bool>() {
        Ok(loops) => Ok(if loops { Looping::Wrap } else { Looping::Once }),
        Err(_) => json.word(&[
            ("false", Looping::Once),
            ("true", Looping::Wrap),
            ("pingpong", Looping::PingPong),
        ]),
    },
    schema: |_| json!({ "anyOf": [{ "type": "boolean" }, { "type": "string", "enum": ["pingpong"] }] }),
    write: |looping| (*looping == Looping::Once).then(|| json!(false)),
};
