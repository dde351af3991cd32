//! Shadows that are fitted to a shot, those of spot lights, and ambient occlusion.

use cueline_engine::render::Renderer;
use cueline_engine::render::image::RgbaImage;
use cueline_tests::{Probe, scene};
use serde_json::{Value, json};

use crate::support::{assert_near, color_at, renderer, shoot, studio};

fn wall() -> Value {
    json!({ "name": "Wall", "shape": { "type": "plane", "size": 200 },
        "material": { "color": "#bcbcbc", "roughness": 1 }, "transform": { "rotation": [90, 0, 0] } })
}

#[test]
fn a_close_up_from_afar_has_a_straight_soft_shadow_with_a_focus_or_in_a_shot() {
    let Some(mut renderer) = renderer() else { return };
    // How far the shadow's edge strays from a line, and its width, in pixels.
    let mut edge = |focus: f32, tracks: Value| {
        let entities = json!([wall(), { "name": "Stage", "director": { "timeline": "a.timeline.json" } },
            { "name": "Post", "shape": { "size": 0.5 }, "transform": { "position": [0, 0, -1] } },
            { "name": "Camera", "camera": { "fov": 3, "focus": focus }, "transform": { "position": [0, 0, 20] } },
            { "name": "Night", "environment": { "ambient": 0, "shadowDistance": 900 } },
            { "name": "Sun", "light": { "type": "sun", "direction": [-1, 0, -1] } },
            { "name": "Card", "shape": { "size": [2, 4, 0.001] },
                "transform": { "position": [4, 0, 3], "rotation": [0, 0, 10] } }]);
        let timeline = json!({ "duration": 1, "tracks": tracks }).to_string();
        let mut game = scene(&entities.to_string(), &[("a.timeline.json", &timeline)]);
        let picture = renderer.capture(game.at(0.5).world(), [400; 2]).unwrap();
        let count = |y, levels: std::ops::Range<u8>| {
            (0..400).filter(|&x| levels.contains(&picture[(x, y)][0])).count() as f32
        };
        let places = (0..400).map(|y| count(y, 110..255) - y as f32 * 10_f32.to_radians().tan());
        let (low, high) = places.fold((400_f32, 0_f32), |(a, b), it| (a.min(it), b.max(it)));
        (high - low, count(200, 15..155))
    };
    let shot =
        json!({ "type": "camera", "shots": [{ "start": 0, "end": 1, "camera": "../Camera" }] });
    let plain = edge(0.0, json!([]));
    for fitted in [edge(20.0, json!([])), edge(0.0, json!([shot]))] {
        assert!(plain.0 > 3.0 * fitted.0.max(1.0) && fitted.0 < 2.5, "{plain:?} {fitted:?}");
        assert!((4.0..12.0).contains(&fitted.1), "{fitted:?}");
    }
}

fn under_spot(renderer: &mut Renderer, shadows: bool) -> RgbaImage {
    let light = json!({ "type": "spot", "direction": [-1, 0, -1], "intensity": 8, "angle": 90,
        "shadows": shadows });
    let things = json!([wall(),
        { "name": "Spot", "light": light, "transform": { "position": [2, 0, 2] },
            "shape": { "type": "sphere", "size": 0.2 } },
        { "name": "Card", "shape": { "size": [0.4, 0.4, 0.01] }, "transform": { "position": [1, 0, 1] } }]);
    shoot(renderer, &studio(things, &[]))
}

#[test]
fn a_spot_light_casts_a_shadow_but_not_of_its_own_bulb() {
    let Some(mut renderer) = renderer() else { return };
    let (with, without) = (under_spot(&mut renderer, true), under_spot(&mut renderer, false));
    assert_near(color_at(&with, 0.0, 0.0), [0; 3]);
    assert!(color_at(&without, 0.0, 0.0)[0] > 120);
    for step in 0..30 {
        let (x, y) = (step as f32 / 15.0 - 1.0, 0.6);
        assert_near(color_at(&with, x, y), color_at(&without, x, y));
    }
}

#[test]
fn occlusion_darkens_a_corner_and_leaves_open_surfaces_and_flat_colours() {
    let Some(mut renderer) = renderer() else { return };
    let mut picture = |occlusion: f32, unlit: bool| {
        let mut wall = wall();
        wall["material"]["unlit"] = unlit.into();
        let things = json!([wall, { "name": "Post", "shape": { "size": [1, 2, 1] },
                "transform": { "position": [1.5, 0, 0.5] } },
            { "name": "Sun", "light": { "type": "sun", "intensity": 0 } },
            { "name": "Day", "environment": { "occlusion": occlusion } }]);
        shoot(&mut renderer, &studio(things, &[]))
    };
    let (with, without, flat) = (picture(1.0, false), picture(0.0, false), picture(1.0, true));
    let corner = [&with, &without].map(|it| color_at(it, 0.95, 0.0)[1]);
    assert!(corner[0] + 12 < corner[1], "{corner:?}");
    for x in [-2.0, 0.0, 2.0] {
        assert_near(color_at(&with, x, 0.0), color_at(&without, x, 0.0));
    }
    assert_near(color_at(&flat, 0.95, 0.0), [188; 3]);
}
