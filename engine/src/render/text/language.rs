//! What the shaper has to be told about a text's language and script.

use icu_segmenter::LineSegmenter;

/// Whether a tag such as `zh-Hant_TW` names one of `languages`.
fn is_one_of(tag: &str, languages: &[&str]) -> bool {
    has_part(tag.split(['-', '_']).next().unwrap_or_default(), languages)
}

fn has_part(tag: &str, parts: &[&str]) -> bool {
    tag.split(['-', '_']).any(|part| parts.iter().any(|it| it.eq_ignore_ascii_case(part)))
}

/// The locale whose Han forms a language uses, spelt the one way that the shaper knows.
pub(super) fn han_locale(tag: &str) -> &'static str {
    let may_be_traditional = is_one_of(tag, &["zh", "yue"]) && !has_part(tag, &["Hans"]);
    match () {
        _ if is_one_of(tag, &["ja"]) => "ja",
        _ if is_one_of(tag, &["ko"]) => "ko",
        _ if may_be_traditional && has_part(tag, &["HK", "MO", "yue"]) => "zh-HK",
        _ if may_be_traditional && has_part(tag, &["TW", "Hant"]) => "zh-TW",
        _ => "en-US",
    }
}

pub(super) fn is_right_to_left(tag: &str) -> bool {
    is_one_of(tag, &["ar", "ckb", "dv", "fa", "he", "iw", "ps", "sd", "syr", "ug", "ur", "yi"])
        || has_part(tag, &["Arab", "Hebr"])
}

/// The shaper goes by a paragraph's first letter, so a mark is put before that. One with no
/// right-to-left letters is left as it is: it may not have been translated.
pub(super) fn marked_right_to_left(text: &str) -> String {
    let runs_left = |it| matches!(it, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let mark = |it: &str| if it.contains(runs_left) { "\u{200f}" } else { "" };
    text.split_inclusive('\n').flat_map(|paragraph| [mark(paragraph), paragraph]).collect()
}

/// Thai, Lao, Burmese and Khmer put no space between words, so one of no width is put there.
pub(super) fn with_word_breaks(text: String) -> String {
    let is_unspaced = |it| matches!(it, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}');
    if !text.contains(is_unspaced) {
        return text;
    }
    let (mut spaced, mut done) = (String::new(), 0);
    for at in LineSegmenter::new_dictionary(Default::default()).segment_str(&text) {
        spaced += &text[done..at];
        if text[..at].ends_with(is_unspaced) && text[at..].starts_with(is_unspaced) {
            spaced.push('\u{200b}');
        }
        done = at;
    }
    spaced
}
