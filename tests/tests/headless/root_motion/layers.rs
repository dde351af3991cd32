//! Layers blend their travel as they blend their poses.

use super::*;

fn layer(clip: &str, settings: Value, track_settings: Value) -> Value {
    with(track(&[block(clip, settings)]), track_settings)
}

fn walk() -> Value {
    layer("walk", json!({}), json!({}))
}

/// A timeline of 6 s with `tracks`, and a clip with these settings for each of `children`.
fn nesting(tracks: &[Value], children: &[(Value, Value)]) -> Headless {
    let file = |index: usize| format!("{index}.timeline.json");
    let clip = |(index, (settings, _)): (usize, &(Value, Value))| {
        with(json!({ "subdirector": true, "timeline": file(index) }), settings.clone())
    };
    let clips: Vec<_> = children.iter().enumerate().map(clip).collect();
    let tracks = [tracks, &[json!({ "type": "control", "clips": clips })]].concat();
    let files: Vec<_> =
        children.iter().enumerate().map(|(at, (_, it))| (file(at), it.to_string())).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    let timeline = json!({ "duration": 6, "tracks": tracks });
    staged_with(&walker(Quat::IDENTITY, 1.0), json!({}), timeline, &files)
}

fn child(start: f64, duration: f64, track: Value) -> (Value, Value) {
    (json!({ "start": start }), json!({ "duration": duration, "tracks": [track] }))
}

#[test]
fn an_upper_layer_takes_its_share_of_the_travel() {
    let rests = || json!({ "gap": "rest" });
    for (upper, z) in [
        (walk(), 8.0),
        (layer("run", json!({}), json!({})), 16.0),
        (layer("run", json!({}), json!({ "weight": 0.25 })), 10.0),
        (layer("run", json!({}), json!({ "mask": ["hips"] })), 16.0),
        (layer("run", json!({ "start": 1, "duration": 1 }), rests()), 10.0),
        (layer("run", json!({ "start": 1, "duration": 1 }), json!({})), 6.0),
        (
            layer("run", json!({ "start": 1, "duration": 2, "easeIn": 1, "easeOut": 1 }), rests()),
            10.0,
        ),
        (layer("wave", json!({ "start": 1, "rootMotion": false }), json!({})), 2.0),
        (layer("wave", json!({ "rootMotion": false }), json!({ "weight": 0.5 })), 4.0),
        (layer("wave", json!({ "rootMotion": false }), json!({ "mask": ["hand"] })), 8.0),
        (layer("wave", json!({ "rootMotion": false }), json!({ "blend": "additive" })), 8.0),
        (layer("run", json!({}), json!({ "muted": true })), 8.0),
    ] {
        assert_stands(playing(json!({}), &[walk(), upper]).at(4.0), [0.0, z], 0.0);
    }
    let added = layer("run", json!({}), json!({ "blend": "additive" }));
    let halving = layer("wave", json!({ "rootMotion": false }), json!({ "weight": 0.5 }));
    assert_stands(playing(json!({}), &[walk(), added, halving]).at(4.0), [0.0, 12.0], 0.0);
}

#[test]
fn a_lower_layer_goes_on_the_way_that_an_upper_one_turned() {
    let corner = layer("corner", json!({ "start": 1, "duration": 1 }), json!({ "gap": "rest" }));
    let nested = child(1.0, 1.0, layer("corner", json!({}), json!({})));
    for mut game in [playing(json!({}), &[walk(), corner]), nesting(&[walk()], &[nested])] {
        assert_stands(game.at(1.5), [0.0, 2.5], 45.0);
        assert_stands(game.at(3.0), [2.0, 3.0], 90.0);
        assert_stands(game.at(7.0), [8.0, 3.0], 90.0);
    }
}

#[test]
fn half_a_walk_and_half_a_spin_go_round_a_circle() {
    let spin = layer("spin", json!({}), json!({ "weight": 0.5 }));
    let mut game = playing(json!({}), &[walk(), spin]);
    // 1 a second while turning 135° a second is a circle.
    let radius = 1.0 / 135f32.to_radians();
    let hero = game.at(2.0).transform(HERO).unwrap();
    assert!(hero.position.abs_diff_eq(Vec3::new(radius, 0.0, -radius), 0.02), "{hero:?}");
}

#[test]
fn overlapping_nested_timelines_blend() {
    let run = layer("run", json!({ "easeIn": 1 }), json!({}));
    let mut game = nesting(&[], &[child(0.0, 2.0, walk()), child(1.0, 2.0, run)]);
    assert_stands(game.at(2.0), [0.0, 5.0], 0.0);
    assert_stands(game.at(2.5), [0.0, 7.0], 0.0);
    assert_stands(game.at(7.0), [0.0, 9.0], 0.0);
}

#[test]
fn a_looping_nested_timeline_hides_its_parents_travel_in_every_lap() {
    let pause =
        layer("wave", json!({ "duration": 0.25, "rootMotion": false }), json!({ "gap": "rest" }));
    let (clip, timeline) = child(1.0, 1.0, pause);
    let looping = (with(clip, json!({ "loop": true, "duration": 4, "speed": 2 })), timeline);
    assert_stands(nesting(&[walk()], &[looping]).at(6.0), [0.0, 10.0], 0.0);
}

#[test]
fn a_hidden_layer_changes_nothing_however_the_nested_timeline_is_played() {
    let hidden = layer("spin", json!({}), json!({}));
    for origin in [json!(null), json!("Mark")] {
        for settings in [
            json!({ "clipIn": 1.3, "speed": 0.2 }),
            json!({ "clipIn": 3, "speed": -0.5 }),
            json!({ "loop": true, "speed": 1.5 }),
            json!({ "loop": true, "speed": -1.3, "duration": 6 }),
            json!({ "clipIn": 1.5, "speed": 0 }),
        ] {
            let corner = layer("corner", json!({}), json!({ "origin": origin }));
            let (clip, timeline) = child(0.0, 3.0, corner);
            let children = [(with(clip, settings.clone()), timeline)];
            let mut games =
                [nesting(&[], &children), nesting(std::slice::from_ref(&hidden), &children)];
            for time in [0.1, 1.9, 2.0, 3.3, 5.9, 7.0] {
                let [alone, over] = games.each_mut().map(|it| it.at(time).transform(HERO).unwrap());
                let [alone, over] = [alone, over].map(|it| it.to_affine());
                assert!(alone.abs_diff_eq(over, 1e-3), "{settings} at {time}: {alone}, {over}");
            }
        }
    }
}

#[test]
fn an_origin_counts_from_its_own_first_block_on_whichever_layer() {
    let settings = json!({ "gap": "rest", "origin": "Mark" });
    let run = layer("run", json!({ "start": 1, "duration": 1 }), settings);
    assert_stands(playing(json!({}), &[walk(), run]).at(3.0), [16.0, 0.0], 90.0);

    let late = layer("walk", json!({ "start": 2 }), json!({ "origin": "Mark" }));
    let early = layer("corner", json!({ "duration": 1 }), json!({ "gap": "rest" }));
    assert_stands(playing(json!({}), &[late, early]).at(3.0), [12.0, 0.0], 90.0);
}

#[test]
fn a_layer_that_restores_takes_back_only_its_own_travel() {
    let run = layer("run", json!({}), json!({ "after": "restore" }));
    let mut game = nesting(&[walk()], &[child(1.0, 1.0, run)]);
    assert_stands(game.at(1.5), [0.0, 4.0], 0.0);
    assert_stands(game.at(3.0), [0.0, 4.0], 0.0);
}

#[test]
fn keys_between_two_nested_walks_still_place_the_entity() {
    let place = json!({ "type": "property", "target": "Hero", "property": "transform.position",
        "keys": [{ "t": 0, "value": [5, 0, 5] }] });
    let children = [child(0.0, 1.0, walk()), child(1.0, 1.0, place), child(2.0, 1.0, walk())];
    assert_stands(nesting(&[], &children).at(4.0), [5.0, 7.0], 0.0);
}

#[test]
fn blended_layers_keep_every_law() {
    let game = || {
        let fading = json!({ "start": 0.5, "duration": 2, "easeIn": 0.4, "easeOut": 0.3 });
        let spin = layer("spin", fading, json!({ "weight": 0.6, "gap": "rest" }));
        let run = layer("run", json!({ "easeIn": 0.5 }), json!({ "origin": "Mark" }));
        let corner = layer("corner", json!({}), json!({ "weight": 0.5, "after": "restore" }));
        nesting(&[walk(), spin], &[child(1.0, 2.0, corner), child(2.5, 1.5, run)])
    };
    Laws::of(|| Ok(game())).check().unwrap().assert_kept();
}
