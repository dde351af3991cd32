//! A mouth for a line that has no voice, from its letters.

use cueline_engine::Time;
use cueline_engine::audio::{Mouth, Viseme};

/// The mouth `age` into a line that lasts `length`. Letters are passed over if there is no time for all.
pub(super) fn mouth(text: &str, length: Time, age: Time) -> Mouth {
    let count = text.chars().flat_map(shapes).count() as i64;
    let said = count.min(length.flicks() / Mouth::BLEND.flicks());
    let step = |time: Time| time.flicks() / Mouth::BLEND.flicks();
    Mouth::of_shapes(age - Mouth::BLEND.scaled(0.5), |near| {
        (step(near.start).max(0)..said.min(step(near.end) + 1)).filter_map(move |at| {
            let shape = text.chars().flat_map(shapes).nth((at * count / said) as usize)??;
            Some((Mouth::BLEND * at..Mouth::BLEND * (at + 1), shape))
        })
    })
}

/// What a character takes to say, with `None` for a rest.
fn shapes(letter: char) -> impl Iterator<Item = Option<Viseme>> {
    use Viseme::*;
    let any_vowel = [Aa, Ih, Ou, E, Oh][letter as usize % 5];
    let (shape, count) = match letter.to_ascii_lowercase() {
        'a' => (Some(Aa), 2),
        'e' => (Some(E), 1),
        'i' | 'y' => (Some(Ih), 1),
        'o' => (Some(Oh), 2),
        'u' | 'w' => (Some(Ou), 1),
        'b' | 'm' | 'p' => (Some(Pp), 1),
        'f' | 'v' => (Some(Ff), 1),
        'd' | 't' => (Some(Dd), 1),
        'c' | 'g' | 'k' | 'q' => (Some(Kk), 1),
        'j' => (Some(Ch), 1),
        's' | 'x' | 'z' => (Some(Ss), 1),
        'l' | 'n' => (Some(Nn), 1),
        'r' => (Some(Rr), 1),
        ',' | '.' | ';' | ':' | '!' | '?' | '…' | '—' | '、' | '。' | '！' | '？' => {
            (None, 3)
        }
        'h' => (None, 0),
        // Other scripts get the rhythm of speech, at least. From here on a character is a syllable.
        '\u{3040}'.. if letter.is_alphanumeric() => (Some(any_vowel), 2),
        _ if letter.is_alphanumeric() => {
            (Some([any_vowel, Dd, any_vowel, Pp][letter as usize % 4]), 1)
        }
        _ => (None, 0),
    };
    std::iter::repeat_n(shape, count)
}
