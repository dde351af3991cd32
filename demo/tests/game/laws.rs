//! The five laws, tried on each cutscene.

use cueline_demo::files::Files;
use cueline_engine::{Diagnostic, seconds};
use cueline_timeline::Director;
use cueline_timeline::testing::{Headless, Law, Laws};

/// The island with one cutscene playing, and without what that does not touch, to save time.
fn stage(cutscene: &str, props: &[&str]) -> Result<Headless, Diagnostic> {
    let mut game = Headless::with_app(cueline_demo::stage(&Files::default())?);
    let world = game.world_mut();
    let top = cutscene.split('/').next().unwrap_or_default();
    let kept = [&["Dusk", "Player", "View", top], props].concat();
    for entity in world.children(None).to_vec() {
        if !kept.contains(&world.name(entity)) {
            world.despawn(entity);
        } else if props.contains(&world.name(entity)) {
            world.ecs_mut().remove_one::<Director>(entity).ok();
        }
    }
    game.director(cutscene)?.play();
    Ok(game)
}

#[track_caller]
fn assert_lawful(cutscene: &str) {
    // Laws 2, 3 and 5 are tried over the whole cutscene, however short the world's run is.
    let verdict = Laws::of(|| stage(cutscene, &[])).until(seconds(2.0)).check().unwrap();
    verdict.assert_kept();
    for &law in Law::ALL {
        let is_moot = law == Law::SkipIsWatching && cutscene == "Challenge";
        assert!(is_moot || verdict.trials(law) > 0, "{law} was not tried");
    }
}

#[test]
fn the_opening_keeps_them() {
    assert_lawful("Opening");
}

#[test]
fn the_keeper_keeps_them_with_either_answer() {
    assert_lawful("Cottage");
}

#[test]
fn a_brazier_keeps_them() {
    assert_lawful("Braziers/East");
}

#[test]
fn the_bridge_keeps_them() {
    assert_lawful("Bridge");
}

#[test]
fn the_guardian_keeps_them() {
    assert_lawful("Gate");
}

#[test]
fn the_challenge_keeps_them() {
    assert_lawful("Challenge");
}

#[test]
fn the_lantern_and_both_endings_keep_them() {
    for vow in ["stay", "sail"] {
        let make = || {
            let mut game = stage("Lighthouse", &["Cottage", "Boat"])?;
            game.world_mut().set_variable("vow", vow);
            Ok(game)
        };
        Laws::of(make).until(seconds(2.0)).check().unwrap().assert_kept();
    }
}
