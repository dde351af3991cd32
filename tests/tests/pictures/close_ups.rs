//! Depth of field, the lights that follow a subject, and highlights.

use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::render::Renderer;
use cueline_engine::render::image::RgbaImage;
use cueline_engine::scene::{SubjectLights, View};
use cueline_engine::screen::Screen;
use cueline_tests::{Probe, scene, try_scene};
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

use crate::support::{assert_near, color_at, renderer, shoot, studio};

fn card(color: &str, size: [f32; 2], position: [f32; 3]) -> Value {
    json!({ "name": color, "shape": { "size": [size[0], size[1], 0.001] },
        "material": { "color": color, "unlit": true }, "transform": { "position": position } })
}

/// A red card a metre away, before a wall that is green on the left and blue on the right.
fn portrait(renderer: &mut Renderer, camera: Value) -> RgbaImage {
    let entities = json!([{ "name": "Camera", "camera": camera },
        card("#bc0000", [0.1, 0.1], [0.0, 0.0, -1.0]),
        card("#00bc00", [20.0, 20.0], [-10.0, 0.0, -20.0]),
        card("#0000bc", [20.0, 20.0], [10.0, 0.0, -20.0])]);
    renderer.capture(scene(&entities.to_string(), &[]).world(), [400, 400]).unwrap()
}

/// How many pixels of a row have some of a channel, but not all.
fn blurred(picture: &RgbaImage, row: u32, channel: usize) -> usize {
    (0..picture.width()).filter(|&x| (12..180).contains(&picture[(x, row)][channel])).count()
}

#[test]
fn a_background_blurs_as_a_thin_lens_would_blur_it() {
    let Some(mut renderer) = renderer() else { return };
    // The circle is 50² / (stop × 950) × 19/20 mm wide, and a millimetre is 400/24 pixels.
    for (stop, circle) in [(0.0, 0), (8.0, 5), (4.0, 10)] {
        let picture = portrait(&mut renderer, json!({ "lens": 50, "fStop": stop, "focus": 1 }));
        let width = blurred(&picture, 40, 1);
        assert!(width.abs_diff(circle) <= 2, "f/{stop}: {width}");
    }
}

#[test]
fn a_sharp_subject_has_no_halo_and_takes_nothing_from_behind() {
    let Some(mut renderer) = renderer() else { return };
    let sharp = portrait(&mut renderer, json!({ "lens": 50 }));
    let shallow = portrait(&mut renderer, json!({ "lens": 50, "fStop": 1.4, "focus": 1 }));
    for (sharp, shallow) in sharp.pixels().zip(shallow.pixels()) {
        assert!(sharp[0].abs_diff(shallow[0]) <= 4, "{sharp:?} became {shallow:?}");
        assert!(sharp[0] < 186 || shallow[1].max(shallow[2]) <= 4, "{shallow:?}");
    }
}

#[test]
fn a_blurred_foreground_spreads_over_what_is_sharp() {
    let Some(mut renderer) = renderer() else { return };
    let picture = portrait(&mut renderer, json!({ "lens": 50, "fStop": 2.8, "focus": 20 }));
    assert!(blurred(&picture, 40, 1) <= 1);
    assert!(blurred(&picture, 200, 0) >= 20);
    // The card ends at 242.
    assert!(picture[(245, 200)][0] > 40 && picture[(238, 200)][2] > 40);
}

#[test]
fn a_camera_takes_a_lens_or_a_fov_and_its_focus_can_be_pulled() {
    let pull = r#"{ "duration": 2, "tracks": [{ "type": "property", "property": "camera.focus",
        "keys": [{ "t": 0, "value": 1 }, { "t": 2, "value": 5 }] }] }"#;
    let camera = r#"[{ "name": "Camera", "camera": { "lens": 12, "fStop": 2 },
        "director": { "timeline": "pull.timeline.json" } }]"#;
    let view = scene(camera, &[("pull.timeline.json", pull)]).at(1.0).world().view().unwrap();
    assert_eq!((view.fov.round(), view.f_stop, view.focus), (90.0, Some(2.0), Some(3.0)));

    let both = r#"[{ "name": "Camera", "camera": { "lens": 12, "fov": 20 } }]"#;
    let said = try_scene(Headless::new(), both, &[])
        .map_or_else(|it| it.to_string(), |it| format!("{:?}", it.world().diagnostics()));
    assert!(said.contains("not both"), "{said}");
}

#[test]
fn subject_lights_keep_to_their_side_of_the_view_and_off_the_set() {
    let Some(mut renderer) = renderer() else { return };
    let ball = json!({ "name": "Head", "shape": { "type": "sphere", "size": 2 } });
    let room =
        json!({ "name": "Prop", "shape": "sphere", "transform": { "position": [0, -2.8, 0] } });
    let dark = json!({ "name": "Sun", "light": { "type": "sun", "intensity": 0 } });
    let mut game = studio(json!([ball, room, dark]), &[]);
    for (turn, side) in [(0.0, 1.0), (0.0, -1.0), (2.0, 1.0)] {
        let mut lit = |key, rim| {
            let rotation = Quat::from_rotation_y(turn);
            let mut view = View::new(rotation * Vec3::Z * 4.0, rotation, 53.13);
            view.lights = Some(SubjectLights { center: Vec3::ZERO, radius: 1.0, key, rim, side });
            game.world_mut().resource_or_default::<Screen>().shot = Some(view);
            let picture = shoot(&mut renderer, &game);
            let at = |x: f32| color_at(&picture, x * side, 0.0)[1];
            let lights = [at(-0.97), at(0.0), at(0.6)];
            game.world_mut().resource_or_default::<Screen>().shot.as_mut().unwrap().fov = 90.0;
            assert_near(color_at(&shoot(&mut renderer, &game), 0.0, -1.35), [0; 3]);
            lights
        };
        let (key, rim) = (lit(1.0, 0.0), lit(0.0, 1.0));
        assert!(key[0] < 10 && key[1] > 120 && key[2] > key[1], "{key:?}");
        assert!(rim[0] > 100 && rim[1] < 10 && rim[2] < 10, "{rim:?}");
    }
}

#[test]
fn a_brightly_lit_face_keeps_its_colour_and_flat_colours_stay() {
    let Some(mut renderer) = renderer() else { return };
    let mut shown = |intensity: f32, unlit: bool| {
        let things = json!([{ "name": "Sun", "light": { "type": "sun", "intensity": intensity } },
            { "name": "Face", "shape": "box",
                "material": { "color": "#f0c0a0", "roughness": 1, "unlit": unlit } }]);
        color_at(&shoot(&mut renderer, &studio(things, &[])), 0.0, 0.0)
    };
    let (bright, brighter) = (shown(2.0, false), shown(5.0, false));
    assert!(brighter[0] > bright[0] && brighter[0] < 250, "{bright:?} {brighter:?}");
    assert!(brighter[0] - brighter[2] > 30, "{brighter:?}");
    assert_near(shown(0.5, false), [177, 141, 118]);
    assert_near(shown(5.0, true), [226, 192, 160]);
}
