//! The pseudo-language: what is written, made as long as a translation may be.

use std::sync::Arc;

use cueline_engine::World;

use super::{Language, Recording, Wording, language};

/// How long it is, in hundredths of what is written.
const LENGTH: usize = 140;

pub(super) fn is_in_use(world: &World) -> bool {
    Language::of(world).is_some_and(|it| language::is_same(it, "pseudo"))
}

pub(super) fn lengthened(written: &Wording) -> Wording {
    Wording {
        text: written.text.as_deref().map(text),
        speaker: written.speaker.as_deref().map(text),
        voice: written.voice.as_deref().map(voice),
    }
}

/// Accents show what has been looked up, and brackets what is cut off. It is padded with its own
/// first words, so that it wraps as its script does.
fn text(written: &str) -> Arc<str> {
    if written.trim().is_empty() {
        return written.into();
    }
    let count = written.chars().count();
    let padding = ((count * LENGTH).div_ceil(100) - count).saturating_sub("[]".len());
    let again = " ".chars().chain(written.chars().map(|it| if it.is_control() { ' ' } else { it }));
    let letters = written.chars().chain(again.take(padding)).map(accented);
    format!("[{}]", letters.collect::<String>()).into()
}

fn accented(letter: char) -> char {
    "aeiouAEIOU".find(letter).and_then(|at| "áéíöüÅÉÍÖÜ".chars().nth(at)).unwrap_or(letter)
}

fn voice(written: &Recording) -> Arc<Recording> {
    let mut slow = written.clone();
    slow.playback.pitch = 100.0 / LENGTH as f64;
    slow.length = written.length.divided(slow.playback.pitch);
    Arc::new(slow)
}
