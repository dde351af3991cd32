//! Maps, vertex colours and transparency.

use cueline_engine::render::Renderer;
use cueline_engine::render::image::RgbaImage;
use serde_json::{Value, json};

use crate::ribbon;
use crate::support::{assert_near, color_at, renderer, shoot, studio};

/// The colours of the upper and the lower half of a ribbon, lit by a sun that shines `direction`.
fn halves(renderer: &mut Renderer, file: &Value, direction: [i32; 3]) -> [[u8; 3]; 2] {
    let entities = json!([{ "name": "Ribbon", "model": "ribbon.gltf" },
        { "name": "Sun", "light": { "type": "sun", "direction": direction } }]);
    let picture = shoot(renderer, &studio(entities, &[("ribbon.gltf", &file.to_string())]));
    [0.5, -0.5].map(|y| color_at(&picture, 0.0, y))
}

const HEAD_ON: [i32; 3] = [0, 0, -1];

fn upper_and_lower(upper: [u8; 4], lower: [u8; 4]) -> RgbaImage {
    RgbaImage::from_vec(1, 2, [upper, lower].concat()).unwrap()
}

fn card(name: &str, z: f32, material: Value) -> Value {
    json!({ "name": name, "shape": { "type": "box", "size": [1, 1, 0.01] }, "material": material,
        "transform": { "position": [0, 0, z] } })
}

#[test]
fn the_base_map_and_the_vertex_colours_multiply_the_colour() {
    let Some(mut renderer) = renderer() else { return };
    let mut file = ribbon::plain();
    let map = ribbon::set_texture(&mut file, &upper_and_lower([255, 188, 0, 255], [255; 4]));
    file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = map;
    let blue = ribbon::add(&mut file, "VEC3", &[0.0, 0.5, 1.0].repeat(4));
    file["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = blue;
    let [upper, lower] = halves(&mut renderer, &file, HEAD_ON);
    assert_near(upper, [188, 137, 0]);
    assert_near(lower, [0, 137, 188]);
}

#[test]
fn a_fine_pattern_is_averaged_as_light() {
    let Some(mut renderer) = renderer() else { return };
    let stripes = RgbaImage::from_fn(256, 256, |x, _| [if x % 4 == 0 { 255 } else { 0 }; 4].into());
    let mut file = ribbon::plain();
    let map = ribbon::set_texture(&mut file, &stripes);
    file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = map;
    assert_near(halves(&mut renderer, &file, HEAD_ON)[0], [99; 3]);
}

#[test]
fn each_alpha_mode_uses_the_alpha_of_the_map_in_its_own_way() {
    let Some(mut renderer) = renderer() else { return };
    let mut file = ribbon::plain();
    let map = upper_and_lower([255, 255, 255, 191], [255, 255, 255, 64]);
    let map = ribbon::set_texture(&mut file, &map);
    file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = map;
    for (mode, wanted) in [("OPAQUE", [188, 188]), ("MASK", [188, 0]), ("BLEND", [165, 99])] {
        file["materials"][0]["alphaMode"] = mode.into();
        let [upper, lower] = halves(&mut renderer, &file, HEAD_ON);
        assert_near(upper, [wanted[0]; 3]);
        assert_near(lower, [wanted[1]; 3]);
    }
}

#[test]
fn the_emissive_map_glows_in_the_dark() {
    let Some(mut renderer) = renderer() else { return };
    let mut file = ribbon::plain();
    let map = ribbon::set_texture(&mut file, &upper_and_lower([0, 255, 0, 255], [0; 4]));
    file["materials"][0] = json!({ "emissiveTexture": map, "emissiveFactor": [0.5, 0.5, 0.5] });
    let [upper, lower] = halves(&mut renderer, &file, [0, 0, 1]);
    assert_near(upper, [0, 188, 0]);
    assert_near(lower, [0; 3]);
}

#[test]
fn the_red_of_a_normal_map_faces_right_and_its_green_up() {
    let Some(mut renderer) = renderer() else { return };
    let mut file = ribbon::plain();
    let (right, up) = ([218, 128, 218, 255], [128, 218, 218, 255]);
    let map = ribbon::set_texture(&mut file, &upper_and_lower(right, up));
    file["materials"][0]["normalTexture"] = map;
    file["materials"][0]["extensions"] = json!({});
    for (direction, lit) in [([-9, 1, -1], 0), ([1, -9, -1], 1)] {
        let halves = halves(&mut renderer, &file, direction);
        assert!(halves[lit][0] > 150 && halves[1 - lit][0] < 30, "{direction:?}: {halves:?}");
    }
}

#[test]
fn glass_is_blended_from_far_to_near_in_any_order_of_spawning() {
    let Some(mut renderer) = renderer() else { return };
    let glass = |color| json!({ "color": color, "opacity": 0.5, "unlit": true });
    let (near, far) = (card("Near", 1.0, glass("#f00")), card("Far", 0.0, glass("#00f")));
    for entities in [json!([near, far]), json!([far, near])] {
        assert_near(
            color_at(&shoot(&mut renderer, &studio(entities, &[])), 0.0, 0.0),
            [188, 0, 137],
        );
    }
}

#[test]
fn an_additive_surface_only_brightens_and_is_hidden_by_what_is_nearer() {
    let Some(mut renderer) = renderer() else { return };
    let wall = card("Wall", 0.0, json!({ "color": "#0000bc", "unlit": true }));
    let beam = json!({ "color": "#f00", "opacity": 0.25, "unlit": true, "additive": true });
    for (z, wanted) in [(1.0, [188, 0, 188]), (-1.0, [0, 0, 188])] {
        let game = studio(json!([wall, card("Beam", z, beam.clone())]), &[]);
        assert_near(color_at(&shoot(&mut renderer, &game), 0.0, 0.0), wanted);
    }
}

#[test]
fn a_material_tints_a_model_and_a_mirrored_one_keeps_its_front() {
    let Some(mut renderer) = renderer() else { return };
    let actor = json!({ "name": "Ribbon", "model": "ribbon.gltf", "transform": { "scale": [-1, 1, 1] },
        "material": { "color": "#ff0000", "emissive": "#000080" } });
    let game = studio(json!([actor]), &[("ribbon.gltf", &ribbon::plain().to_string())]);
    assert_near(color_at(&shoot(&mut renderer, &game), 0.0, 0.5), [188, 0, 128]);
}
