//! A quick save, which may be made in mid-scene and loaded in a later run.

use std::path::PathBuf;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use cueline_bevy::engine::assets::write_file;
use cueline_bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::hero::Hero;

#[derive(Serialize, Deserialize)]
struct SavedGame {
    /// Cutscenes keep the entities that they have touched, and the hero may not be one yet.
    hero: [f32; 3],
    cutscenes: Save,
}

pub fn plugin(app: &mut App) {
    let (f5, f9) = (input_just_pressed(KeyCode::F5), input_just_pressed(KeyCode::F9));
    let report = |In(outcome): In<Result>| _ = outcome.inspect_err(|why| warn!("{why}"));
    app.add_systems(Update, (save.pipe(report).run_if(f5), load.pipe(report).run_if(f9)));
}

fn file() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("quicksave.json"))
}

fn save(world: &mut World) -> Result {
    let hero = world.query_filtered::<&Transform, With<Hero>>().single(world)?.translation.into();
    let game = SavedGame { hero, cutscenes: Save::take(world)? };
    Ok(write_file(&file()?, &serde_json::to_vec(&game)?, |_| Ok(()))?)
}

fn load(mut commands: Commands) -> Result {
    let game: SavedGame = serde_json::from_slice(&std::fs::read(file()?)?)?;
    commands.restore_cutscenes(game.cutscenes);
    commands.add_observer(
        move |it: On<Restored>,
              mut commands: Commands,
              mut hero: Single<&mut Transform, With<Hero>>| {
            if it.0.is_ok() {
                hero.translation = game.hero.into();
            }
            commands.entity(it.observer()).despawn();
        },
    );
    Ok(())
}
