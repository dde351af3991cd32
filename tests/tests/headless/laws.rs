//! The five laws, each tried on generated scenes. The seed is fixed, so a failure always repeats;
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` widen the search.

mod corners;
mod elsewhere;
pub mod scenes;

use cueline_timeline::testing::{Law, Laws, Output, Trace};
use cueline_timeline::{Sequencing, seconds};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use self::scenes::{Scene, scene};

pub fn config(cases: u32) -> ProptestConfig {
    let usual = ProptestConfig::default();
    let is_set = |name| std::env::var_os(name).is_some();
    ProptestConfig {
        cases: if is_set("PROPTEST_CASES") { usual.cases } else { cases },
        rng_seed: if is_set("PROPTEST_RNG_SEED") { usual.rng_seed } else { RngSeed::Fixed(1) },
        failure_persistence: None,
        max_shrink_time: 20_000,
        ..usual
    }
}

fn check(law: Law, scene: &Scene) -> Result<(), TestCaseError> {
    let laws = Laws::of(|| scene.game()).with_script(scene.script()).until(seconds(8.0));
    let verdict = laws.only(law).check().unwrap();
    prop_assume!(verdict.trials(law) > 0);
    verdict.breaches().first().map_or(Ok(()), |breach| Err(TestCaseError::fail(breach.to_string())))
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn any_step_size(scene in scene()) {
        check(Law::AnyStepSize, &scene)?;
    }

    #[test]
    fn scrub_is_play(scene in scene()) {
        check(Law::ScrubIsPlay, &scene)?;
    }

    #[test]
    fn save_anywhere(scene in scene()) {
        check(Law::SaveAnywhere, &scene)?;
    }

    #[test]
    fn nothing_is_left_behind(scene in scene()) {
        check(Law::NothingLeftBehind, &scene)?;
    }

    // With nobody subscribed, a marker that stands alone takes a shorter way through the sequencer.
    #[test]
    fn a_subscriber_changes_nothing(scene in scene()) {
        let mut listened = scene.game().unwrap();
        listened.world_mut().on_marker(|_, _| {});
        let [listened, alone] = [listened, scene.game().unwrap()].map(|mut game| {
            let mut entries = Vec::new();
            Trace::new(scene.script()).step(game.app_mut(), seconds(8.0), |output| {
                if let Output::Entry(entry) = output {
                    entries.push(entry);
                }
            });
            entries
        });
        prop_assert_eq!(listened, alone);
    }

    #[test]
    fn reloading_the_same_timelines_changes_nothing(scene in scene(), at in 0..32) {
        let [reloaded, plain] = [true, false].map(|reloads| {
            let (mut game, mut trace, mut lines) = (scene.game().unwrap(), Trace::new(scene.script()), Vec::new());
            for step in 0..32 {
                for (path, json) in scene.files.iter().filter(|(path, _)| reloads && step == at && path.contains("timeline")) {
                    game.add_file(path, format!("{json} "));
                    game.world_mut().reload(path).unwrap();
                }
                trace.step(game.app_mut(), seconds(0.25), |output| match output {
                    Output::Entry(entry) if entry.kind() != "@warning" => lines.push(entry.to_json()),
                    _ => {}
                });
            }
            lines
        });
        for (reloaded, plain) in reloaded.iter().zip(&plain) {
            prop_assert_eq!(reloaded, plain);
        }
        prop_assert_eq!(reloaded.len(), plain.len());
    }
}

proptest! {
    // Loops and backward jumps put many generated directors outside this law, so it gets more scenes.
    #![proptest_config(config(48))]

    #[test]
    fn skip_is_watching(scene in scene()) {
        check(Law::SkipIsWatching, &scene)?;
    }
}
