//! Starting the cutscene, skipping it, and what it gives the player.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use cueline_bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::hero::Hero;

/// How near the hero has to be to talk, in metres.
const EARSHOT: f32 = 4.0;

/// The entity that the cutscene plays on.
#[derive(Component)]
pub struct Meeting;

/// Held from the start, so that the cutscene begins the moment that it is asked for.
#[derive(Resource)]
struct Cutscene(Handle<CuelineAsset>);

#[derive(Resource, Default, Serialize, Deserialize)]
struct Pack {
    embers: u32,
}

/// The params of the marker `give`.
#[derive(Deserialize)]
struct Give {
    embers: u32,
}

#[derive(Component)]
struct Hint;

pub fn plugin(app: &mut App) {
    let talk = talk.run_if(input_just_pressed(KeyCode::KeyE));
    let skip = skip.run_if(input_just_pressed(KeyCode::Space));
    app.init_resource::<Pack>()
        .save_with_cutscenes::<Pack>("pack")
        // Watched, skipped or loaded from a save, the player ends with the one ember.
        .add_lasting_marker::<Give>("give")
        .add_observer(|give: On<Marker<Give>>, mut pack: ResMut<Pack>| {
            pack.embers += give.params.embers;
        })
        .add_systems(Startup, setup)
        .add_systems(Update, (talk.run_if(not(cutscene_is_playing::<Meeting>)), skip, hint));
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(Cutscene(assets.load("bevy/meeting.timeline.json")));
    let corner = Node { margin: UiRect::all(px(12)), ..default() };
    commands.spawn((Hint, Text::default(), corner, GlobalZIndex(200)));
}

fn talk(
    mut commands: Commands,
    cutscene: Res<Cutscene>,
    meeting: Single<Entity, With<Meeting>>,
    hero: Single<(Entity, &Transform), With<Hero>>,
) {
    if hero.1.translation.length() < EARSHOT {
        commands
            .entity(*meeting)
            .insert(Director::new(cutscene.0.clone()).with_binding("hero", hero.0));
    }
}

fn skip(mut commands: Commands, meeting: Single<Entity, With<Meeting>>) {
    commands.director(*meeting).skip();
}

fn hint(
    cueline: Res<Cueline>,
    pack: Res<Pack>,
    hero: Single<&Transform, With<Hero>>,
    mut hint: Single<&mut Text, With<Hint>>,
) {
    let keys = match cueline.world().screen().is_input_locked {
        true => "Space: skip",
        false if hero.translation.length() < EARSHOT => "E: talk",
        false => "WASD: walk",
    };
    hint.set_if_neq(Text(format!("{keys}   F5: save   F9: load   Embers: {}", pack.embers)));
}
