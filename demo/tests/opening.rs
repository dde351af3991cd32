//! The opening, played with no window.

use cueline_engine::glam::Vec3;
use cueline_engine::input::Key;
use cueline_engine::{Time, seconds};
use cueline_timeline::testing::Headless;

fn game() -> Headless {
    Headless::with_app(cueline_demo::load().expect("the scene loads"))
}

fn tap(game: &mut Headless, key: Key) {
    game.world_mut().input_mut().tap(key);
    game.run_for(seconds(0.1));
}

fn is_brazier_lit(game: &Headless) -> bool {
    let world = game.world();
    let is_burning = world.is_enabled(world.find("Opening/Brazier/Fire").expect("it has a fire"));
    assert_eq!(world.variables().get("brazierLit"), Some(&is_burning.into()));
    is_burning
}

fn position(game: &Headless, path: &str) -> Vec3 {
    let entity = game.world().find(path).expect("the scene has it");
    game.world().world_transform(entity).translation.into()
}

#[test]
fn the_opening_has_the_same_journal_at_any_step_size() {
    for step in [1.0 / 60.0, 0.7, 20.0] {
        let mut game = game();
        game.set_step(seconds(step));
        game.run_for(seconds(20.0));
        let expected = [
            "0 Opening start",
            "0 Opening spawn",
            "0 Opening spawn",
            "0 Opening marker setActive",
            "0 Opening marker setVariable",
            "0 Opening cue ../sounds/shore.ogg",
            "0 Opening cue ../sounds/theme.ogg",
            "0 Opening/Gulls start",
            "9.6 Opening/Brazier start",
            "9.6 Opening/Brazier particle",
            "9.6 Opening/Brazier cue ../sounds/ignite.ogg",
            "9.6 Opening/Brazier/Fire/Glow start",
            "9.85 Opening/Brazier marker setVariable",
            "12.6 Opening/Brazier end",
            "16 Opening end",
        ];
        assert_eq!(game.journal().lines(), expected, "in steps of {step} s");
        assert!(game.world().diagnostics().is_empty(), "{:?}", game.world().diagnostics());
        assert!(is_brazier_lit(&game));
    }
}

#[test]
fn the_torch_is_in_the_bowl_as_the_brazier_catches() {
    let mut game = game();
    game.run_for(seconds(9.55));
    let torch = position(&game, "Road/Traveller/torchTip/Flame");
    let gap = torch.distance(position(&game, "Opening/Brazier/Fire/Flame"));
    assert!(gap < 0.2, "the torch is {gap} m from the fire");
    assert!(!is_brazier_lit(&game));
}

#[test]
fn skipping_lights_the_brazier_without_its_sound() {
    let mut game = game();
    game.run_for(seconds(1.0));
    tap(&mut game, Key::Enter);
    assert!(cueline_demo::is_over(game.world()));
    assert!(is_brazier_lit(&game));
    assert!(game.journal().since(Time::SECOND).of_kind("@cue").entries().is_empty());
}

#[test]
fn a_replay_puts_the_fire_out_and_spawns_nothing_twice() {
    let mut game = game();
    game.run_for(seconds(17.0));
    let entities = game.world().entities().count();
    tap(&mut game, Key::R);
    assert!(!cueline_demo::is_over(game.world()));
    assert!(!is_brazier_lit(&game));
    assert_eq!(game.world().entities().count(), entities);
}

#[test]
fn space_pauses_and_resumes() {
    let mut game = game();
    game.run_for(seconds(1.0));
    tap(&mut game, Key::Space);
    let paused_at = position(&game, "Road/Traveller");
    game.run_for(seconds(1.0));
    assert_eq!(position(&game, "Road/Traveller"), paused_at);
    tap(&mut game, Key::Space);
    assert_ne!(position(&game, "Road/Traveller"), paused_at);
}

// Elsewhere the environment cannot take the display and the GPU away.
#[cfg(target_os = "linux")]
#[test]
fn with_no_display_and_no_gpu_it_says_so_in_a_line_and_prints_the_journal() {
    let folder = tempfile::tempdir().unwrap();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_cueline-demo"))
        .current_dir(&folder)
        .env_clear()
        .env("VK_ICD_FILENAMES", folder.path().join("no-driver.json"))
        .output()
        .unwrap();
    let [journal, notes] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{notes}");
    assert!(notes.starts_with("Printing the journal only: "), "{notes}");
    assert_eq!(notes.lines().count(), 1, "{notes}");
    assert!(journal.ends_with(" 16.00  Opening                    end Opening\n"), "{journal}");
}
