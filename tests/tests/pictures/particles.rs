//! Particles: their blending, order, textures and stretch.

use std::io::Cursor;

use cueline_engine::render::image::{ImageFormat, Rgba, RgbaImage};
use cueline_tests::{Probe, scene_in};
use cueline_timeline::testing::Headless;

use crate::support::{SIZE, assert_matches, renderer};

/// A black world seen from five metres along Z, with `entities` in it.
fn in_the_dark(entities: &str, texture: Vec<u8>) -> Headless {
    let mut game = Headless::new();
    game.add_file("sheet.png", texture);
    let entities = format!(
        r##"[{{ "camera": {{ "main": true }}, "transform": {{ "position": [0, 0, 5] }} }},
        {{ "environment": {{ "sky": "#000", "horizon": "#000", "ground": "#000", "bloom": 0 }} }},
        {entities}]"##
    );
    scene_in(game, &entities, &[])
}

/// One particle at `z`, two metres wide, which lives for four seconds.
fn dot(z: f32, fields: &str) -> String {
    format!(
        r##"{{ "transform": {{ "position": [0, 0, {z}] }}, "emitter": {{ {fields}, "rate": 0,
        "bursts": [{{ "count": 1 }}], "lifetime": 4, "spread": 0, "size": 2,
        "vary": {{ "lifetime": 0, "size": 0, "speed": 0 }}, "colorOverLife": ["#fff"] }} }}"##
    )
}

/// Whether each of red, green and blue is bright, so many pixels right of and above the middle.
fn lit(picture: &RgbaImage, right: u32, up: u32) -> [bool; 3] {
    let pixel = picture.get_pixel(SIZE[0] / 2 + right, SIZE[1] / 2 - up);
    [0, 1, 2].map(|channel| pixel[channel] > 140)
}

/// Four frames: red, green, blue and clear.
pub fn sheet() -> Vec<u8> {
    let frames = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    let picture = RgbaImage::from_fn(16, 16, |x, y| Rgba(frames[(y / 8 * 2 + x / 8) as usize]));
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

#[test]
fn fire_smoke_and_sparks_look_as_they_did() {
    let Some(mut renderer) = renderer() else { return };
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pictures/fire_smoke_sparks.scene.json");
    let mut game = Headless::load(path).unwrap();
    assert_matches(&renderer.capture(game.at(4.0).world(), SIZE).unwrap(), "particles");
}

#[test]
fn each_glowing_preset_lights_the_dark_in_its_own_colour() {
    let Some(mut renderer) = renderer() else { return };
    let hues =
        [("fire", 0), ("sparks", 0), ("impact", 0), ("aura", 1), ("projectile", 2), ("rune", 2)];
    for (name, strongest) in hues {
        let effect =
            format!(r#"{{ "effect": "{name}", "transform": {{ "position": [0, -1, 0] }} }}"#);
        let picture =
            renderer.capture(in_the_dark(&effect, sheet()).at(0.3).world(), SIZE).unwrap();
        let sum = |channel: &usize| picture.pixels().map(|it| u32::from(it[*channel])).sum::<u32>();
        assert_eq!([0, 1, 2].into_iter().max_by_key(sum), Some(strongest), "{name}");
        assert!(sum(&strongest) > 1000, "{name}");
    }
}

#[test]
fn a_nearer_particle_adds_to_or_covers_a_further_one() {
    let Some(mut renderer) = renderer() else { return };
    for (blend, wanted) in [("additive", [true, false, true]), ("alpha", [true, false, false])] {
        let near = dot(1.0, &format!(r##""color": "#f00", "blend": "{blend}""##));
        let game = in_the_dark(&format!("{near}, {}", dot(0.0, r##""color": "#00f""##)), sheet());
        assert_eq!(lit(&renderer.capture(game.world(), SIZE).unwrap(), 0, 0), wanted, "{blend}");
    }
}

#[test]
fn a_flipbook_plays_row_by_row_over_the_life() {
    let Some(mut renderer) = renderer() else { return };
    let fields =
        r#""velocity": [0, 0, 0], "texture": "sheet.png", "flipbook": { "columns": 2, "rows": 2 }"#;
    let mut game = in_the_dark(&dot(0.0, fields), sheet());
    for frame in 0..4 {
        let picture = renderer.capture(game.at(f64::from(frame) + 0.5).world(), SIZE).unwrap();
        assert_eq!(lit(&picture, 0, 0), [0, 1, 2].map(|channel| channel == frame));
    }
}

#[test]
fn stretch_lengthens_a_particle_along_its_path() {
    let Some(mut renderer) = renderer() else { return };
    let game = in_the_dark(&dot(0.0, r#""velocity": [8, 0, 0], "stretch": 1"#), sheet());
    let picture = renderer.capture(game.world(), SIZE).unwrap();
    assert_eq!([lit(&picture, 25, 0), lit(&picture, 0, 25)], [[true; 3], [false; 3]]);
}

#[test]
fn a_broken_texture_is_reported_once_and_its_particles_are_drawn_plain() {
    let Some(mut renderer) = renderer() else { return };
    let game = in_the_dark(&dot(0.0, r#""texture": "sheet.png""#), sheet()[..40].to_vec());
    renderer.take_warnings();
    for _ in 0..2 {
        assert_eq!(lit(&renderer.capture(game.world(), SIZE).unwrap(), 0, 0), [true; 3]);
    }
    let [fault] = &renderer.take_warnings()[..] else { panic!("not one warning") };
    assert!(fault.to_string().contains("sheet.png"), "{fault}");
}
