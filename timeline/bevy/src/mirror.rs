//! The entities that both worlds have. Each has an *original* in Bevy, and a *twin* in the mirror.
//!
//! The game's entities are *adopted* when a director can reach them. Those that a file describes
//! begin as twins, and are *spawned* in Bevy. Each value is kept as the two last agreed on it, so
//! that whichever side has changed it since is the one that counts.

mod actors;
mod joints;
mod lights;
mod links;
mod transforms;
mod tree;

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_light::{DirectionalLight, PointLight, SpotLight};
use bevy_transform::components::Transform;
use bevy_world_serialization::{WorldAssetRoot, WorldInstanceReady};

pub use self::actors::Actor;
pub(crate) use self::actors::{are_loading as are_actors_loading, dress as dress_actors};
pub(crate) use self::joints::node_entity;
pub(crate) use self::lights::Lens;
pub(crate) use self::links::{Link, Mirrored, Spawned};
pub use self::links::{original, twin};
pub(crate) use self::tree::{
    adopt, adopt_tree, give_to_scene, name_of, readopt, rejoin, show, show_both,
};
use crate::{Director, camera, engine, host};

/// The entities whose place, name or parts may have changed in Bevy.
#[derive(Resource, Default)]
struct Touched(Vec<Entity>);

type Parts = (Name, ChildOf, Disabled, Transform, Actor, Director, WorldAssetRoot, Lights);
type Lights = (PointLight, SpotLight, DirectionalLight);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Touched>()
        .add_observer(|it: On<Insert<Parts>>, mut all: ResMut<Touched>| all.0.push(it.entity))
        .add_observer(|it: On<WorldInstanceReady>, mut all: ResMut<Touched>| all.0.push(it.entity))
        .add_observer(
            |it: On<Remove<(Name, ChildOf, Disabled, Mirrored)>>, mut all: ResMut<Touched>| {
                all.0.push(it.entity);
            },
        );
}

/// No observer sees a name that is changed in place.
fn touch_renamed(
    renamed: Query<Entity, (Changed<Name>, With<Mirrored>)>,
    mut all: ResMut<Touched>,
) {
    all.0.extend(renamed);
}

/// Copies in what the game has changed.
pub(crate) fn read(engine: &mut engine::World, bevy: &mut World) {
    camera::give_back(bevy);
    bevy.run_system_cached(touch_renamed).ok();
    let touched = std::mem::take(&mut bevy.resource_mut::<Touched>().0);
    tree::read(engine, bevy, touched);
    tree::write(engine, bevy);
    camera::choose(engine, bevy);
    host::run(engine, bevy, transforms::read);
    lights::level(engine, bevy);
    joints::read(engine, bevy);
}

/// Copies out what cutscenes have changed.
pub(crate) fn write(engine: &mut engine::World, bevy: &mut World) {
    tree::write(engine, bevy);
    host::run(engine, bevy, transforms::write);
    lights::level(engine, bevy);
    joints::write(engine, bevy);
}
