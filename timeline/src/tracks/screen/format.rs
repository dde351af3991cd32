//! How files and builders write `screen` tracks.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::Time;
use cueline_engine::animation::Ease;
use cueline_engine::format::{self, Custom, Items, Record};
use cueline_engine::properties::Color;
use cueline_engine::screen::Pattern;
use serde_json::json;

use crate::compile::format::Stretch;
use crate::object::Object;
use crate::tracks::blend::Blend;

/// Shows transitions, bars and titles, and locks the input.
#[derive(Record)]
#[record(builder = ScreenTrack, track = super::KIND)]
#[record(schema = { "x-color": "#9288e2", "x-first": { "start": 0, "end": 2, "letterbox": true } })]
pub(super) struct ScreenTrackFormat<'a> {
    /// Its scenes.
    #[add(scene: ScreenScene)]
    pub scenes: Items<'a, ScreenSceneFormat<'a>>,
}

/// How the screen is dressed, for a time.
#[derive(Record)]
#[record(builder = ScreenScene, lenient)]
pub(super) struct ScreenSceneFormat<'a> {
    #[field(flatten)]
    pub during: Stretch,
    /// Its name in the journal.
    #[field(strict)]
    #[set(&str)]
    pub name: Option<&'a str>,
    /// How it comes in.
    pub transition: Option<Transition>,
    /// How it goes out to a colour, over its last seconds.
    pub transition_out: Option<Transition>,
    /// Bars above and below the picture: `true` for 2.39, or an aspect ratio.
    #[field(LETTERBOX, default)]
    #[set(f64)]
    pub letterbox: Aspect,
    /// A card that fades in and out.
    #[set(&str)]
    pub title: Option<Arc<str>>,
    /// Asks the game to ignore the player.
    #[field(strict, default)]
    #[set(locking_input = true)]
    pub lock_input: bool,
}

/// `None` for no bars.
type Aspect = Option<f32>;

const LETTERBOX: Custom<Aspect> = Custom {
    read: |json| {
        let aspect = json.read().ok().filter(|aspect| (0.1..=100.0).contains(aspect));
        let flag = json.read::<bool>().ok().map(|is_on| is_on.then_some(2.39));
        let wanted = "`true`, `false` or an aspect ratio such as 2.39";
        flag.or(aspect.map(Some)).ok_or_else(|| json.expected(wanted))
    },
    schema: |_| json!({ "anyOf": [{ "type": "boolean" }, { "type": "number", "minimum": 0.1, "maximum": 100 }] }),
    write: |aspect| Some(aspect.map_or(json!(false), Into::into)),
};

/// A change from one picture to another.
#[derive(Clone, Copy, Record)]
pub(super) struct Transition {
    /// Its pattern.
    #[field(PATTERNS, key = "type", default)]
    pub pattern: PatternOrCut,
    /// Seconds that it takes.
    #[field(format::LENGTH, default = Time::SECOND)]
    duration: Time,
    /// Its pace.
    #[field(default)]
    ease: Ease,
    /// The colour that it comes from or goes to.
    pub color: Option<Color>,
}

type PatternOrCut = Option<Pattern>;

const PATTERNS: [(&str, PatternOrCut); 6] = [
    ("cut", None),
    ("fade", Some(Pattern::Fade)),
    ("wipe", Some(Pattern::Wipe)),
    ("radial", Some(Pattern::Radial)),
    ("noise", Some(Pattern::Noise)),
    ("cells", Some(Pattern::Cells)),
];

impl Transition {
    pub fn blend(self) -> Blend {
        Blend { duration: self.duration, ease: self.ease }
    }
}

impl ScreenTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }
}

impl ScreenScene {
    /// A scene that changes nothing yet.
    pub fn new(range: Range<f64>) -> Self {
        Self(Object::during(range))
    }

    /// Opens it with a transition of this `type`, such as `"fade"`.
    pub fn transition(self, kind: &str, duration: f64, ease: Ease) -> Self {
        Self(self.0.set("transition", Blend::object(duration, ease).with("type", kind)))
    }
}
