//! Trying the five laws on a game of your own.

use std::sync::atomic::{AtomicU32, Ordering};

use cueline_engine::actions::Action;
use cueline_engine::assets::{Fields, Loader};
use cueline_engine::{App, Diagnostic, Stage, seconds};
use cueline_tests::{STAGE, try_scene};
use cueline_timeline::Sequencing;
use cueline_timeline::testing::{Breach, Headless, Law, Laws};
use cueline_timeline::tracks::{ItemKey, Passage, Schedule, Track, TrackContext};

const GIFT: &str = r#"{ "duration": 2, "tracks": [{ "type": "signal", "markers": [{ "t": 1, "action": "give" }] }] }"#;

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Coins(u32);

fn breaches(timeline: &str, make: impl Fn() -> Headless) -> Vec<Breach> {
    let laws = Laws::of(|| try_scene(make(), STAGE, &[("main.timeline.json", timeline)]));
    laws.check().unwrap().breaches().to_vec()
}

fn giving(adjust: fn(Action) -> Action) -> Headless {
    let mut game = Headless::new();
    game.world_mut().insert_resource(Coins(0));
    game.world_mut().save_resource::<Coins>("coins");
    game.world_mut()
        .add_action(adjust(Action::new("give", |call| call.world.insert_resource(Coins(5)))));
    game
}

#[test]
fn the_sample_keeps_every_law() {
    let verdict =
        Laws::of(|| Headless::load("../assets/scenes/sample.scene.json")).check().unwrap();
    verdict.assert_kept();
    assert!(Law::ALL.iter().all(|&law| verdict.trials(law) > 10), "{verdict:?}");
}

#[test]
fn an_action_that_changes_the_game_must_be_lasting() {
    assert!(breaches(GIFT, || giving(Action::lasting)).is_empty());
    let [breach] = &breaches(GIFT, || giving(|action| action))[..] else { panic!() };
    assert_eq!((breach.law, &*breach.trial), (Law::SkipIsWatching, "`Stage` skipped from 0 s"));
    assert_eq!(
        (&*breach.field, &breach.expected, &breach.found),
        ("state.resources.coins[0]", &5.into(), &0.into())
    );
}

#[test]
fn every_option_of_a_choice_is_tried() {
    let timeline = r#"{ "duration": 3, "tracks": [
        { "type": "flow", "items": [{ "t": 1, "hold": "ask", "variable": "answer",
            "options": [{ "text": "no" }, { "text": "yes" }] }] },
        { "type": "signal", "if": { "variable": "answer", "equals": "yes" }, "markers": [{ "t": 2, "action": "give" }] }] }"#;
    let found = breaches(timeline, || giving(|action| action));
    assert!(found[0].trial.ends_with("with option 2 of `ask`"), "{found:?}");
}

#[test]
fn a_system_that_counts_steps_breaks_the_first_law() {
    let found = breaches(GIFT, || {
        let mut app = App::new();
        app.world_mut().save_resource::<Coins>("coins");
        app.add_system(Stage::Game, |world| world.resource_or_default::<Coins>().0 += 1);
        Headless::with_app(app)
    });
    assert_eq!((found.len(), found[0].law), (1, Law::AnyStepSize));
}

#[test]
fn state_that_no_snapshot_keeps_breaks_the_fourth_law() {
    let found =
        breaches(&GIFT.replace("}] }] }", r#"}, { "t": 2, "action": "give" }] }] }"#), || {
            let (mut game, given) = (Headless::new(), AtomicU32::new(0));
            let give = move |call: &mut cueline_engine::actions::Call<'_>| {
                call.world.set_variable("gifts", given.fetch_add(1, Ordering::Relaxed));
            };
            game.world_mut().add_action(Action::new("give", give).lasting());
            game
        });
    assert!(
        found.iter().any(|it| (it.law, &*it.field) == (Law::SaveAnywhere, "state.variables.gifts")),
        "{found:?}"
    );
}

#[test]
fn a_track_that_does_not_tidy_up_breaks_the_second_and_fifth_laws() {
    struct Litter;
    impl Track for Litter {
        fn read(
            _: &mut Fields<'_>,
            schedule: &mut Schedule,
            _: &mut Loader<'_>,
        ) -> Result<Self, Diagnostic> {
            schedule.span(seconds(1.0), Some(seconds(2.0)), 0);
            Ok(Self)
        }

        fn begin(&self, _: usize, context: &mut TrackContext<'_>) {
            context.world.spawn("Litter", None, ());
        }
    }
    let found = breaches(r#"{ "tracks": [{ "type": "litter" }] }"#, || {
        let mut game = Headless::new();
        game.world_mut().add_track_kind::<Litter>("litter");
        game
    });
    assert_eq!(
        found.iter().map(|it| it.law).collect::<Vec<_>>(),
        [Law::ScrubIsPlay, Law::NothingLeftBehind]
    );
}

#[test]
fn a_track_that_keeps_its_state_after_a_stop_breaks_the_fifth_law() {
    #[derive(Default, serde::Serialize, serde::Deserialize)]
    struct Hints(Vec<ItemKey>);
    struct Hint;
    impl Track for Hint {
        fn read(
            _: &mut Fields<'_>,
            schedule: &mut Schedule,
            _: &mut Loader<'_>,
        ) -> Result<Self, Diagnostic> {
            schedule.span(seconds(1.0), Some(seconds(2.0)), 0);
            Ok(Self)
        }

        fn begin(&self, _: usize, context: &mut TrackContext<'_>) {
            context.world.resource_or_default::<Hints>().0.push(context.key);
        }

        fn end(&self, _: usize, context: &mut TrackContext<'_>) {
            if context.passage != Passage::Stopped {
                context.world.insert_resource(Hints::default());
            }
        }
    }
    let found = breaches(r#"{ "tracks": [{ "type": "hint" }] }"#, || {
        let mut game = Headless::new();
        game.world_mut().insert_resource(Hints::default());
        game.world_mut().save_resource::<Hints>("hints");
        game.world_mut().add_track_kind::<Hint>("hint");
        game
    });
    let [breach] = &found[..] else { panic!("{found:?}") };
    assert_eq!((breach.law, &*breach.field), (Law::NothingLeftBehind, "keysOfEndedItems"));
}

#[test]
fn all_cores_give_the_verdict_that_one_does_and_progress_comes_to_its_end() {
    let make = || try_scene(giving(|action| action), STAGE, &[("main.timeline.json", GIFT)]);
    let reports = std::sync::Mutex::new(Vec::new());
    let shared = Laws::in_parallel(make)
        .with_progress(|done, known| reports.lock().unwrap().push((done, known)));
    let (shared, alone) = (shared.check().unwrap(), Laws::of(make).check().unwrap());
    assert_eq!((shared.breaches().len(), format!("{shared:?}")), (1, format!("{alone:?}")));
    let (done, known) = reports.lock().unwrap().iter().copied().max().unwrap();
    assert!(done == known && done > 5);
}
