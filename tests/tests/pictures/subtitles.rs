//! Subtitles and a hold's options, as the engine draws them.

use cueline_engine::render::Renderer;
use cueline_engine::render::image::RgbaImage;
use cueline_engine::screen::Letterbox;
use cueline_tests::{Probe, scene};
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

use crate::support::{assert_matches, renderer};
use crate::text::has_font_for;

const WIDE: [u32; 2] = [640, 360];
const LONG: &str = "Nobody has lit the lantern since the tide took the causeway, and nobody will.";

/// A white picture, held at the end of these lines.
pub fn saying(lines: &[(&str, &str)], options: Value) -> Headless {
    let lines = lines
        .iter()
        .map(|(who, text)| json!({ "start": 0, "end": 1, "speaker": who, "text": text }));
    let timeline = json!({ "tracks": [
        { "type": "dialogue", "lines": lines.collect::<Value>() },
        { "type": "flow", "items": [{ "t": 1, "hold": "ask", "options": options }] }] });
    let entities = r##"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" },
        "environment": { "sky": "#fff", "horizon": "#fff", "ground": "#fff", "bloom": 0 } }]"##;
    let mut game = scene(entities, &[("main.timeline.json", &timeline.to_string())]);
    game.at(1.5);
    game
}

pub fn shoot(renderer: &mut Renderer, game: &Headless) -> RgbaImage {
    renderer.capture(game.world(), WIDE).unwrap()
}

/// The left, top, right and bottom of what differs between two pictures.
pub fn changed(one: &RgbaImage, other: &RgbaImage) -> [u32; 4] {
    let pixels = one.enumerate_pixels().filter(|&(x, y, it)| it[0].abs_diff(other[(x, y)][0]) > 40);
    pixels.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y, _)| {
        [left.min(x), top.min(y), right.max(x), bottom.max(y)]
    })
}

fn extent(renderer: &mut Renderer, text: &str) -> [u32; 4] {
    let pictures = [text, ""].map(|text| shoot(renderer, &saying(&[("", text)], json!([]))));
    changed(&pictures[0], &pictures[1])
}

#[test]
fn two_speakers_match_their_picture() {
    let Some(mut renderer) = renderer() else { return };
    let game = saying(&[("Keeper", LONG), ("Странник", "Я <b>зажгу</b> & уйду.")], json!([]));
    assert_matches(&shoot(&mut renderer, &game), "subtitles");
}

#[test]
fn options_and_the_selected_one_match_their_picture() {
    let Some(mut renderer) = renderer() else { return };
    let options = json!([{ "text": "A friend." }, { "text": "Nobody that you would know." }, { "text": "Stay silent" }]);
    let mut game = saying(&[("Keeper", "Who goes there?")], options);
    game.director("Stage").unwrap().select_option(Some(1));
    assert_matches(&shoot(&mut renderer, game.at(2.0)), "options");
}

#[test]
fn a_line_just_too_long_for_one_row_makes_two_of_even_length_in_any_script() {
    let Some(mut renderer) = renderer() else { return };
    let [_, top, _, bottom] = extent(&mut renderer, "One row");
    let chinese = "自从潮水淹没了堤道，就再也没有人点亮过这盏灯，以后也不会有人了。";
    let hebrew = "איש לא הדליק את הפנס מאז שהגאות לקחה את הסוללה, ואיש גם לא ידליק אותו שוב לעולם.";
    for text in [LONG, chinese, hebrew] {
        if has_font_for(&mut renderer, text) {
            let found @ [left, high, right, low] = extent(&mut renderer, text);
            assert!(low == bottom && (15..21).contains(&(top - high)), "{text}: {found:?}");
            assert!(right - left < 300 && (left + right).abs_diff(639) <= 2, "{text}: {found:?}");
        }
    }
}

#[test]
fn subtitles_sit_in_a_letterboxs_bar_if_they_fit_and_otherwise_stand_clear_of_it() {
    let Some(mut renderer) = renderer() else { return };
    let mut rows = |speaker: &str, text: &str| {
        let pictures = [text, ""].map(|text| {
            let mut game = saying(&[(speaker, text)], json!([]));
            let mut screen = game.world().screen();
            screen.letterbox = Some(Letterbox::new(2.39, 1.0));
            game.world_mut().insert_resource(screen);
            shoot(&mut renderer, &game)
        });
        let [_, top, _, bottom] = changed(&pictures[0], &pictures[1]);
        (top, bottom)
    };
    // The lower bar begins at row 314, and the margin is 14 rows.
    for (top, bottom) in [rows("Keeper", "Who goes there?"), rows("", LONG)] {
        assert!(top > 314 && (340..358).contains(&bottom), "{top} to {bottom}");
    }
    let (_, bottom) = rows("Keeper", LONG);
    assert!(bottom.abs_diff(299) <= 1, "{bottom}");
}
