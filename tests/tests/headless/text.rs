//! The text component and the overlay, as data.

use cueline_engine::overlay::{Align, Mark, Spot, Text};
use cueline_engine::{Stage, seconds};
use cueline_tests::{Probe, scene, try_scene};
use cueline_timeline::testing::Headless;

fn text(game: &Headless) -> Text {
    (*game.world().get::<Text>(game.world().find("Title").unwrap()).unwrap()).clone()
}

#[test]
fn tracks_change_the_words_the_colour_and_the_opacity() {
    let timeline = r##"{ "tracks": [
        { "type": "property", "property": "text.content", "keys": [{ "t": 0, "value": "One" }, { "t": 1, "value": "Two" }] },
        { "type": "property", "property": "text.color", "keys": [{ "t": 0, "value": "#ff0000" }] },
        { "type": "property", "property": "text.opacity", "keys": [{ "t": 0, "value": 0 }, { "t": 2, "value": 1 }] }] }"##;
    let entities = r#"[{ "name": "Title", "director": { "timeline": "a.timeline.json" },
        "text": { "anchor": "topLeft", "offset": [8, 4], "align": "Start" } }]"#;
    let text = text(scene(entities, &[("a.timeline.json", timeline)]).at(1.5));
    assert_eq!((&*text.content, &*text.color.to_string(), text.opacity), ("Two", "#ff0000", 0.75));
    assert_eq!((text.spot, text.align), (Spot::TOP_LEFT.offset(8.0, 4.0), Align::Start));
}

#[test]
fn a_bad_field_or_font_is_reported_and_the_words_still_show() {
    let entities = r#"[{ "name": "Title", "text": { "content": "Hi", "size": -3, "anchor": "botom", "font": "a.ttf" } }]"#;
    let game = try_scene(Headless::new(), entities, &[("a.ttf", "<html>")]).unwrap();
    let faults: String = game.world().diagnostics().iter().map(ToString::to_string).collect();
    for expected in ["a number from 0 to 720", "`bottom`", "not a TrueType or OpenType font"] {
        assert!(faults.contains(expected), "{expected} is not in {faults}");
    }
    assert_eq!((&*text(&game).content, text(&game).size), ("Hi", 28.0));
}

#[test]
fn the_overlay_holds_only_what_the_latest_step_drew() {
    let mut game = Headless::new();
    game.app_mut().add_system(Stage::Late, |world| {
        let now = world.clock().now().as_seconds();
        world.overlay_mut().text(Text::new(now.to_string()));
    });
    game.at(1.0).app_mut().continue_step(seconds(1.0));
    assert_eq!(game.world().overlay().marks(), [Mark::Text(Text::new("2"))]);
}
