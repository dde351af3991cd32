//! A small glTF model, made here so that the tests need no files.

use std::io::Cursor;

use cueline_engine::render::image::{ImageFormat, RgbaImage};
pub use cueline_tests::gltf::add;
use cueline_tests::gltf::{self, data_uri};
use serde_json::{Value, json};

/// An upright ribbon from (−0.25, −1) to (0.25, 1) that faces +Z, in two primitives.
///
/// In one second, clip `bend` turns its upper half about the origin to point along −X, and clip
/// `leave` carries that half 20 m along −X.
pub fn skinned() -> Value {
    let mut file = plain();
    let weights = add(&mut file, "VEC4", &[2.0, 0.0, 0.0, 0.0].repeat(4));
    for half in 0..2 {
        let joints = add(&mut file, "VEC4", &[half as f32, 0.0, 0.0, 0.0].repeat(4));
        let attributes = &mut file["meshes"][0]["primitives"][half]["attributes"];
        attributes["JOINTS_0"] = joints;
        attributes["WEIGHTS_0"] = weights.clone();
    }
    let lowered = |y: f32| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., y, 0., 1.];
    let binds = add(&mut file, "MAT4", [lowered(1.0), lowered(0.0)].as_flattened());
    file["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": binds }]);
    file["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [9, 9, 9] },
        { "translation": [0, -1, 0], "children": [2] },
        { "translation": [0, 1, 0] },
    ]);
    let half = std::f32::consts::FRAC_1_SQRT_2;
    add_clip(&mut file, "bend", "/nodes/2/rotation", &[0., 0., 0., 1., 0., 0., half, half]);
    add_clip(&mut file, "leave", "/nodes/2/translation", &[0., 1., 0., -20., 1., 0.]);
    file
}

/// The ribbon with no skin. In one second, clip `shift` moves it 1.5 m along +X by its second morph
/// target; the first, which stays at 0, would move it up.
pub fn morphing() -> Value {
    let mut file = plain();
    let [up, right] =
        [[0.0, 1.0, 0.0], [1.5, 0.0, 0.0]].map(|by| add(&mut file, "VEC3", &by.repeat(4)));
    for half in 0..2 {
        file["meshes"][0]["primitives"][half]["targets"] =
            json!([{ "POSITION": up }, { "POSITION": right }]);
    }
    add_clip(&mut file, "shift", "/nodes/0/weights", &[0.0, 0.0, 0.0, 1.0]);
    file
}

/// The ribbon with nothing to move it, unlit and `#bcbcbc`. Its texture lies upright over it.
pub fn plain() -> Value {
    let mut file = json!({
        "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }],
        "materials": [{ "extensions": { "KHR_materials_unlit": {} },
            "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0 } }],
        "buffers": [], "bufferViews": [], "accessors": [], "animations": [],
    });
    let halves = [-1.0, 0.0].map(|low: f32| {
        let corners = [[-0.25, low], [0.25, low], [-0.25, low + 1.0], [0.25, low + 1.0]];
        let positions = add(&mut file, "VEC3", corners.map(|[x, y]| [x, y, 0.0]).as_flattened());
        let uvs = corners.map(|[x, y]| [0.5 + 2.0 * x, 0.5 - y / 2.0]);
        let uvs = add(&mut file, "VEC2", uvs.as_flattened());
        json!({ "mode": 5, "material": 0, "attributes": { "POSITION": positions, "TEXCOORD_0": uvs } })
    });
    file["meshes"] = json!([{ "primitives": halves }]);
    file
}

/// Makes `image` the file's one texture, with square texels, and gives the reference to it.
pub fn set_texture(file: &mut Value, image: &RgbaImage) -> Value {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).unwrap();
    file["images"] = json!([{ "uri": data_uri(png.get_ref()) }]);
    file["samplers"] = json!([{ "magFilter": 9728 }]);
    file["textures"] = json!([{ "source": 0, "sampler": 0 }]);
    json!({ "index": 0 })
}

/// A clip that reaches its second key after a second, and holds it for another.
pub fn add_clip(file: &mut Value, name: &str, pointer: &str, keys: &[f32]) {
    gltf::add_clip(
        file,
        name,
        &[0.0, 1.0, 2.0],
        &[(pointer, &[keys, &keys[keys.len() / 2..]].concat())],
    );
}
