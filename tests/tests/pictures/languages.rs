//! Subtitles follow the rules of their language.

use cueline_engine::render::Renderer;
use cueline_engine::render::image::RgbaImage;
use cueline_tests::{Probe, skip};
use cueline_timeline::Subtitles;
use serde_json::json;

use crate::subtitles::{changed, saying, shoot};
use crate::support::renderer;
use crate::text::has_font_for;

fn said(renderer: &mut Renderer, language: &str, text: &str) -> RgbaImage {
    let mut game = saying(&[("", text)], json!([]));
    game.world_mut().set_language(language);
    shoot(renderer, game.at(2.0))
}

fn differ(one: &RgbaImage, other: &RgbaImage) -> bool {
    changed(one, other)[2] > 0
}

#[test]
fn han_characters_take_the_forms_of_the_language() {
    let Some(mut renderer) = renderer() else { return };
    let fonts = std::process::Command::new("fc-list").output().map(|it| it.stdout);
    if !String::from_utf8_lossy(&fonts.unwrap_or_default()).contains("Noto Sans CJK JP") {
        return skip("Noto Sans CJK is not installed");
    }
    let [japanese, regional, chinese, traditional] =
        ["ja", "JA_jp", "zh", "zh-Hant"].map(|it| said(&mut renderer, it, "直骨返今令"));
    assert!(!differ(&japanese, &regional));
    assert!(differ(&japanese, &chinese) && differ(&chinese, &traditional));
}

#[test]
fn an_arabic_line_runs_right_to_left_whatever_it_starts_with() {
    let Some(mut renderer) = renderer() else { return };
    let line = "Sam ينتظر هنا.";
    if has_font_for(&mut renderer, line) {
        let mut said = |language, text: &str| said(&mut renderer, language, text);
        let arabic = said("ar-EG", line);
        assert!(!differ(&arabic, &said("", &format!("\u{200f}{line}"))));
        assert!(differ(&arabic, &said("en", line)));
        assert!(!differ(&said("ar", "Not translated."), &said("", "Not translated.")));
    }
}

#[test]
fn thai_wraps_between_words() {
    let Some(mut renderer) = renderer() else { return };
    // With an odd number of words, the middle of the line is within one.
    let word = "ประเทศ";
    if has_font_for(&mut renderer, word) {
        let wrapped = said(&mut renderer, "th", &word.repeat(13));
        let by_hand = format!("{}\n{}", word.repeat(7), word.repeat(6));
        assert!(!differ(&wrapped, &said(&mut renderer, "th", &by_hand)));
    }
}
