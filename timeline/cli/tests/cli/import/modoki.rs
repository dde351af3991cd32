use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::seconds;
use serde_json::{Value, json};

use crate::Project;

fn entity(name: &str, parent: &str, mut traits: Value) -> Value {
    traits["EntityAttributes"] =
        json!({ "name": name, "guid": format!("guid-{name}"), "parentId": parent });
    json!({ "name": name, "traits": traits })
}

fn rise() -> String {
    let keys = json!([{ "t": 0, "v": 0 }, { "t": 2, "v": 4 }]);
    let track = json!({ "path": "Hand", "trait": "Transform", "field": "y", "keys": keys });
    json!({ "id": "clip-1", "duration": 2, "tracks": [track] }).to_string()
}

fn prefab() -> String {
    let part = |id: u32, name: &str, parent: u32| {
        json!({ "localId": id, "name": name, "traits": {
            "Transform": { "z": id }, "EntityAttributes": { "parentId": parent } } })
    };
    json!({ "id": "prefab-1", "rootLocalId": 1, "entities": [part(2, "Flame", 1), part(1, "Torch", 0)] }).to_string()
}

fn timeline() -> String {
    json!({ "id": "timeline-1", "duration": 3, "tracks": [
        { "type": "animation", "target": "Hero", "clips": [{ "start": 0, "clip": "rise" }] },
        { "type": "control", "target": "Hero/Hand", "clips": [{ "start": 0.5, "prefab": "prefab-1" }] },
        { "type": "video", "clips": [] },
    ] })
    .to_string()
}

#[test]
fn a_scene_brings_its_tree_and_what_it_reaches_from_the_folders_beside_its_own() {
    let bank = json!([{ "name": "rise", "clip": "clip-1" }]).to_string();
    let scene = json!({ "version": 12, "entities": [
        entity("Hand", "guid-Hero", json!({ "Transform": { "ry": std::f64::consts::FRAC_PI_2 } })),
        entity("Hero", "guid-Director", json!({ "Animator": { "clips": bank }, "Rotate3D": {} })),
        entity("Director", "", json!({ "Director": { "timeline": "timeline-1", "speed": 2 } })),
    ] });
    let project = Project::new();
    std::fs::create_dir(project.path("scenes")).unwrap();
    let project = project
        .with("scenes/a.json", scene.to_string())
        .with("a.timeline.json", timeline())
        .with("a.anim.json", rise())
        .with("a.prefab.json", prefab());
    let (mut game, losses) = project.imported("scenes/a.json");
    assert!(losses.contains("`Rotate3D`") && losses.contains("video"), "{losses}");

    game.run_for(seconds(0.5));
    let hand = game.transform("Director/Hero/Hand").unwrap();
    assert!(hand.position.abs_diff_eq(Vec3::Y * 2.0, 1e-4), "{hand:?}");
    assert!(hand.rotation.abs_diff_eq(Quat::from_rotation_y(90_f32.to_radians()), 1e-4));
    assert_eq!(game.transform("Director/Hero/Hand/Torch/Flame").unwrap().position.z, 2.0);
}

#[test]
fn lost_parents_circles_and_missing_timelines_are_listed_and_the_entities_kept() {
    let scene = json!({ "entities": [
        entity("A", "guid-B", json!({})),
        entity("B", "guid-A", json!({})),
        entity("C", "gone", json!({ "Director": { "timeline": "gone-too" } })),
    ] });
    let (game, losses) = Project::new().with("a.json", scene.to_string()).imported("a.json");
    for cause in ["circle", "no such parent", "`gone-too`"] {
        assert!(losses.contains(cause), "{losses}");
    }
    assert!(game.transform("A/B").is_ok() && game.transform("C").is_ok());
}

#[test]
fn a_lone_timeline_is_copied_as_it_is_and_gets_a_stand_in_for_each_target() {
    let project = Project::new().with("a.timeline.json", timeline()).with("p.json", prefab());
    let (mut game, _) = project.imported("a.timeline.json");
    assert_eq!(std::fs::read_to_string(project.path("out/a.timeline.json")).unwrap(), timeline());
    game.run_for(seconds(1.0));
    assert!(game.transform("Stage/Hero/Hand/Torch").is_ok());
    assert!(!project.run("trace out/main.scene.json").stdout.contains("warning"));
}

#[test]
fn a_reference_that_climbs_out_of_the_folder_still_leads_to_a_file_inside_it() {
    let project = Project::new().with("torch.json", prefab());
    std::fs::create_dir(project.path("in")).unwrap();
    let project = project.with("in/a.json", timeline().replace("prefab-1", "../torch.json"));
    let (mut game, _) = project.imported("in/a.json");
    game.run_for(seconds(1.0));
    assert!(game.transform("Stage/Hero/Hand/Torch/Flame").is_ok());
}

#[test]
fn a_lone_clip_and_a_lone_prefab_play_on_a_stage() {
    let (mut game, _) = Project::new().with("a.json", rise()).imported("a.json");
    game.run_for(seconds(1.0));
    assert!((game.transform("Stage/Hand").unwrap().position.y - 2.0).abs() < 1e-4);

    let (mut game, _) = Project::new().with("a.json", prefab()).imported("a.json");
    game.run_for(seconds(1.0));
    assert!(game.transform("Stage/Torch/Flame").is_ok());
}
