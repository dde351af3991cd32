//! Sprites: their frames, filters, facing and blending.

use cueline_engine::render::Renderer;
use cueline_engine::render::image::RgbaImage;
use cueline_tests::scene_in;
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

use crate::particles::sheet;
use crate::support::{color_at, renderer, shoot};

/// As in the studio. Each sprite is two metres wide unless it says otherwise.
fn picture(renderer: &mut Renderer, sprites: &[(Value, Value)]) -> RgbaImage {
    let mut entities = vec![
        json!({ "camera": { "fov": 53.13 }, "transform": { "position": [0, 0, 4] } }),
        json!({ "environment": { "sky": "#000", "horizon": "#000", "ground": "#000", "bloom": 0 } }),
    ];
    for (sprite, transform) in sprites {
        let mut whole = json!({ "texture": "sheet.png", "size": 2 });
        sprite.as_object().unwrap().iter().for_each(|(key, value)| whole[key] = value.clone());
        entities.push(json!({ "sprite": whole, "transform": transform }));
    }
    let mut game = Headless::new();
    game.add_file("sheet.png", sheet());
    shoot(renderer, &scene_in(game, &json!(entities).to_string(), &[]))
}

/// The letters of the channels that are lit at a point.
fn lit(picture: &RgbaImage, x: f32, y: f32) -> String {
    "rgb"
        .chars()
        .zip(color_at(picture, x, y))
        .filter(|(_, level)| *level > 110)
        .map(|it| it.0)
        .collect()
}

#[test]
fn frames_regions_flips_turns_and_pivots_pick_what_shows_where() {
    let Some(mut renderer) = renderer() else { return };
    let grid = json!({ "columns": 2, "rows": 2 });
    // Near the top left, top right, bottom left and bottom right corners.
    for (sprite, corners) in [
        (json!({}), ["r", "g", "b", ""]),
        (json!({ "flipbook": grid, "frame": 1 }), ["g"; 4]),
        (json!({ "flipbook": grid, "frame": 2, "filter": "nearest" }), ["b"; 4]),
        (json!({ "region": [0, 0, 16, 8] }), ["r", "g", "r", "g"]),
        (json!({ "flipX": true }), ["g", "r", "", "b"]),
        (json!({ "angle": 90 }), ["g", "", "r", "b"]),
        (json!({ "pivot": [0, 0] }), ["", "b", "", ""]),
    ] {
        let picture = picture(&mut renderer, &[(sprite.clone(), Value::Null)]);
        let seen =
            [(-0.9, 0.9), (0.9, 0.9), (-0.9, -0.9), (0.9, -0.9)].map(|(x, y)| lit(&picture, x, y));
        assert_eq!(seen, corners, "{sprite}");
    }
}

#[test]
fn only_a_smooth_filter_mixes_pixels() {
    let Some(mut renderer) = renderer() else { return };
    for (filter, seen) in [("smooth", "rg"), ("nearest", "g")] {
        let sprite = json!({ "filter": filter, "size": 16 });
        assert_eq!(lit(&picture(&mut renderer, &[(sprite, Value::Null)]), 0.07, 1.0), seen);
    }
}

#[test]
fn facing_decides_whether_it_turns_with_its_entity() {
    let Some(mut renderer) = renderer() else { return };
    for (facing, rotation, top_left) in [
        ("camera", [0, 180, 90], "r"),
        ("upright", [0, 180, 0], "r"),
        ("plane", [0, 180, 0], "g"),
        ("ground", [90, 0, 0], "r"),
    ] {
        let sprite = (json!({ "facing": facing }), json!({ "rotation": rotation }));
        assert_eq!(lit(&picture(&mut renderer, &[sprite]), -0.5, 0.5), top_left, "{facing}");
    }
}

#[test]
fn a_nearer_sprite_covers_or_adds_and_a_plain_one_is_a_dot_or_a_ring() {
    let Some(mut renderer) = renderer() else { return };
    for (blend, seen) in [("alpha", "g"), ("additive", "rg")] {
        let near = (json!({ "flipX": true, "blend": blend }), json!({ "position": [0, 0, 0.1] }));
        let picture = picture(&mut renderer, &[near, (json!({}), Value::Null)]);
        assert_eq!(lit(&picture, -0.5, 0.5), seen);
    }
    for (ring, seen) in [(0.0, ["rgb", ""]), (0.9, ["", "rgb"])] {
        let picture =
            picture(&mut renderer, &[(json!({ "texture": null, "ring": ring }), Value::Null)]);
        assert_eq!([0.0, 0.85].map(|x| lit(&picture, x, 0.0)), seen);
    }
}
