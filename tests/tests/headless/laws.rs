//! The laws, each tried on generated scenes. The seed is fixed, so a failure always repeats;
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` widen the search.

mod scenes;

use cueline_timeline::testing::{Headless, Output, Script, Trace, state};
use cueline_timeline::{Sequencing, Time, seconds};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use self::scenes::{Scene, scene};

fn config() -> ProptestConfig {
    let usual = ProptestConfig::default();
    let is_set = |name| std::env::var_os(name).is_some();
    ProptestConfig {
        cases: if is_set("PROPTEST_CASES") { usual.cases } else { 64 },
        rng_seed: if is_set("PROPTEST_RNG_SEED") { usual.rng_seed } else { RngSeed::Fixed(1) },
        failure_persistence: None,
        ..usual
    }
}

/// All that a run shows, but for its ticks.
fn run(scene: &Scene, steps: impl IntoIterator<Item = Time>) -> Vec<Value> {
    run_in(Headless::new(), scene, steps)
}

fn run_in(mut game: Headless, scene: &Scene, steps: impl IntoIterator<Item = Time>) -> Vec<Value> {
    scene.files.iter().for_each(|(path, json)| game.add_file(path, json.to_string()));
    game.spawn_scene("main.scene.json").unwrap();
    let mut trace = Trace::new(Script::parse(&scene.script.to_string()).unwrap());
    let (mut seen, end) = (Vec::new(), seconds(8.0));
    for step in steps {
        let left = end - game.world().clock().now();
        if left == Time::ZERO {
            break;
        }
        trace.step(game.app_mut(), step.min(left), |output| match output {
            Output::Entry(entry) => seen.push(entry.to_json().into()),
            Output::State(state) => seen.push(state),
            _ => {}
        });
    }
    seen.push(state(game.world()));
    seen.iter_mut().for_each(|line| line["tick"] = Value::Null);
    seen
}

proptest! {
    #![proptest_config(config())]

    // With nobody subscribed, a marker that stands alone takes a shorter way through the sequencer.
    #[test]
    fn a_subscriber_changes_nothing(scene in scene()) {
        let mut listened = Headless::new();
        listened.world_mut().on_marker(|_, _| {});
        prop_assert_eq!(run_in(listened, &scene, [seconds(8.0)]), run(&scene, [seconds(8.0)]));
    }

    #[test]
    fn any_step_size_gives_the_same_journal_and_state(
        scene in scene(),
        jitter in prop::collection::vec(0.001..0.4, 7),
    ) {
        let giant = run(&scene, [seconds(8.0)]);
        prop_assume!(!giant.iter().any(|line| line["code"] == "turn-limit"));
        for steps in [vec![1.0 / 24.0], vec![0.25], jitter] {
            let stepped = run(&scene, steps.iter().copied().map(seconds).cycle());
            for (one, other) in giant.iter().zip(&stepped) {
                prop_assert_eq!(one, other, "with steps of {:?}", steps);
            }
            prop_assert_eq!(giant.len(), stepped.len());
        }
    }
}
