//! The short cuts that long timelines and large crowds take, held to the results of the long way.

use std::sync::{Arc, Mutex};

use cueline_engine::actions::Action;
use cueline_engine::animation::Skeleton;
use cueline_engine::assets::{Fields, Loader};
use cueline_engine::properties::Property;
use cueline_engine::{Diagnostic, Time, Transform, seconds};
use cueline_tests::{Probe, STAGE, scene, scene_in, stage};
use cueline_timeline::testing::Headless;
use cueline_timeline::tracks::{Drives, Schedule, Track};
use cueline_timeline::{Sequencing, WaitOutcome};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

#[test]
fn a_crowd_has_the_same_journal_and_the_same_bits_at_any_thread_count() {
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/models/traveller.glb");
    let timeline = r#"{ "duration": 1, "tracks": [
        { "type": "animation", "clips": [{ "start": 0, "clip": "walk" }] },
        { "type": "animation", "clips": [{ "start": 0, "clip": "idle" }], "weight": 0.3 },
        { "type": "signal", "markers": [{ "t": 0.5, "action": "step" }] }] }"#;
    let run = || {
        let hero = |index: u32| {
            json!({ "name": format!("Hero{index}"), "model": model, "director":
                { "timeline": "main.timeline.json", "loop": true, "time": f64::from(index) / 1500.0 } })
        };
        let entities = (0..1500).map(hero).collect::<Value>().to_string();
        let mut game = scene(&entities, &[("main.timeline.json", timeline)]);
        game.run_for(seconds(0.1));
        let mut bits = Vec::new();
        for skeleton in &mut game.world().ecs().query::<&Skeleton>() {
            let matrices = (0..skeleton.model().node_count()).map(|it| skeleton.node_matrix(it));
            bits.extend(matrices.flat_map(|it| it.to_cols_array()).map(f32::to_bits));
        }
        assert!(bits.len() / 12 > 16_384, "too few joints to be shared out");
        (game.journal().lines(), bits)
    };
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run)
    };
    let alone = on(1);
    assert!(on(2) == alone && on(5) == alone);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_seek_delivers_the_lasting_markers_that_it_passes_and_leaves_the_later_ones_ahead(
        markers in prop::collection::vec((0..20u8, 0..12u8), 0..40),
        goal in 1..20u8,
    ) {
        let mut game = Headless::new();
        game.world_mut().add_action(Action::new("keep", |_| {}).lasting());
        game.world_mut().add_action(Action::new("pass", |_| {}));
        let mut markers = markers;
        markers.sort_by_key(|&(time, _)| time);
        // Its action, what it says of itself, and whether that makes it lasting.
        let kind = |kind: u8| match kind {
            0 => ("keep", None, true),
            1 => ("pass", Some(true), true),
            2 => ("keep", Some(false), false),
            3 => ("unknown", None, false),
            _ => ("pass", None, false),
        };
        let written = markers.iter().map(|&(time, it)| match kind(it) {
            (action, Some(lasting), _) => json!({ "t": time, "action": action, "lasting": lasting }),
            (action, ..) => json!({ "t": time, "action": action }),
        });
        let tracks = json!([{ "type": "signal", "markers": written.collect::<Value>() }]);
        let timeline = json!({ "duration": 20, "tracks": tracks }).to_string();
        let mut game = scene_in(game, STAGE, &[("main.timeline.json", &timeline)]);
        game.director("Stage").unwrap().seek(seconds(goal.into()));
        game.app_mut().step_simulation(seconds(30.0));
        let fired = markers.iter().filter(|&&(time, it)| time >= goal || kind(it).2);
        let wanted: Vec<_> = fired.map(|&(_, it)| kind(it).0).collect();
        prop_assert_eq!(game.journal().markers(), wanted);
    }

    #[test]
    fn a_lasting_marker_sees_its_own_instant_however_many_spans_a_seek_passes(
        is_on in prop::collection::vec(any::<bool>(), 20),
        looks in prop::collection::btree_set(0..20usize, 0..4),
        goal in 1..20usize,
    ) {
        let mut game = Headless::new();
        let look = Action::new("look", |call| {
            let is_active = call.world.is_active(call.target);
            call.world.resource_or_default::<Vec<bool>>().push(is_active);
        });
        game.world_mut().add_action(look.lasting());
        let spans = (0..20).filter(|&at| is_on[at]).map(|at| json!({ "start": at, "end": at + 1 }));
        let markers = looks.iter().map(|at| json!({ "t": at, "action": "look" }));
        let timeline = json!({ "duration": 20, "tracks": [
            { "type": "activation", "target": "Prop", "spans": spans.collect::<Value>() },
            { "type": "signal", "target": "Prop", "markers": markers.collect::<Value>() }] });
        let mut game = scene_in(game, STAGE, &[("main.timeline.json", &timeline.to_string())]);
        game.director("Stage").unwrap().seek(seconds(goal as f64));
        let wanted: Vec<_> = looks.range(..goal).map(|&at| is_on[at]).collect();
        prop_assert_eq!(&*game.world_mut().resource_or_default::<Vec<bool>>(), &wanted);
        let prop = game.world().find("Stage/Prop").unwrap();
        prop_assert_eq!(game.world().is_active(prop), is_on[goal]);
    }
}

const SLIDE: &str = r#"{ "duration": 4, "tracks": [
    { "type": "property", "target": "Prop", "property": "transform.position",
      "keys": [{ "t": 0, "value": [0, 0, 0] }, { "t": 4, "value": [4, 0, 0] }] },
    { "type": "property", "target": "Prop", "property": "transform.scale",
      "keys": [{ "t": 0, "value": [1, 1, 1], "ease": "step" }, { "t": 3, "value": [2, 2, 2] }] },
    { "type": "flow", "items": [{ "t": 3, "hold": "wait" }] }] }"#;

#[test]
fn a_standing_director_is_not_sampled_and_takes_up_its_tracks_again() {
    let mut game = stage(SLIDE);
    let prop = |game: &Headless| game.transform("Stage/Prop").unwrap();
    game.at(1.0).director("Stage").unwrap().pause();
    let samples = game.world().sequencer_counters().samples;
    assert_eq!(prop(game.at(2.0)).position.x, 1.0);
    assert_eq!(game.world().sequencer_counters().samples, samples);

    game.director("Stage").unwrap().scrub(seconds(2.0));
    assert_eq!(prop(&game).position.x, 2.0);
    game.director("Stage").unwrap().play();
    assert_eq!(prop(game.at(2.5)).position.x, 2.5);

    assert_eq!(prop(game.at(5.0)).scale.x, 1.0, "the hold is just short of the key");
    game.director("Stage").unwrap().pause().release(None, None);
    assert_eq!(prop(game.at(6.0)).scale.x, 1.0, "it has not set off");
    game.director("Stage").unwrap().play();
    assert_eq!(prop(game.at(6.1)).scale.x, 2.0);
}

#[test]
fn what_the_game_writes_under_a_paused_director_stays_through_a_snapshot() {
    let mut game = stage(SLIDE);
    game.at(1.0).director("Stage").unwrap().pause();
    let prop = game.world().find("Stage/Prop").unwrap();
    game.world_mut().get_mut::<Transform>(prop).unwrap().position.x = 9.0;
    let snapshot = game.at(1.5).world_mut().snapshot().unwrap();
    assert_eq!(game.at(2.0).transform("Stage/Prop").unwrap().position.x, 9.0);
    game.world_mut().restore(&snapshot).unwrap();
    assert_eq!(game.at(2.0).transform("Stage/Prop").unwrap().position.x, 9.0);
    game.director("Stage").unwrap().play();
    assert_eq!(game.at(3.0).transform("Stage/Prop").unwrap().position.x, 2.0);
}

#[derive(Clone, Default)]
struct SpanNames(Arc<Mutex<Vec<String>>>);

impl Subscriber for SpanNames {
    fn new_span(&self, span: &Attributes<'_>) -> Id {
        self.0.lock().unwrap().push(format!("{} {}", span.metadata().name(), span.values()));
        Id::from_u64(1)
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn each_system_runs_in_a_span_that_names_it() {
    let (mut game, names) = (stage("{}"), SpanNames::default());
    // With one subscriber alone, another test's thread could mark the spans as unwanted.
    let _second = tracing::Dispatch::new(SpanNames::default());
    tracing::subscriber::with_default(names.clone(), || {
        tracing::callsite::rebuild_interest_cache();
        game.app_mut().step_simulation(seconds(0.1));
    });
    let names = names.0.lock().unwrap();
    assert!(names[0].starts_with("step"), "{names:#?}");
    for part in
        ["resource::play", "resource::sample", "pose_skeletons", "playheads", "curves", "drivers"]
    {
        assert!(names.iter().any(|name| name.contains(part)), "no {part} in {names:#?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// With so many at once, a parent keeps an agenda of its children and no longer asks each.
    #[test]
    fn the_markers_of_many_sub_directors_come_in_time_order_and_then_in_track_order(
        clips in prop::collection::vec((0..8u32, 1..3u32), 12..30),
        scrubbed_to in 0..12u32,
        step in 0.01..3.0f64,
    ) {
        let markers = [1, 3, 6].map(|t| json!({ "t": t, "action": "tick" }));
        let child = json!({ "duration": 8, "tracks": [{ "type": "signal", "markers": markers }] });
        let track = |(index, &(start, speed)): (usize, &(u32, u32))| json!({ "type": "control", "target": index.to_string(),
            "clips": [{ "start": start, "speed": speed, "subdirector": true, "timeline": "child.timeline.json" }] });
        let main = json!({ "duration": 20, "tracks": Vec::from_iter(clips.iter().enumerate().map(track)) });
        let children = Vec::from_iter((0..clips.len()).map(|it| json!({ "name": it.to_string() })));
        let entities = json!([{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": children }]);
        let mut game = scene(&entities.to_string(), &[("main.timeline.json", &main.to_string()), ("child.timeline.json", &child.to_string())]);
        game.set_step(seconds(step));
        game.run_for(seconds(7.25));
        let from = f64::from(scrubbed_to) + 0.25;
        game.director("Stage").unwrap().scrub(seconds(from)).play();
        game.run_for(seconds(20.0));

        let times = clips.iter().enumerate().flat_map(|(index, &(start, speed))| {
            [1.0, 3.0, 6.0].map(|t| (f64::from(start) + t / f64::from(speed), format!("Stage/{index}")))
        });
        let mut times = Vec::from_iter(times);
        times.sort_by(|one, other| one.0.total_cmp(&other.0));
        let expected = times.iter().filter(|it| it.0 < 7.25).chain(times.iter().filter(|it| it.0 > from));
        let fired = game.world().journal().iter().filter(|it| it.text("action") == Some("tick"));
        prop_assert_eq!(Vec::from_iter(fired.filter_map(|it| it.text("director"))), Vec::from_iter(expected.map(|it| &*it.1)));
    }
}

/// Writes how many children its target has.
struct Census(Property);

impl Track for Census {
    fn read(
        _: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        schedule.drive(Time::ZERO..schedule.duration(), 0);
        loader.world().property("transform.position.x").map(Self)
    }

    fn drive(&self, _: usize, drives: &mut Drives<'_>) {
        let count = drives.world().children(Some(drives.target())).len();
        drives.add(
            drives.target(),
            &self.0,
            Arc::new(cueline_engine::properties::Value::Number(count as f64)),
        );
    }
}

#[test]
fn a_track_that_looks_through_the_tree_sees_entities_that_no_path_names() {
    let mut game = Headless::new();
    game.world_mut().add_track_kind::<Census>("census");
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" } }]"#;
    let timeline = r#"{ "duration": 9, "tracks": [{ "type": "census" },
        { "type": "control", "clips": [{ "start": 1.5, "duration": 2, "prefab": "moth.prefab.json" }, { "start": 2.5, "prefab": "moth.prefab.json" }] }] }"#;
    let mut game = scene_in(
        game,
        entities,
        &[
            ("main.timeline.json", timeline),
            ("moth.prefab.json", r#"{ "root": { "name": "Moth" } }"#),
        ],
    );
    let counts = [(); 4].map(|()| {
        game.run_for(seconds(1.0));
        game.transform("Stage").unwrap().position.x
    });
    assert_eq!(counts, [0.0, 1.0, 2.0, 1.0]);
}

#[test]
fn a_misspelt_name_is_guessed_among_thousands() {
    let mut world = cueline_engine::World::new();
    (0..3000).for_each(|it| _ = world.spawn(&format!("Lantern{it}"), None, ()));
    assert!(world.find("Lanetrn2718").unwrap_err().help().unwrap().contains("`Lantern2718`"));
}

#[test]
fn waits_that_are_over_or_are_asked_for_again_leave_nothing_in_a_save() {
    let mut game = stage(
        r#"{ "duration": 1, "tracks": [{ "type": "signal", "markers": [{ "t": 0.5, "action": "bell" }] }] }"#,
    );
    let mut waits = Vec::new();
    let lengths = [100, 700].map(|plays| {
        for _ in 0..plays {
            let mut director = game.director("Stage").unwrap();
            waits.push([director.restart().wait_for_marker("bell"), director.wait_for_end()]);
            assert_eq!(director.wait_for_end(), waits[waits.len() - 1][1]);
            game.app_mut().step_simulation(seconds(2.0));
        }
        json!(game.world_mut().snapshot().unwrap())["snapshot"]["parts"]["@waits"].to_string().len()
    });
    assert!(lengths[0] > 4 && lengths[1] <= lengths[0] + 1, "{lengths:?}");
    let outcomes = [WaitOutcome::Reached, WaitOutcome::Completed].map(Some);
    assert!(waits.iter().all(|pair| pair.map(|it| it.poll(game.world())) == outcomes));
}
