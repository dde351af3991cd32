//! Cameras, lights, shapes, materials and environments as data.

use cueline_engine::visual::{Light, Material};
use cueline_tests::{Probe, scene, try_scene};
use cueline_timeline::testing::Headless;

#[test]
fn the_view_is_the_first_enabled_main_camera_or_else_any() {
    let mut game = scene(
        r#"[{ "name": "Spare", "camera": { "fov": 10 } },
            { "name": "Off", "active": false, "camera": { "fov": 20, "main": true } },
            { "name": "Rig", "transform": { "position": [1, 2, 3], "scale": 4 },
              "children": [{ "name": "Eye", "camera": { "fov": 30, "main": true } }] }]"#,
        &[],
    );
    let view = game.world().view().unwrap();
    assert_eq!((view.fov, view.position.to_array()), (30.0, [1.0, 2.0, 3.0]));
    for (path, fov) in [("Rig", Some(10.0)), ("Spare", None)] {
        let entity = game.world().find(path).unwrap();
        game.world_mut().set_active(entity, false);
        assert_eq!(game.world().view().map(|view| view.fov), fov);
    }
}

#[test]
fn a_track_fades_a_shape_that_has_no_material() {
    let timeline = r#"{ "tracks": [{ "type": "property", "property": "material.opacity",
        "keys": [{ "t": 0, "value": 1 }, { "t": 4, "value": 0 }] }] }"#;
    let entities =
        r#"[{ "name": "Box", "shape": "box", "director": { "timeline": "fade.timeline.json" } }]"#;
    let mut game = scene(entities, &[("fade.timeline.json", timeline)]);
    let world = game.at(1.0).world();
    assert_eq!(world.get::<Material>(world.find("Box").unwrap()).unwrap().opacity, 0.75);
}

#[test]
fn a_bad_field_is_reported_and_the_others_count() {
    let entities = r#"[{ "name": "Lamp", "light": { "intensity": -1, "range": 3 }, "shape": "sphre",
        "material": { "opacity": 2 }, "environment": { "fgo": 0.1, "exposure": 2 } }]"#;
    let game = try_scene(Headless::new(), entities, &[]).unwrap();
    let world = game.world();
    let said = format!("{:?}", world.diagnostics());
    for part in ["`intensity` is ignored", "`sphere`", "from 0 to 1", "did you mean `fog`"] {
        assert!(said.contains(part), "{part}: {said}");
    }
    let light = *world.get::<Light>(world.find("Lamp").unwrap()).unwrap();
    assert_eq!((light.intensity, light.range, world.environment().exposure), (1.0, 3.0, 2.0));
}
