//! The plugin, and what a game tells it as the app is built.

use bevy_app::{AnimationSystems, App, First, Plugin, PostUpdate};
use bevy_asset::AssetEventSystems;
use bevy_camera::CameraUpdateSystems;
use bevy_camera::visibility::VisibilitySystems;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::assets::Setups;
use crate::host::{self, Cueline};
use crate::{assets, camera, commands, director, engine, events, frame, mirror, reflect, save};

/// Plays cutscenes. Add it after `DefaultPlugins`, or at least after those of assets and time.
#[derive(Clone, Copy, Debug, Default)]
pub struct CuelinePlugin;

/// Where cutscenes move on: in `PostUpdate`, after Bevy's animation and before transforms propagate.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CuelineSystems;

impl Plugin for CuelinePlugin {
    fn build(&self, app: &mut App) {
        let mut mirror = engine::App::new();
        // Before the sequencer's part, which needs its entities to have been found.
        save::install(mirror.world_mut());
        crate::timeline::install(&mut mirror);
        reflect::install(mirror.world_mut(), app.world());
        assets::install(mirror.world_mut(), app);

        let order = CuelineSystems
            .after(AnimationSystems)
            .before(AssetEventSystems)
            .before(CameraUpdateSystems)
            .before(TransformSystems::Propagate)
            .before(VisibilitySystems::CalculateBounds)
            .before(VisibilitySystems::VisibilityPropagate);
        app.insert_resource(Cueline::new(mirror))
            .init_resource::<camera::GameCamera>()
            .add_plugins((mirror::plugin, director::plugin, commands::plugin))
            .configure_sets(PostUpdate, order)
            .add_systems(First, camera::give_back)
            .add_systems(PostUpdate, frame::step.in_set(CuelineSystems));
        #[cfg(feature = "audio")]
        app.add_plugins(crate::audio::plugin);
        #[cfg(feature = "render")]
        app.add_plugins(crate::render::plugin);
        #[cfg(feature = "ui")]
        app.add_plugins(crate::ui::plugin);
    }
}

/// What [`CuelinePlugin`] adds to an [`App`]. Add the plugin first.
pub trait CuelineApp {
    /// Triggers a [`Marker<P>`](crate::Marker) for each marker whose `action` is `name`.
    fn add_marker<P: DeserializeOwned + Send + Sync + 'static>(
        &mut self,
        name: &'static str,
    ) -> &mut Self;

    /// As [`add_marker`](Self::add_marker), for one that changes the game. A skip or a seek delivers
    /// it too, and timelines see what its observers did from that very instant.
    fn add_lasting_marker<P: DeserializeOwned + Send + Sync + 'static>(
        &mut self,
        name: &'static str,
    ) -> &mut Self;

    /// Keeps a resource in each [`Save`](crate::Save), where the law checks see it too. Its `key`
    /// must stay the same from release to release.
    fn save_with_cutscenes<R>(&mut self, key: &'static str) -> &mut Self
    where
        R: Resource<Mutability = Mutable> + Serialize + DeserializeOwned;

    /// Registers kinds of track, actions and components with the sequencer. The asset loader calls
    /// `setup` too, on apps of its own.
    fn setup_cueline(
        &mut self,
        setup: impl Fn(&mut engine::App) + Send + Sync + 'static,
    ) -> &mut Self;
}

impl CuelineApp for App {
    fn add_marker<P: DeserializeOwned + Send + Sync + 'static>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        self.setup_cueline(move |app| app.world_mut().add_action(events::action::<P>(name, false)))
    }

    fn add_lasting_marker<P: DeserializeOwned + Send + Sync + 'static>(
        &mut self,
        name: &'static str,
    ) -> &mut Self {
        self.setup_cueline(move |app| app.world_mut().add_action(events::action::<P>(name, true)))
    }

    fn save_with_cutscenes<R>(&mut self, key: &'static str) -> &mut Self
    where
        R: Resource<Mutability = Mutable> + Serialize + DeserializeOwned,
    {
        self.setup_cueline(move |app| save::add_resource::<R>(app.world_mut(), key))
    }

    fn setup_cueline(
        &mut self,
        setup: impl Fn(&mut engine::App) + Send + Sync + 'static,
    ) -> &mut Self {
        host::lend(self.world_mut(), &setup);
        self.world().resource::<Setups>().add(setup);
        self
    }
}
