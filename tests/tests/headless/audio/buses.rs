use super::*;

fn fade(bus: &str, after: &str) -> String {
    format!(
        r#"{{ "type": "property", "property": "bus.{bus}.volume", "after": "{after}",
             "keys": [{{ "t": 0, "value": 0 }}, {{ "t": 1, "value": 0.8 }}] }}"#
    )
}

#[test]
fn a_voice_goes_through_its_bus_and_the_master_once_each() {
    for (bus, level) in [("crowd", 0.05), ("sfx", 0.25), ("Master", 0.25)] {
        let mut game = cues(9.0, &format!(r#"{{ "t": 0, "clip": "flat.wav", "bus": "{bus}" }}"#));
        game.at(1.0).world_mut().set_bus_volume("crowd", 0.2);
        game.world_mut().set_bus_volume("master", 0.5);
        assert_eq!([game.at(2.0).level(1.0 - 1.0 / RATE), game.level(1.0)], [0.5, level]);
    }
}

#[test]
fn a_property_track_fades_a_bus_within_one_long_step() {
    let cue = r#"{ "t": 0, "clip": "flat.wav", "bus": "rain" }"#;
    let mut game = play(&timeline(2.0, cue, &fade("rain", "restore")));
    game.set_step(seconds(3.0));
    game.at(3.0);
    let levels = [0.0, 0.25, 0.5, 1.5, 2.5].map(|instant| game.level(instant));
    assert_eq!(levels, [0.0, 0.1, 0.2, 0.4, 0.5]);
}

#[test]
fn two_directors_on_one_bus_restore_the_volume_from_before_both() {
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" } },
        { "name": "Other", "director": { "timeline": "main.timeline.json", "playing": false } }]"#;
    let timeline = timeline(2.0, "", &fade("music", "restore"));
    let mut game = scene_in(studio(), entities, &[("main.timeline.json", &timeline)]);
    game.world_mut().set_bus_volume("music", 0.7);
    game.at(0.5).director("Other").unwrap().play();
    assert_eq!(game.at(1.0).world().bus_volume("music"), 0.4);
    assert_eq!(game.at(3.0).world().bus_volume("music"), 0.7);
}

#[test]
fn a_step_of_a_year_over_a_fading_bus_finishes() {
    let timeline = timeline(40_000_000.0, "", &fade("music", "restore"));
    let mut game = scene_in(Headless::new(), STAGE, &[("main.timeline.json", &timeline)]);
    game.app_mut().step_simulation(seconds(31_000_000.0));
    assert_eq!(game.world().bus_volume("music"), 0.8);
}
