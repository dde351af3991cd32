//! Effects: their files, their time, and their lives when code spawns them.

use cueline_engine::glam::Vec3;
use cueline_engine::particles::{Particle, Particles};
use cueline_engine::{Entity, Transform, seconds};
use cueline_tests::{Probe, scene, try_scene};
use cueline_timeline::WaitOutcome::{Cancelled, Completed};
use cueline_timeline::effects::{Effect, EffectBudget, EffectState, Effects, preset_names};
use cueline_timeline::testing::{Headless, Laws};

/// For a second, ten a second which live for two and rise a metre a second; five more half way.
const PUFF: &str = r#"{ "layers": [
    { "name": "Jet", "emitter": { "rate": 10, "lifetime": 2, "spread": 0,
        "vary": { "lifetime": 0, "speed": 0, "size": 0 } } },
    { "name": "Ring", "sprite": {} } ],
  "timeline": { "duration": 1, "tracks": [
    { "type": "signal", "target": "Jet",
      "markers": [{ "t": 0.5, "action": "emitter.burst", "params": { "count": 5 } }] },
    { "type": "property", "target": "Jet", "property": "emitter.size",
      "keys": [{ "t": 0, "value": 1 }, { "t": 1, "value": 2 }] } ] } }"#;
const ALONE: &str = r#"[{ "name": "Puff", "effect": "puff.effect.json" }]"#;
const SPAWNS: &str =
    r#"{ "type": "control", "clips": [{ "start": 1, "prefab": "puff.prefab.json" }] }"#;
const STARTS: &str =
    r#"{ "type": "control", "target": "Idle", "clips": [{ "start": 1, "particle": true }] }"#;

fn alone(file: &str) -> Headless {
    scene(ALONE, &[("puff.effect.json", file)])
}

fn directed(tracks: &str) -> Headless {
    scene(
        r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [
            { "name": "Idle", "effect": { "source": "puff.effect.json", "autoplay": false } }] }]"#,
        &[
            ("main.timeline.json", &format!(r#"{{ "duration": 2.5, "tracks": [{tracks}] }}"#)),
            ("puff.effect.json", PUFF),
            ("puff.prefab.json", r#"{ "root": { "name": "Puff", "effect": "puff.effect.json" } }"#),
            (
                "jet.prefab.json",
                r#"{ "root": { "name": "Jet", "emitter": { "autoplay": false } } }"#,
            ),
        ],
    )
}

/// A game with an `Owner` three metres along X, and an effect spawned on that.
fn owned(change: impl FnOnce(Effect) -> Effect) -> (Headless, Entity, Entity) {
    let owner = r#"[{ "name": "Owner", "transform": { "position": [3, 0, 0] } }]"#;
    let mut game = scene(owner, &[("puff.effect.json", PUFF)]);
    let world = game.world_mut();
    let owner = world.find("Owner").unwrap();
    let effect = change(Effect::new(world.load_effect("puff.effect.json").unwrap()));
    let effect = world.spawn_effect(effect, Transform::IDENTITY, Some(owner)).entity();
    (game, owner, effect)
}

fn live(game: &Headless) -> Vec<Particle> {
    let mut particles = Particles::default();
    particles.gather(game.world());
    particles.all().to_vec()
}

fn faults(game: &Headless) -> Vec<String> {
    game.world().diagnostics().iter().map(ToString::to_string).collect()
}

#[test]
fn an_effect_emits_and_bursts_until_it_completes_and_then_drains() {
    let mut game = alone(PUFF);
    let ring = game.world().find("Puff/Effect/Ring").unwrap();
    let seen = [0.45, 0.55, 1.5, 2.55, 3.1]
        .map(|time| (live(game.at(time)).len(), game.world().is_enabled(ring)));
    assert_eq!(seen, [(5, true), (11, true), (15, false), (4, false), (0, false)]);
    assert_eq!(faults(&game), [""; 0]);
}

#[test]
fn scrubbing_its_director_shows_what_playing_does() {
    let played = live(alone(PUFF).at(0.75));
    for from in [0.0, 0.9, 2.0] {
        let mut game = alone(PUFF);
        game.at(from).director("Puff/Effect").unwrap().scrub(seconds(0.75));
        assert_eq!(live(&game), played, "from {from}");
    }
}

#[test]
fn it_follows_the_cutscene_that_spawns_or_starts_it() {
    let [middle, late] = [0.75, 1.5].map(|time| live(alone(PUFF).at(time)));
    for track in [SPAWNS, STARTS] {
        assert_eq!(live(directed(track).at(0.9)), []);
        assert_eq!(live(directed(track).at(1.75)), middle, "{track}");
        for from in [0.0, 1.2, 2.4] {
            let mut game = directed(track);
            game.at(from).director("Stage").unwrap().pause().scrub(seconds(1.75));
            assert_eq!(live(&game), middle, "{track} from {from}");
            assert_eq!(live(game.at(9.0)), middle, "{track}, paused");
        }
        let mut game = directed(track);
        game.at(0.2).director("Stage").unwrap().skip();
        assert_eq!(live(&game), late, "{track}, skipped");
    }
}

#[test]
fn a_loop_keeps_its_particles_across_laps_and_bursts_in_each() {
    let looping = PUFF.replacen('{', r#"{ "loop": true,"#, 1);
    for step in [1.0 / 60.0, 0.37, 100.0] {
        let mut game = alone(&looping);
        game.set_step(seconds(step));
        assert_eq!(live(game.at(5.05)).len(), 30, "a step of {step}");
        let puff = game.world().find("Puff").unwrap();
        let wait = game.world_mut().effect(puff).unwrap().finish().wait_until_drained();
        assert_eq!(live(game.at(6.05)).len(), 15);
        assert_eq!(wait.poll(game.at(7.1).world()), Some(Completed));
    }
}

#[test]
fn waits_tell_completion_from_the_drain_and_the_handle_then_goes_stale() {
    let (mut game, _, effect) = owned(|it| it);
    let mut handle = game.world_mut().effect(effect).unwrap();
    let waits = [handle.wait_for_end(), handle.wait_until_drained()];
    let seen = [0.9, 1.1, 3.1].map(|time| waits.map(|wait| wait.poll(game.at(time).world())));
    assert_eq!(seen, [[None; 2], [Some(Completed), None], [Some(Completed); 2]]);
    assert!(game.world_mut().effect(effect).is_none());
}

#[test]
fn a_pause_or_an_inactive_owner_freezes_it_even_as_it_drains() {
    for time in [0.75, 1.5] {
        let later = live(owned(|it| it).0.at(time + 0.125));
        let (mut game, owner, effect) = owned(|it| it);
        let before = live(game.at(time));
        game.world_mut().effect(effect).unwrap().pause();
        assert_eq!(live(game.at(10.0)), before, "paused at {time}");
        game.world_mut().effect(effect).unwrap().resume();
        game.world_mut().set_active(owner, false);
        assert_eq!(live(game.at(20.0)), []);
        game.world_mut().set_active(owner, true);
        assert_eq!(live(game.at(20.125)), later, "hidden at {time}");
    }
}

#[test]
fn a_stop_or_a_despawned_owner_cancels_it_unless_it_is_detached() {
    for (stops, detaches) in [(true, false), (false, false), (false, true)] {
        let (mut game, owner, effect) = owned(|it| it);
        let mut handle = game.at(0.3).world_mut().effect(effect).unwrap();
        let wait = handle.wait_until_drained();
        if detaches {
            handle.detach();
        }
        if stops {
            assert_eq!(handle.stop().pause().restart().state(), None);
        } else {
            game.world_mut().despawn(owner);
        }
        let places: Vec<_> = live(game.at(1.5)).iter().map(|it| it.position.x).collect();
        assert_eq!(places, vec![3.0; if detaches { 15 } else { 0 }]);
        assert_eq!(
            wait.poll(game.at(4.0).world()),
            Some(if detaches { Completed } else { Cancelled })
        );
    }
}

#[test]
fn a_stopped_component_is_idle_until_it_is_restarted() {
    let mut game = alone(PUFF);
    let puff = game.world().find("Puff").unwrap();
    let state = game.at(0.6).world_mut().effect(puff).unwrap().stop().state();
    assert_eq!((state, live(game.at(1.0))), (Some(EffectState::Idle), vec![]));
    game.world_mut().effect(puff).unwrap().restart();
    assert_eq!(live(game.at(1.75)), live(alone(PUFF).at(0.75)));
}

#[test]
fn a_seed_and_overrides_belong_to_one_instance() {
    let (mut game, ..) = owned(|it| it.with_override("Jet", "emitter.velocity", [0, 0, 2]));
    assert!(live(game.at(0.7)).iter().all(|it| it.velocity == Vec3::Z * 2.0));
    let [one, again, other] = [1, 1, 2].map(|seed| live(owned(|it| it.with_seed(seed)).0.at(0.7)));
    assert!(one == again && one != other);
}

#[test]
fn the_budget_drops_and_counts_what_is_over_it() {
    let (mut game, ..) = owned(|it| it);
    let world = game.world_mut();
    world.insert_resource(EffectBudget(2));
    let fire = Effect::new(world.load_effect("fire").unwrap());
    let states =
        [(); 3].map(|()| world.spawn_effect(fire.clone(), Transform::IDENTITY, None).state());
    assert_eq!(states, [Some(EffectState::Playing), None, None]);
    assert_eq!((world.live_effects(), world.dropped_effects()), (2, 2));
}

#[test]
fn a_snapshot_carries_a_spawned_effect_and_its_wait_to_another_world() {
    let (mut game, _, effect) = owned(|it| it.with_seed(4));
    let wait = game.at(0.6).world_mut().effect(effect).unwrap().wait_until_drained();
    let mut other = scene("[]", &[("puff.effect.json", PUFF)]);
    other.world_mut().restore(&game.world_mut().snapshot().unwrap()).unwrap();
    assert_eq!(live(other.at(0.9)), live(game.at(0.9)));
    assert_eq!(wait.poll(other.at(3.1).world()), Some(Completed));
}

#[test]
fn a_changed_file_reaches_an_effect_in_mid_play() {
    let (mut game, changed) = (alone(PUFF), PUFF.replace(r#""rate": 10"#, r#""rate": 40"#));
    game.at(0.6).add_file("puff.effect.json", changed.clone());
    assert!(game.world_mut().reload("puff.effect.json").unwrap());
    assert_eq!(live(game.at(0.8)), live(alone(&changed).at(0.8)));
}

#[test]
fn faults_are_placed_and_the_rest_plays() {
    let entities = r##"[{ "effect": "fier" }, { "effect": { "source": "puff.effect.json",
        "overrides": { "Jat": {}, "Jet": { "emitter.size": "big", "emitter.color": "#f00" } } } }]"##;
    let file = PUFF.replace(r#""rate": 10"#, r#""rate": 1e9"#);
    let mut game = try_scene(Headless::new(), entities, &[("puff.effect.json", &file)]).unwrap();
    let all = faults(&game).join("\n");
    for wanted in ["preset `fire`", "no layer `Jat`", "`emitter.size`", "puff.effect.json:2:"] {
        assert!(all.contains(wanted), "{wanted} in {all}");
    }
    assert_eq!(live(game.at(0.3))[0].color[..3], [1.0, 0.0, 0.0]);
}

#[test]
fn every_preset_plays_with_no_fault() {
    for name in preset_names() {
        let mut game = scene(&format!(r#"[{{ "effect": "{name}" }}]"#), &[]);
        assert!(live(game.at(0.5)).len() > 8, "{name}");
        assert_eq!(faults(&game), [""; 0]);
    }
}

#[test]
fn the_laws_hold_with_effects() {
    Laws::of(|| Ok(alone(PUFF))).check().unwrap().assert_kept();
    Laws::of(|| Ok(directed(&format!("{SPAWNS}, {STARTS}")))).check().unwrap().assert_kept();
    let sparks = || Ok(scene(r#"[{ "name": "Saw", "effect": "sparks" }]"#, &[]));
    Laws::of(sparks).check().unwrap().assert_kept();
}

#[test]
fn a_particle_clip_picks_up_a_target_that_is_spawned_in_mid_clip() {
    let tracks = |at: f64| {
        format!(
            r#"{{ "type": "control", "clips": [{{ "start": {at}, "prefab": "jet.prefab.json" }}] }},
            {{ "type": "control", "target": "Jet",
               "clips": [{{ "start": 1, "duration": 1, "particle": true }}] }}"#
        )
    };
    let wanted = live(directed(&tracks(0.0)).at(2.2));
    assert!(wanted.len() > 10);
    assert_eq!(live(directed(&tracks(1.5)).at(2.2)), wanted);
}

#[test]
fn particles_fly_on_when_a_track_takes_the_rate_to_nothing() {
    let rate = r#"{ "type": "property", "target": "Jet", "property": "emitter.rate",
        "keys": [{ "t": 0, "value": 10, "ease": "step" }, { "t": 0.45, "value": 0 }] },"#;
    let mut game = alone(&PUFF.replace(r#""tracks": ["#, &format!(r#""tracks": [{rate}"#)));
    assert_eq!([0.44, 0.49, 1.9, 2.6].map(|time| live(game.at(time)).len()), [5, 5, 10, 0]);

    let spawn = r#"{ "type": "control", "clips": [{ "start": 0, "prefab": "jet.prefab.json" }] },
        { "type": "control", "target": "Jet", "clips": [{ "start": 0, "particle": true }] }"#;
    let mut game = directed(&format!("{rate} {spawn}"));
    assert_eq!([0.44, 0.9].map(|time| live(game.at(time)).len()), [5, 5]);
    game.director("Stage").unwrap().pause().scrub(seconds(0.6));
    assert_eq!(live(&game).len(), 5);
}
