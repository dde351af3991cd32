//! Lines of dialogue.

use std::ops::Range;

use super::Object;

part! {
    /// Something said, on a [`DialogueTrack`](super::DialogueTrack).
    Line {
        /// Names who says it.
        speaker: "speaker" text,
        /// Plays that sound meanwhile.
        voice: "voice" text,
        /// Makes the timeline wait at the line's end until its voice is over.
        holding: "overrun" ["hold"],
    }
}

impl Line {
    /// Shows `text` within `range`.
    pub fn new(range: Range<f64>, text: &str) -> Self {
        Self(
            Object::default()
                .number("start", range.start)
                .number("end", range.end)
                .with("text", text),
        )
    }
}
