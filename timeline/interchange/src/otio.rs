//! OpenTimelineIO, in and out.

mod export;
mod import;
mod url;

use cueline_engine::assets::Json;

pub use self::export::OtioExport;
use crate::Format;
use crate::lookup::has;

pub(crate) const FORMAT: Format =
    Format::new("OpenTimelineIO edit", recognises, import::convert).with_repair(blank_non_finite);

/// The key, in an object's `metadata`, of what only Cueline reads.
const OWN_METADATA: &str = "cueline";

// A stand-in camera keeps what the editor will want back among its `values`.
const MEDIA_VALUE: &str = "media";
const CLIP_NAME_VALUE: &str = "clipName";

/// The name of the value that says where in its media the shot with this id starts.
fn media_in_value(shot: &str) -> String {
    format!("mediaIn.{shot}")
}

// So does the director's entity.
const START_VALUE: &str = "startTimecode";

/// The name of the value that gives the timecode at which the file of the cue with this id starts.
fn media_start_value(cue: &str) -> String {
    format!("mediaStart.{cue}")
}

/// Joins a shot's id to the number of a later part of it.
const PART_SIGN: char = '+';

fn recognises(root: Json<'_>) -> bool {
    has(root, "OTIO_SCHEMA")
}

/// Its writer leaves `Inf` and `NaN` bare. They become empty texts of the same width, so places
/// stay true, and one that stands for a time is still refused.
fn blank_non_finite(text: &str) -> Option<String> {
    const WORDS: [&str; 6] = ["-Infinity", "Infinity", "-Inf", "Inf", "-NaN", "NaN"];
    if !text.contains("OTIO_SCHEMA") {
        return None;
    }
    let (mut repaired, mut rest) = (String::with_capacity(text.len()), text);
    let (mut is_quoted, mut is_escaped) = (false, false);
    while let Some(next) = rest.chars().next() {
        if !is_quoted && let Some(word) = WORDS.iter().find(|&word| rest.starts_with(word)) {
            repaired.push_str(&format!("{:1$}", "\"\"", word.len()));
            rest = &rest[word.len()..];
            continue;
        }
        is_quoted ^= next == '"' && !is_escaped;
        is_escaped = next == '\\' && !is_escaped;
        repaired.push(next);
        rest = &rest[next.len_utf8()..];
    }
    Some(repaired)
}
