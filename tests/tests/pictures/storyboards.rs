//! A frame for each shot.

use cueline_engine::render::image;
use cueline_tests::scene;
use cueline_timeline::export::Export;
use cueline_timeline::seconds;
use cueline_timeline::testing::Headless;
use serde_json::json;

use crate::support::{assert_near, renderer};

/// Shots of a red, a green and a blue box. The second is an insert in the first, and has a line.
fn three_shots() -> Headless {
    let boxes = [("#bc0000", 0), ("#00bc00", 50), ("#0000bc", 100)].map(|(color, x)| {
        json!({ "name": format!("Box{x}"), "shape": "box", "transform": { "position": [x, 0, 0] },
            "material": { "color": color, "unlit": true } })
    });
    let shots = [(0, 8, 0), (1, 2, 50), (8, 9, 100)].map(
        |(start, end, x)| json!({ "start": start, "end": end, "camera": { "position": [x, 0, 1] } }),
    );
    let timeline = json!({ "duration": 9, "tracks": [{ "type": "camera", "shots": shots },
        { "type": "dialogue", "lines": [{ "start": 1, "end": 2, "text": "Who goes there?" }] }] });
    let stage = json!([{ "name": "Stage", "director": { "timeline": "a.timeline.json" }, "children": boxes }]);
    scene(&stage.to_string(), &[("a.timeline.json", &timeline.to_string())])
}

#[test]
fn a_storyboard_shows_each_shot_over_its_time_and_line() {
    let Some(_turn) = renderer() else { return };
    let path = format!("{}/storyboard.png", env!("CARGO_TARGET_TMPDIR"));
    let export = Export::until(seconds(9.0)).with_size([240, 135]);
    let export = export.with_shots_of(three_shots().app_mut()).unwrap();
    export.write(three_shots().app_mut(), &path, drop).unwrap();
    let board = image::open(path).unwrap().into_rgb8();
    assert_eq!(board.dimensions(), (3 * 244 + 4, 135 + 45 + 8));
    for (cell, color) in (0..).zip([[188, 0, 0], [0, 188, 0], [0, 0, 188]]) {
        let left = 4 + 244 * cell;
        assert_near(board[(left + 120, 40)].0, color);
        let has_words = |rows: std::ops::Range<u32>| {
            rows.into_iter().any(|y| (left..left + 240).any(|x| board[(x, y)][0] > 100))
        };
        assert_eq!((has_words(139..151), has_words(154..184)), (true, cell == 1));
    }
}

#[test]
fn a_storyboard_needs_a_shot_and_a_png() {
    let export = Export::until(seconds(9.0));
    let fault = export.clone().with_shots_of(Headless::new().app_mut()).unwrap_err();
    assert!(fault.message().contains("there is no shot"), "{fault}");
    let export = export.with_shots_of(three_shots().app_mut()).unwrap();
    let fault = export.write(three_shots().app_mut(), "board.wav", drop).unwrap_err();
    assert!(fault.message().contains("cannot hold a storyboard"), "{fault}");
}
