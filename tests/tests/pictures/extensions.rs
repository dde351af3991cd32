//! What glTF adds to a plain mesh: codecs, instances, lights, visibility, more joints and more maps.

use cueline_engine::render::Renderer;
use cueline_engine::render::image::RgbaImage;
use cueline_tests::{Probe, corpus, scene};
use serde_json::{Value, json};

use crate::ribbon::{self, add};
use crate::support::{assert_near, color_at, renderer, share_that_differs, shoot, studio};

const GREY: [u8; 3] = [188; 3];
const BLACK: [u8; 3] = [0; 3];

fn picture(renderer: &mut Renderer, file: &Value, sun: Option<[i32; 3]>) -> RgbaImage {
    let clip = file["animations"][0]["name"].as_str().filter(|&it| it == "play");
    let mut entities = vec![
        json!({ "name": "Ribbon", "model": "ribbon.gltf", "animator": { "play": clip.unwrap_or("") } }),
    ];
    entities.extend(sun.map(|it| json!({ "light": { "type": "sun", "direction": it } })));
    shoot(renderer, studio(entities.into(), &[("ribbon.gltf", &file.to_string())]).at(1.5))
}

fn lit() -> Value {
    let mut file = ribbon::plain();
    file["materials"][0]["extensions"] = json!({});
    file
}

fn set_attribute(file: &mut Value, name: &str, kind: &str, element: &[f32]) {
    let accessor = add(file, kind, &element.repeat(4));
    (0..2).for_each(|half| {
        file["meshes"][0]["primitives"][half]["attributes"][name] = accessor.clone()
    });
}

fn texture(file: &mut Value, upper: [u8; 4], lower: [u8; 4]) -> Value {
    ribbon::set_texture(file, &RgbaImage::from_vec(1, 2, [upper, lower].concat()).unwrap())
}

#[test]
fn each_encoding_of_a_model_gives_the_same_picture() {
    let (Some(mut renderer), Some(folder)) = (renderer(), corpus("gltf")) else { return };
    let mut draw = |name: &str| {
        shoot(&mut renderer, &scene(&json!([{ "model": folder.join(name) }]).to_string(), &[]))
    };
    let plain = draw("Fox.glb");
    for name in ["Draco", "Meshopt", "MeshoptKHR", "WebP", "Ktx2", "SpecGloss"] {
        assert!(share_that_differs(&draw(&format!("ext/Fox{name}.glb")), &plain) < 0.01, "{name}");
    }
}

#[test]
fn instances_stand_where_they_are_put_and_not_at_their_node() {
    let Some(mut renderer) = renderer() else { return };
    let mut file = ribbon::plain();
    let places = add(&mut file, "VEC3", &[-1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    file["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = places;
    let picture = picture(&mut renderer, &file, None);
    [(-1.0, GREY), (0.0, BLACK), (1.0, GREY)]
        .into_iter()
        .for_each(|(x, it)| assert_near(color_at(&picture, x, 0.5), it));
}

#[test]
fn a_hidden_node_leaves_the_mesh_that_it_was_welded_into() {
    let Some(mut renderer) = renderer() else { return };
    let mut file = ribbon::skinned();
    file["animations"] = json!([]);
    file["nodes"].as_array_mut().unwrap().push(json!({ "mesh": 0, "translation": [1, 0, 0] }));
    assert_near(color_at(&picture(&mut renderer, &file, None), 1.0, 0.5), GREY);
    ribbon::add_clip(
        &mut file,
        "play",
        "/nodes/3/extensions/KHR_node_visibility/visible",
        &[1.0, 0.0],
    );
    let picture = picture(&mut renderer, &file, None);
    assert_near(color_at(&picture, 1.0, 0.5), BLACK);
    assert_near(color_at(&picture, 0.0, 0.5), GREY);
}

#[test]
fn a_clip_animates_a_colour_and_a_light_in_either_measure() {
    let Some(mut renderer) = renderer() else { return };
    let mut file = ribbon::plain();
    ribbon::add_clip(
        &mut file,
        "play",
        "/materials/0/pbrMetallicRoughness/baseColorFactor",
        &[1., 1., 1., 1., 0., 0.5, 0., 1.],
    );
    assert_near(color_at(&picture(&mut renderer, &file, None), 0.0, 0.5), [0, 188, 0]);

    let white = color_at(&picture(&mut renderer, &lit(), Some([0, 0, -1])), 0.0, 0.5);
    for lux in [683.0 * std::f32::consts::PI, std::f32::consts::PI] {
        let mut file = lit();
        file["extensions"]["KHR_lights_punctual"]["lights"] =
            json!([{ "type": "directional", "intensity": 0 }]);
        file["nodes"][0]["extensions"]["KHR_lights_punctual"]["light"] = json!(0);
        assert_near(color_at(&picture(&mut renderer, &file, None), 0.0, 0.5), BLACK);
        ribbon::add_clip(
            &mut file,
            "play",
            "/extensions/KHR_lights_punctual/lights/0/intensity",
            &[0.0, lux],
        );
        assert_near(color_at(&picture(&mut renderer, &file, None), 0.0, 0.5), white);
    }
}

#[test]
fn a_second_set_of_weights_counts_and_a_mirrored_skin_shows_its_front() {
    let Some(mut renderer) = renderer() else { return };
    let mut file = ribbon::skinned();
    file["nodes"]
        .as_array_mut()
        .unwrap()
        .extend([json!({ "translation": [2, 0, 0] }), json!({ "children": [0, 1, 3] })]);
    file["skins"][0] = json!({ "joints": [2, 2, 3] });
    set_attribute(&mut file, "JOINTS_1", "VEC4", &[0.0, 0.0, 0.0, 2.0]);
    set_attribute(&mut file, "WEIGHTS_1", "VEC4", &[0.0, 0.0, 0.0, 2.0]);
    for side in [1.0, -1.0] {
        file["nodes"][4]["scale"] = json!([side, 1, 1]);
        let picture = picture(&mut renderer, &file, None);
        assert_near(color_at(&picture, side, 0.5), GREY);
        assert_near(color_at(&picture, 0.0, 0.5), BLACK);
    }
}

#[test]
fn a_normal_map_has_its_own_coordinates_and_transform_and_obeys_tangents() {
    let Some(mut renderer) = renderer() else { return };
    let mut file = lit();
    set_attribute(&mut file, "NORMAL", "VEC3", &[0.0, 0.0, 1.0]);
    file["materials"][0]["normalTexture"] =
        texture(&mut file, [255, 128, 160, 255], [0, 128, 160, 255]);
    let mut lit_halves = |file: &Value| {
        let picture = picture(&mut renderer, file, Some([-3, 0, -1]));
        [0.5, -0.5].map(|y| color_at(&picture, 0.0, y)[1] > 100)
    };
    assert_eq!(lit_halves(&file), [true, false]);
    file["materials"][0]["normalTexture"]["extensions"]["KHR_texture_transform"]["offset"] =
        json!([0, 0.5]);
    assert_eq!(lit_halves(&file), [false, true]);
    set_attribute(&mut file, "TANGENT", "VEC4", &[-1.0, 0.0, 0.0, 1.0]);
    assert_eq!(lit_halves(&file), [true, false]);
    set_attribute(&mut file, "TEXCOORD_3", "VEC2", &[0.5, 0.25]);
    file["materials"][0]["normalTexture"]["texCoord"] = json!(3);
    assert_eq!(lit_halves(&file), [true, true]);
}

#[test]
fn an_occlusion_map_shuts_out_the_sky_and_a_sampler_may_keep_small_texels_apart() {
    let Some(mut renderer) = renderer() else { return };
    let mut file = lit();
    file["materials"][0]["occlusionTexture"] = texture(&mut file, [255; 4], [0, 0, 0, 255]);
    let entities = json!([{ "model": "ribbon.gltf", "light": { "intensity": 0 } },
        { "environment": { "sky": "#fff", "horizon": "#fff", "ground": "#fff", "bloom": 0 } }]);
    let shaded = shoot(&mut renderer, &studio(entities, &[("ribbon.gltf", &file.to_string())]));
    assert!(color_at(&shaded, 0.0, 0.5)[1] > 120 && color_at(&shaded, 0.0, -0.5)[1] < 10);

    let mut file = ribbon::plain();
    let stripes = RgbaImage::from_fn(256, 256, |x, _| [if x % 2 == 0 { 255 } else { 0 }; 4].into());
    file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
        ribbon::set_texture(&mut file, &stripes);
    file["samplers"][0]["minFilter"] = json!(9728);
    let [_, green, _] = color_at(&picture(&mut renderer, &file, None), 0.1, 0.5);
    assert!(!(10..180).contains(&green), "{green}");
}
