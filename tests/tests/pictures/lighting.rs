//! Lights, shadows, fog and bloom.

use cueline_engine::render::Renderer;
use cueline_engine::render::image::RgbaImage;
use cueline_tests::scene;
use serde_json::{Value, json};

use crate::support::{
    assert_matches, assert_near, color_at, renderer, share_that_differs, shoot, studio,
};

/// A matt `#bcbcbc` wall through the origin, with `others` before it.
fn wall_and(renderer: &mut Renderer, others: Value) -> RgbaImage {
    let wall = json!({ "name": "Wall", "shape": { "type": "plane", "size": 200 },
        "material": { "color": "#bcbcbc", "roughness": 1 }, "transform": { "rotation": [90, 0, 0] } });
    shoot(renderer, &studio(json!([wall, { "name": "Others", "children": others }]), &[]))
}

/// The wall under a slanting sun. A card `away` metres towards the sun shades its middle metre.
fn shaded(renderer: &mut Renderer, away: f32, material: Value) -> RgbaImage {
    let others = json!([{ "name": "Sun", "light": { "type": "sun", "direction": [-1, 0, -1] } },
        { "name": "Card", "shape": { "type": "box", "size": [1, 1, 0.01] }, "material": material,
            "transform": { "position": [away, 0, away] } }]);
    wall_and(renderer, others)
}

#[test]
fn a_shadow_falls_along_the_sun_even_from_a_caster_out_of_view() {
    let Some(mut renderer) = renderer() else { return };
    for away in [1.5, 60.0] {
        let picture = shaded(&mut renderer, away, json!({}));
        assert_near(color_at(&picture, 0.0, 0.0), [0; 3]);
        for step in 0..40 {
            assert_near(color_at(&picture, -0.6 - step as f32 / 30.0, 0.0), [162; 3]);
        }
    }
    assert_eq!(renderer.stats().culled, 1);
}

#[test]
fn glass_casts_a_pale_shadow_and_a_material_can_cast_none() {
    let Some(mut renderer) = renderer() else { return };
    let mut middle = |material| color_at(&shaded(&mut renderer, 2.0, material), 0.0, 0.0);
    assert_near(middle(json!({ "opacity": 0.5 })), [118; 3]);
    assert_near(middle(json!({ "shadows": false })), [162; 3]);
}

#[test]
fn a_point_light_ends_at_its_range_and_a_spot_light_at_its_cone() {
    let Some(mut renderer) = renderer() else { return };
    for light in [json!({ "range": 1.8 }), json!({ "type": "spot", "angle": 90 })] {
        let lamp =
            json!({ "name": "Lamp", "light": light, "transform": { "position": [0, 0, 1] } });
        let picture = wall_and(&mut renderer, json!([lamp]));
        let [middle, near, far] = [0.0, 0.7, 1.6].map(|x| color_at(&picture, x, 0.0)[0]);
        assert!(middle > 165 && (30..140).contains(&near) && far < 3, "{middle} {near} {far}");
    }
}

#[test]
fn the_default_sun_shines_only_where_there_is_no_light_at_all() {
    let Some(mut renderer) = renderer() else { return };
    assert!(color_at(&wall_and(&mut renderer, json!([])), 0.0, 0.0)[0] > 120);
    let off = json!([{ "name": "Sun", "active": false, "light": { "type": "sun" } }]);
    assert_near(color_at(&wall_and(&mut renderer, off), 0.0, 0.0), [0; 3]);
}

#[test]
fn fog_hides_by_distance_and_exposure_multiplies() {
    let Some(mut renderer) = renderer() else { return };
    let air = json!({ "sky": "#00f", "horizon": "#00f", "fog": 2f64.ln() / 4.0, "exposure": 0.5, "bloom": 0 });
    let others = json!([{ "name": "Air", "environment": air }, { "name": "Off", "light": { "intensity": 0 } },
        { "name": "Card", "shape": { "type": "box", "size": [1, 1, 0.01] },
            "material": { "color": "#f00", "unlit": true } }]);
    assert_near(color_at(&wall_and(&mut renderer, others), 0.0, 0.0), [137, 0, 137]);
}

#[test]
fn only_what_is_brighter_than_white_blooms() {
    let Some(mut renderer) = renderer() else { return };
    let mut beside = |strength: f32| {
        let air = json!({ "sky": "#000", "horizon": "#000", "ground": "#000" });
        let entities = json!([{ "name": "Air", "environment": air }, { "name": "Lamp", "shape": "sphere",
            "material": { "color": "#000", "emissive": "#f80", "emissiveStrength": strength } }]);
        color_at(&shoot(&mut renderer, &studio(entities, &[])), 0.65, 0.0)[0]
    };
    assert!(beside(0.7) < 3 && beside(10.0) > 60);
}

#[test]
fn shapes_at_dusk_look_as_they_did() {
    let Some(mut renderer) = renderer() else { return };
    let entities = r##"[
        { "name": "Camera", "camera": {}, "transform": { "position": [0, 2, 6], "rotation": [-8, 0, 0] } },
        { "name": "Air", "environment": { "sky": "#27305e", "horizon": "#e8906a", "clouds": 0.5, "fog": 0.02 },
          "light": { "type": "sun", "color": "#ffb070", "intensity": 2, "direction": [1, -0.4, 0.5] } },
        { "name": "Ground", "shape": { "type": "plane", "size": 900 }, "material": { "color": "#6d8a55" } },
        { "name": "Tower", "shape": { "type": "cylinder", "size": [1, 2, 1], "segments": 7, "flat": true },
          "transform": { "position": [-2, 1, 0] } },
        { "name": "Ball", "shape": "sphere", "transform": { "position": [-0.5, 0.5, 2] },
          "material": { "color": "#ffd070", "metallic": 1, "roughness": 0.3 } },
        { "name": "Cone", "shape": "cone", "material": { "color": "#b03030" }, "transform": { "position": [1, 0.5, -1] } },
        { "name": "Glass", "shape": "box", "material": { "color": "#70c0ff80" }, "transform": { "position": [1.4, 0.51, 1.5] } }
    ]"##;
    assert_matches(&shoot(&mut renderer, &scene(entities, &[])), "dusk");
}

#[test]
fn a_ball_has_no_seams_of_shadow_even_a_kilometre_from_the_origin() {
    let Some(mut renderer) = renderer() else { return };
    for size in [1.0, 0.125] {
        let mut ball = |place: [f64; 3], shadows: bool| {
            let entities = json!([{ "name": "Set", "transform": { "position": place, "scale": size }, "children": [
                { "name": "Sun", "light": { "type": "sun", "shadows": shadows } },
                { "name": "Lamp", "transform": { "position": [1, 1, 1] },
                    "light": { "color": "#f00", "intensity": size * size } },
                { "name": "Camera", "camera": { "fov": 16 }, "transform": { "position": [0, 0, 3] } },
                { "name": "Ball", "shape": { "type": "sphere", "size": 1.2, "segments": 16 } }] }]);
            shoot(&mut renderer, &scene(&entities.to_string(), &[]))
        };
        // A ball that is lit from the front shades nothing that is in view.
        let clean = ball([0.0; 3], false);
        for place in [[0.0; 3], [20.0, 0.0, 0.0], [1000.0, 0.0, 0.0], [-600.0, 500.0, 1000.0]] {
            let share = share_that_differs(&ball(place, true), &clean);
            assert!(share < 0.001, "{share} of a ball of {size} m differs at {place:?}");
        }
    }
}

#[test]
fn a_cast_shadow_is_the_same_a_kilometre_from_the_origin() {
    let Some(mut renderer) = renderer() else { return };
    let [near, far] = [[0, 0, 0], [1000, 200, -1000]].map(|place| {
        let entities = json!([{ "name": "Set", "transform": { "position": place }, "children": [
            { "name": "Camera", "camera": {}, "transform": { "position": [0, 2, 3], "rotation": [-30, 0, 0] } },
            { "name": "Ground", "shape": { "type": "plane", "size": 3 } },
            { "name": "Ball", "shape": "sphere", "transform": { "position": [0, 0.5, 0] } }] }]);
        shoot(&mut renderer, &scene(&entities.to_string(), &[]))
    });
    assert!(share_that_differs(&near, &far) < 0.002, "{}", share_that_differs(&near, &far));
}
