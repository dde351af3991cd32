use serde_json::{Value, json};

use crate::Project;

/// A master that plays `Child` from 1 s on, which at twice the speed plays a grandchild.
fn project(master_clips: Value) -> Project {
    let signal = |prefix: &str, times: &[f64]| {
        let markers = Vec::from_iter(
            times.iter().map(|t| json!({ "t": t, "action": format!("{prefix}{t}") })),
        );
        json!({ "type": "signal", "markers": markers })
    };
    let inner = json!({ "type": "control", "clips": [{ "start": 1, "subdirector": true, "speed": 2, "timeline": "leaf.timeline.json" }] });
    let child =
        json!({ "name": "Child", "director": { "timeline": "../cuts/child.timeline.json" } });
    let scene = json!({ "entities": [{ "name": "Top", "director": { "timeline": "../cuts/master.timeline.json" }, "children": [child] }] });
    let master = json!({ "duration": 12, "tracks": [{ "type": "control", "target": "Child", "clips": master_clips }, signal("m", &[2.5, 9.0])] });
    Project::new()
        .with("scenes/a.scene.json", scene.to_string())
        .with("cuts/master.timeline.json", master.to_string())
        .with(
            "cuts/child.timeline.json",
            json!({ "duration": 5, "tracks": [inner, signal("c", &[0.5, 2.25, 4.5])] }).to_string(),
        )
        .with(
            "cuts/leaf.timeline.json",
            json!({ "duration": 6, "tracks": [signal("l", &[1.0, 2.5, 5.0])] }).to_string(),
        )
}

/// When each marker fires.
fn markers(project: &Project) -> Vec<(String, f64)> {
    let journal = project.run("trace scenes/a.scene.json --json").stdout;
    let entries = journal.lines().map(|it| it.parse::<Value>().unwrap());
    entries.filter_map(|it| Some((it["action"].as_str()?.to_owned(), it["at"].as_f64()?))).collect()
}

#[test]
fn all_that_is_later_moves_by_as_much_at_every_depth() {
    let clips = [
        json!({ "start": 1, "subdirector": true }),
        json!({ "start": 1, "subdirector": true, "duration": 5, "loop": true }),
        json!({ "start": 1, "subdirector": true, "duration": 8, "clipIn": 0.25, "speed": 0.5 }),
    ];
    let edits = [
        ("insert", 3.0, 2.0),
        ("insert", 1.0, 1.0),
        ("remove", 3.0, 0.5),
        ("remove", 0.5, 2.25),
        ("remove", 4.0, 4.0),
    ];
    for clip in clips {
        let before = markers(&project(json!([clip])));
        assert!(before.len() > 5);
        for (verb, at, length) in edits {
            let project = project(json!([clip]));
            let run = project
                .run(&format!("{verb} cuts/master.timeline.json --at {at} --length {length}"));
            assert_eq!(run.status, Some(0), "{}", run.stderr);
            let expected = before.iter().cloned().filter_map(|(name, time)| match verb {
                _ if time < at => Some((name, time)),
                "insert" => Some((name, time + length)),
                _ => (time >= at + length).then_some((name, time - length)),
            });
            assert_eq!(
                markers(&project),
                Vec::from_iter(expected),
                "{verb} {length} at {at}, with {clip}"
            );
        }
    }
}

#[test]
fn a_child_that_is_played_elsewhere_too_is_refused_and_nothing_changes() {
    let clip = |start: f64| json!({ "start": start, "subdirector": true });
    let other = json!({ "entities": [{ "name": "Other", "director": { "timeline": "../cuts/leaf.timeline.json" } }] });
    let twice = project(json!([clip(1.0), clip(6.5)]));
    let elsewhere = project(json!([clip(1.0)])).with("scenes/b.scene.json", other.to_string());
    for (project, cause) in [
        (twice, "child.timeline.json`, which the clip at"),
        (elsewhere, "leaf.timeline.json`, which the director `Other`"),
    ] {
        let before = markers(&project);
        let run = project.run("insert cuts/master.timeline.json --at 3 --length 1");
        assert!(run.status == Some(2) && run.stderr.contains(cause), "{}", run.stderr);
        assert_eq!(markers(&project), before);
        assert_eq!(
            project.run("insert cuts/master.timeline.json --at 0.5 --length 1").status,
            Some(0)
        );
    }
}

#[test]
fn a_clip_that_no_scene_explains_is_refused() {
    let project = project(json!([{ "start": 1, "subdirector": true }]));
    let run = project.run("insert cuts/master.timeline.json --at 3 --length 1 --assets cuts");
    assert!(run.status == Some(2) && run.stderr.contains("no scene tells"), "{}", run.stderr);
}

#[test]
fn a_clip_goes_with_its_time_unless_that_would_set_its_director_free() {
    let project = project(json!([{ "start": 1, "subdirector": true }]));
    let remove = "remove cuts/master.timeline.json --at 0.5 --length 8.25";
    assert!(project.run(remove).stderr.contains("`Top/Child` would then play by itself"));
    let scene = std::fs::read_to_string(project.path("scenes/a.scene.json")).unwrap();
    let scene = scene.replace(r#"child.timeline.json""#, r#"child.timeline.json","playing":false"#);
    let project = project.with("scenes/a.scene.json", scene);
    assert_eq!(project.run(remove).status, Some(0));
    assert_eq!(markers(&project), [("m9".to_owned(), 0.75)]);
}
