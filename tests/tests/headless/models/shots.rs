//! Files as Blender exports them: a clip for each object, cameras, scaled armatures and late first keys.

use cueline_engine::animation::Model;
use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::{Diagnostic, Transform};
use cueline_tests::gltf::{add_clip, with_nodes};
use cueline_tests::{Probe, rounded, try_scene};
use cueline_timeline::testing::{Headless, Laws};
use serde_json::{Value, json};

use super::{faults, playing, skeleton};

fn try_shot(file: &Value, mut actor: Value, tracks: &[Value]) -> Result<Headless, Diagnostic> {
    (actor["name"], actor["model"]) = ("Actor".into(), "shot.gltf".into());
    let stage = json!([{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [actor] }]);
    let timeline = json!({ "duration": 3, "tracks": tracks }).to_string();
    let files = [
        ("main.timeline.json", &*timeline),
        ("shot.gltf", &file.to_string()),
        ("lender.gltf", &tail(1.0, 0.0).to_string()),
    ];
    try_scene(Headless::new(), &stage.to_string(), &files)
}

fn shot(file: &Value, tracks: &[Value]) -> Headless {
    let game = try_shot(file, json!({}), tracks).unwrap();
    assert_eq!(faults(&game), "");
    game
}

fn place(game: &Headless, node: usize) -> [f32; 3] {
    skeleton(game, |it| it.node_matrix(node).translation.to_array().map(rounded))
}

const ALONG_X: &[f32] = &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0];

#[test]
fn each_of_a_hundred_objects_and_two_armatures_plays_its_own_clip() {
    let mut file = with_nodes(vec![json!({}); 104].into());
    file["skins"] = json!([{ "joints": [100, 101] }, { "joints": [102, 103] }]);
    (0..104).for_each(|node| {
        add_clip(
            &mut file,
            &node.to_string(),
            &[0.0, 1.0],
            &[(&format!("/nodes/{node}/translation"), ALONG_X)],
        )
    });
    let mut game = shot(&file, &Vec::from_iter((0..103).map(|node| playing(&node.to_string()))));
    game.at(0.5);
    // Within one armature, the upper track puts at rest what it does not move.
    assert_eq!(Vec::from_iter((0..104).filter(|&node| place(&game, node)[0] != 0.5)), [100, 103]);
}

#[test]
fn a_camera_moves_by_one_clip_and_zooms_by_another() {
    let mut file = with_nodes(json!([{ "name": "Camera", "camera": 0 }]));
    file["cameras"] =
        json!([{ "type": "perspective", "perspective": { "yfov": 0.5, "znear": 0.1 } }]);
    add_clip(&mut file, "zoom", &[0.0, 1.0], &[("/cameras/0/perspective/yfov", &[0.4, 0.2])]);
    add_clip(&mut file, "move", &[0.0, 1.0], &[("/nodes/0/translation", ALONG_X)]);
    let camera =
        json!({ "type": "camera", "shots": [{ "start": 0, "end": 3, "camera": "Actor/Camera" }] });
    for (clips, x, radians) in
        [(&["zoom", "move"][..], 0.5, 0.3), (&["move", "zoom"], 0.5, 0.3), (&[], 0.0, 0.5)]
    {
        let tracks = Vec::from_iter(clips.iter().map(|it| playing(it)).chain([camera.clone()]));
        let view = shot(&file, &tracks).at(0.5).world().view().unwrap();
        assert_eq!((view.position.x, rounded(view.fov.to_radians())), (x, radians));
        Laws::of(|| try_shot(&file, json!({}), &tracks)).check().unwrap().assert_kept();
    }
}

#[test]
fn a_loop_wraps_to_its_earliest_key() {
    let mut file = with_nodes(json!([{}]));
    add_clip(&mut file, "walk", &[0.25, 1.25], &[("/nodes/0/translation", ALONG_X)]);
    let mut track = playing("walk");
    track["clips"][0]["loop"] = true.into();
    let mut own = try_shot(&file, json!({ "animator": { "play": "walk" } }), &[]).unwrap();
    let mut driven = shot(&file, &[track.clone()]);
    for (time, x) in [(0.1, 0.0), (1.0, 0.75), (1.35, 0.1), (2.35, 0.1)] {
        assert_eq!([place(own.at(time), 0)[0], place(driven.at(time), 0)[0]], [x; 2], "{time}");
    }
    track["clips"][0]["rootMotion"] = true.into();
    assert_eq!(shot(&file, &[track]).at(2.5).x("Stage/Actor"), 2.25);
}

#[test]
fn a_prop_keeps_its_size_on_any_armature_and_shrinks_with_its_joint() {
    for scale in [[0.01; 3], [100.0; 3], [-2.0, 2.0, 2.0]] {
        let mut file = with_nodes(json!([{ "scale": scale, "children": [1] }, { "name": "Hand" }]));
        add_clip(
            &mut file,
            "shrink",
            &[1.0, 2.0],
            &[("/nodes/1/scale", &[1.0, 1.0, 1.0, 0.5, 0.5, 0.5])],
        );
        let actor = json!({ "children": [{ "name": "Prop", "joint": "Hand" }] });
        let mut game = try_shot(&file, actor, &[playing("shrink")]).unwrap();
        for (time, size) in [(0.5, 1.0), (2.5, 0.5)] {
            let world = game.at(time).world();
            let prop = Transform::from_affine(
                world.world_transform(world.find("Stage/Actor/Hand/Prop").unwrap()),
            );
            assert_eq!(prop.scale.to_array().map(rounded), [size; 3]);
        }
    }
}

#[test]
fn an_activation_track_hides_a_node_and_a_prop_on_a_skinned_mesh_is_a_finding() {
    let mut file = with_nodes(
        json!([{ "name": "Hat", "mesh": 0, "skin": 0, "children": [1] }, {}, { "name": "Hat1" }]),
    );
    (file["meshes"], file["skins"]) = (json!([{ "primitives": [] }]), json!([{ "joints": [2] }]));
    let track =
        json!({ "type": "activation", "target": "Actor/Hat", "spans": [{ "start": 0, "end": 1 }] });
    let mut game = shot(&file, &[track]);
    let actor = game.world().find("Stage/Actor").unwrap();
    assert_eq!(
        [0.5, 1.5].map(|time| game.at(time).world().hidden_nodes(actor)),
        [vec![], vec![0, 1]]
    );
    let said = faults(&try_shot(&file, json!({ "children": [{ "joint": "Hat" }] }), &[]).unwrap());
    assert!(
        said.contains("`Hat` is a skinned mesh") && said.contains("name the joint `Hat1`"),
        "{said}"
    );
}

/// Three joints in a row along X, in an armature of this scale. Each has axes of its own.
fn tail(unit: f32, axes: f32) -> Value {
    let turn = |at: usize| Quat::from_scaled_axis(Vec3::new(1.0, 2.0, 3.0) * axes * at as f32);
    let joint = |at: usize| {
        json!({ "name": at.to_string(), "translation": turn(at - 1).inverse() * Vec3::X / unit,
        "rotation": turn(at - 1).inverse() * turn(at), "children": if at < 3 { vec![at + 1] } else { vec![] } })
    };
    let mut file = with_nodes(
        json!([{ "scale": Vec3::splat(unit), "children": [1] }, joint(1), joint(2), joint(3)]),
    );
    let bend = [Quat::IDENTITY, Quat::from_rotation_z(90f32.to_radians())].map(|it| it.to_array());
    if axes == 0.0 {
        let lift: &[f32] = &[1.0, 0.0, 0.0, 1.0, 0.0, 1.0];
        add_clip(
            &mut file,
            "wag",
            &[0.0, 1.0],
            &[("/nodes/2/rotation", bend.as_flattened()), ("/nodes/1/translation", lift)],
        );
    }
    file
}

#[test]
fn a_clip_passes_between_tails_whose_axes_differ() {
    let actor = json!({ "animator": { "clipsFrom": "lender.gltf" } });
    let mut game = try_shot(&tail(0.01, 0.7), actor, &[playing("wag")]).unwrap();
    assert_eq!(place(game.at(1.5), 3), [2.0, 1.0, 1.0]);
}

#[test]
fn a_file_that_cannot_be_used_names_the_cause_and_the_cure() {
    let mut needy = with_nodes(json!([]));
    needy["extensionsRequired"] = json!(["KHR_lights_punctual", "KHR_materials_sheen"]);
    for (name, content, wanted) in [
        ("a.gltf", needy.to_string(), "it needs `KHR_materials_sheen`"),
        ("a.FBX", "; FBX 7.4".to_owned(), "cueline import"),
        ("a.glb", "Kaydara FBX Binary  \0".to_owned(), "cueline import"),
        ("a.bvh", "HIERARCHY".to_owned(), "export it as glTF"),
    ] {
        let mut game = Headless::new();
        game.add_file(name, content);
        let said = game.world_mut().load::<Model>(name).unwrap_err().to_string();
        assert!(said.contains(wanted) && said.contains(name), "{said}");
    }
}
