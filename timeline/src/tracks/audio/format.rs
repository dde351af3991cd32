//! How files and builders write `audio` tracks.

use std::sync::Arc;

use cueline_engine::Time;
use cueline_engine::assets::{Json, Speed};
use cueline_engine::format::{self, Custom, Items, LENGTH, POSITIVE, Record};

use crate::compile::format::Instant;
use crate::object::Object;

/// Plays sounds. With a target, they are heard from there.
#[derive(Record)]
#[record(builder = AudioTrack, track = super::KIND)]
#[record(schema = { "x-color": "#e2a848", "x-first": { "t": 0, "clip": "" } })]
pub(super) struct AudioTrackFormat<'a> {
    /// Metres from the target within which cues are at full volume.
    #[field(POSITIVE, default = 5.0)]
    #[set(f64)]
    pub near: f32,
    /// Its sounds.
    #[add(cue: Cue)]
    pub cues: Items<'a, CueFormat<'a>>,
}

/// One playing of a sound.
#[derive(Record)]
#[record(builder = Cue)]
pub(super) struct CueFormat<'a> {
    #[field(flatten)]
    pub at: Instant,
    /// A WAV, Ogg Vorbis, MP3 or FLAC file.
    #[field(format::SOUND)]
    pub clip: Json<'a>,
    /// The bus that it goes through.
    #[field(format::BUS, default = "sfx".into())]
    #[set(&str)]
    pub bus: Arc<str>,
    /// Multiplies its amplitude.
    #[field(0.0..=1000.0, default = 1.0)]
    #[set(f64)]
    pub volume: f32,
    /// How fast the file is read.
    #[field(PITCH, default = 1.0)]
    #[set(f64)]
    pub pitch: f64,
    /// Seconds into the file at which it starts.
    #[field(LENGTH, default)]
    #[set(f64)]
    pub clip_in: Time,
    /// Seconds after which it is cut. Without it, the rest of the file plays.
    #[field(LENGTH)]
    #[set(f64)]
    pub duration: Option<Time>,
    /// Repeats the file until `duration` is up or the timeline ends.
    #[field(default)]
    #[set(looping = true)]
    pub r#loop: bool,
    /// Seconds that it takes to rise.
    #[field(LENGTH, default)]
    #[set(f64)]
    pub fade_in: Time,
    /// Seconds that it takes to fall.
    #[field(LENGTH, default)]
    #[set(f64)]
    pub fade_out: Time,
    /// A `free` cue ignores jumps and wraps. Without it, only cues on the `music` bus are free.
    #[field([("playhead", false), ("free", true)], key = "sync")]
    #[set(free = "free")]
    pub is_free: Option<bool>,
}

const PITCH: Custom<f64> = Custom {
    read: |json| json.read_if("a pitch above 0", |pitch: &Speed| pitch.0 > 0.0).map(|it| it.0),
    schema: POSITIVE.schema,
    ..format::SPEED
};

impl AudioTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Cue {
    /// Plays the sound that `clip` refers to at `time`.
    pub fn new(time: f64, clip: &str) -> Self {
        Self(Object::at("t", time).with("clip", clip))
    }
}
