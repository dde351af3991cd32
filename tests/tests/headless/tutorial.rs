// tests/gate.rs
use cueline_timeline::testing::{Headless, Laws};
use cueline_timeline::{Diagnostic, engine::actions::Action, seconds};

fn game() -> Result<Headless, Diagnostic> {
    let mut game = Headless::new();
    let give_key = Action::new("giveKey", |call| call.world.set_variable("hasKey", true));
    game.world_mut().add_action(give_key);
    game.spawn_scene("cutscenes/gate.scene.json")?;
    Ok(game)
}

#[test]
fn the_door_is_half_way_up_at_two_seconds() -> Result<(), Diagnostic> {
    let mut game = game()?;
    game.run_for(seconds(2.0));
    assert_eq!(game.transform("Gate/Door")?.position.y, 3.0);
    assert_eq!(game.journal().markers(), ["rumble"]);
    Ok(())
}

#[test]
fn a_player_who_skips_still_gets_the_key() -> Result<(), Diagnostic> {
    let mut game = game()?;
    game.run_for(seconds(0.5));
    game.director("Gate")?.skip();
    assert_eq!(game.world().variables().get("hasKey"), Some(&true.into()));
    Ok(())
}

#[test]
fn the_cutscene_keeps_the_five_laws() -> Result<(), Diagnostic> {
    Laws::of(game).check()?.assert_kept();
    Ok(())
}
