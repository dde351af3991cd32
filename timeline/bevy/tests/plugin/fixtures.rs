//! Apps to test with.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy_animation::AnimationPlugin;
use bevy_app::App;
use bevy_asset::{AssetServer, Handle};
use bevy_ecs::prelude::*;
use bevy_gltf::GltfPlugin;
use bevy_image::ImagePlugin;
use bevy_mesh::MeshPlugin;
use bevy_time::TimeUpdateStrategy;
use bevy_transform::components::Transform;
use bevy_world_serialization::WorldSerializationPlugin;
use cueline_bevy::prelude::*;
use cueline_bevy::testing;
use tempfile::TempDir;

pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");

/// Raises its entity by a metre a second, for four seconds.
pub const RISE: &str = r#"{ "duration": 4, "tracks": [{ "type": "property", "after": "restore",
    "property": "transform.position.y", "keys": [{ "t": 0, "value": 0 }, { "t": 4, "value": 4 }] }] }"#;

/// A folder of assets.
pub struct Project(TempDir);

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn with_models(self, names: &[&str]) -> Self {
        for name in names {
            self.write(name, std::fs::read(Path::new(ASSETS).join("models").join(name)).unwrap());
        }
        self
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    pub fn app(&self) -> App {
        app(self.path())
    }
}

/// An app that spawns and animates glTF scenes. Its clock stands still until it is [`run`].
pub fn app(folder: &str) -> App {
    app_with(folder, |_| {})
}

/// As [`app`], with whatever the plugin must find there when it is added.
pub fn app_with(folder: &str, prepare: impl FnOnce(&mut App)) -> App {
    let mut app = testing::app(folder);
    prepare(&mut app);
    app.add_plugins((WorldSerializationPlugin, MeshPlugin, ImagePlugin::default()))
        .add_plugins((AnimationPlugin, GltfPlugin::default(), CuelinePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    app.finish();
    app.cleanup();
    app
}

pub fn load<A: bevy_asset::Asset>(app: &App, path: &'static str) -> Handle<A> {
    app.world().resource::<AssetServer>().load(path)
}

pub fn director(app: &App, path: &'static str) -> Director {
    Director::new(load(app, path))
}

pub fn cueline(app: &App) -> &Cueline {
    app.world().resource()
}

/// Runs frames of no length until `is_done`.
pub fn wait(app: &mut App, is_done: impl Fn(&App) -> bool) {
    let began = Instant::now();
    app.update();
    while !is_done(app) {
        assert!(began.elapsed().as_secs() < 120, "it never happened");
        app.update();
    }
}

pub fn wait_for_director(app: &mut App, entity: Entity) {
    wait(app, |app| cueline(app).status(entity).is_some());
}

/// Spawns `bundle` with a director, and waits until that has started.
pub fn play(app: &mut App, path: &'static str, bundle: impl Bundle) -> Entity {
    let director = director(app, path);
    let entity = app.world_mut().spawn((director, bundle)).id();
    wait_for_director(app, entity);
    entity
}

/// Runs frames of an eighth of a second.
pub fn run(app: &mut App, seconds: f64) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125)));
    (0..(seconds * 8.0).round() as u32).for_each(|_| app.update());
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
}

pub fn command<R>(app: &mut App, give: impl FnOnce(&mut Commands) -> R) -> R {
    let result = give(&mut app.world_mut().commands());
    app.world_mut().flush();
    app.update();
    result
}

pub fn height(app: &App, entity: Entity) -> f32 {
    app.world().get::<Transform>(entity).unwrap().translation.y
}

/// The nearest entity of that name below `root`.
pub fn below(world: &World, root: Entity, name: &str) -> Option<Entity> {
    let children = world.get::<Children>(root)?;
    let own =
        children.iter().find(|it| world.get::<Name>(*it).is_some_and(|it| it.as_str() == name));
    own.or_else(|| children.iter().find_map(|child| below(world, child, name)))
}

pub fn count<F: bevy_ecs::query::QueryFilter>(app: &mut App) -> usize {
    app.world_mut().query_filtered::<(), F>().iter(app.world()).count()
}
