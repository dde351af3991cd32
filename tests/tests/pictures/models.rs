//! Skins, morph targets, crowds, and models with faults.

use cueline_engine::World;
use cueline_engine::animation::Animator;
use cueline_tests::{Probe, corpus, scene, try_scene};
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

use crate::ribbon;
use crate::support::{assert_near, color_at, renderer, share_that_differs, shoot, studio};

const GREY: [u8; 3] = [188; 3];
const BLACK: [u8; 3] = [0; 3];

fn playing(file: &Value, clip: &str, x: f32) -> Headless {
    let actor = json!({ "name": "Actor", "model": "ribbon.gltf", "animator": { "play": clip },
        "transform": { "position": [x, 0, 0] } });
    studio(json!([actor]), &[("ribbon.gltf", &file.to_string())])
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_own_node() {
    let Some(mut renderer) = renderer() else { return };
    let mut game = playing(&ribbon::skinned(), "bend", 0.0);
    let places = [(0.0, -0.8), (0.0, 0.8), (-0.55, 0.55), (-0.8, 0.0), (-1.2, 0.0)];
    for (time, covered) in [(0.0, 1), (0.5, 2), (1.0, 3)] {
        let picture = shoot(&mut renderer, game.at(time));
        for (index, (x, y)) in places.into_iter().enumerate() {
            let wanted = if index == 0 || index == covered { GREY } else { BLACK };
            assert_near(color_at(&picture, x, y), wanted);
        }
    }
}

#[test]
fn a_morph_target_moves_vertices_by_its_weight() {
    let Some(mut renderer) = renderer() else { return };
    let mut game = playing(&ribbon::morphing(), "shift", 0.0);
    for time in [0.0, 0.5, 1.0] {
        let picture = shoot(&mut renderer, game.at(time.into()));
        for x in [0.0, 0.75, 1.5] {
            assert_near(color_at(&picture, x, -0.8), if x == 1.5 * time { GREY } else { BLACK });
        }
    }
}

#[test]
fn culling_goes_by_the_pose_and_not_by_the_rest_shape() {
    let Some(mut renderer) = renderer() else { return };
    for (file, clip, start, end) in
        [(ribbon::skinned(), "leave", 20.0, 0.0), (ribbon::morphing(), "shift", -3.5, -2.0)]
    {
        let mut game = playing(&file, clip, start);
        shoot(&mut renderer, &game);
        assert_eq!(renderer.stats().instances, 0, "{clip}");
        assert_near(color_at(&shoot(&mut renderer, game.at(1.0)), end, 0.5), GREY);
    }
}

#[test]
fn a_thousand_skinned_characters_in_their_own_poses_take_one_draw_call_a_pass() {
    let Some(mut renderer) = renderer() else { return };
    let crowd = (0..1000).map(|n| {
        json!({ "name": format!("Extra{n}"), "model": "ribbon.gltf",
            "animator": if n % 2 == 0 { json!({ "play": "bend" }) } else { json!({}) },
            "transform": { "position": [2 * (n % 2) - 1, 0, -(n / 2)] } })
    });
    let mut game = studio(crowd.collect(), &[("ribbon.gltf", &ribbon::skinned().to_string())]);
    let picture = shoot(&mut renderer, game.at(1.0));
    let stats = renderer.stats();
    assert_eq!((stats.instances, stats.culled), (1000, 0));
    assert!(stats.draw_calls <= 4, "one for the view, and one for each shadow map: {stats:?}");
    assert_near(color_at(&picture, -1.8, 0.0), GREY);
    assert_near(color_at(&picture, -1.0, 0.8), BLACK);
    assert_near(color_at(&picture, 1.0, 0.8), GREY);
}

#[test]
fn a_rigid_piece_of_a_character_joins_its_draw_call_even_when_mirrored() {
    let Some(mut renderer) = renderer() else { return };
    let mut file = ribbon::skinned();
    file["nodes"][2]["children"] = json!([3]);
    let prop = json!({ "mesh": 0, "translation": [0, 2, 0], "scale": [-1, 0.3, 1] });
    file["nodes"].as_array_mut().unwrap().push(prop);
    let picture = shoot(&mut renderer, playing(&file, "bend", 0.0).at(1.0));
    assert_near(color_at(&picture, -2.0, 0.0), GREY);
    assert_eq!(renderer.stats().instances, 1);
}

#[test]
fn a_fading_character_shows_only_its_nearest_surface() {
    let Some(mut renderer) = renderer() else { return };
    let actor = json!({ "name": "Ghost", "model": "ribbon.gltf", "material": { "opacity": 0.5 } });
    let mut file = ribbon::skinned();
    let behind = json!({ "mesh": 0, "translation": [0, 1, -0.5] });
    file["nodes"].as_array_mut().unwrap().push(behind);
    let picture =
        shoot(&mut renderer, &studio(json!([actor]), &[("ribbon.gltf", &file.to_string())]));
    assert_near(color_at(&picture, 0.0, 0.5), [137; 3]);
}

#[test]
fn a_broken_texture_or_primitive_is_one_warning_and_the_rest_shows() {
    let Some(mut renderer) = renderer() else { return };
    let mut textured = ribbon::skinned();
    textured["textures"] = json!([{ "source": 0 }]);
    textured["images"] = json!([{ "uri": "text.png" }]);
    textured["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    let mut sound = ribbon::skinned();
    let far_index = ribbon::add(&mut sound, "SCALAR", &[0.0, 1.0, 9.0]);
    let too_few = ribbon::add(&mut sound, "VEC2", &[0.0, 0.0]);
    sound["meshes"][0]["primitives"][1]["indices"] = Value::Null;
    for (file, place, value, cause) in [
        (&textured, "/images/0/uri", json!("gone.png"), "gone.png"),
        (&textured, "/images/0/uri", json!("text.png"), "not a whole PNG"),
        (&textured, "/textures/0/source", json!(4), "has no image"),
        (&sound, "/meshes/0/primitives/1/indices", far_index, "index 9 is past"),
        (&sound, "/meshes/0/primitives/1/attributes/WEIGHTS_0", too_few, "does not fit"),
        (&sound, "/meshes/0/primitives/1/material", json!(7), "no material 7"),
        (&sound, "/meshes/0/primitives/1/mode", json!(1), "only triangles"),
        (&sound, "/skins/0/joints", json!([1]), "no joint 1"),
    ] {
        let mut file = file.clone();
        *file.pointer_mut(place).unwrap() = value;
        let files = [("ribbon.gltf", &*file.to_string()), ("text.png", "no picture")];
        let entities = r#"[{ "name": "Actor", "model": "ribbon.gltf" }]"#;
        let game = try_scene(Headless::new(), entities, &files).unwrap();
        let [warning] = game.world().diagnostics() else {
            panic!("{:?}", game.world().diagnostics())
        };
        assert!(warning.message().contains(cause), "{warning}");
        assert!(warning.to_string().contains("ribbon.gltf"), "{warning}");
        assert_near(color_at(&shoot(&mut renderer, &game), 0.0, -0.3), GREY);
    }
}

#[test]
fn every_real_model_shows_in_the_middle_of_its_longest_clip() {
    let (Some(folder), Some(mut renderer)) = (corpus("gltf"), renderer()) else { return };
    let empty = shoot(&mut renderer, &Headless::new());
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_model =
        |path: &std::path::PathBuf| path.extension().is_some_and(|it| it == "gltf" || it == "glb");
    let models: Vec<_> = paths.filter(is_model).collect();
    assert!(!models.is_empty());
    for path in models {
        let mut game = scene(&json!([{ "name": "Actor", "model": path }]).to_string(), &[]);
        let length = play_longest_clip(game.world_mut());
        let picture = shoot(&mut renderer, game.at(length / 2.0));
        assert!(share_that_differs(&picture, &empty) > 0.01, "{path:?}");
        assert_eq!(renderer.stats().culled, 0, "{path:?}");
    }
}

fn play_longest_clip(world: &mut World) -> f64 {
    let actor = world.find("Actor").unwrap();
    let clips = world.get::<Animator>(actor).unwrap().clips().clone();
    let Some(clip) = clips.clips().iter().max_by_key(|clip| clip.duration()) else { return 0.0 };
    world.play_clip(actor, clip.name()).unwrap();
    clip.duration().as_seconds()
}
