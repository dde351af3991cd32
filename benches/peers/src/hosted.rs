//! Cueline inside a Bevy app: the same app as bevy_animation has, and the same components written.

use std::path::Path;
use std::time::Duration;

use bevy_app::App;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy_asset::{AssetApp, AssetServer};
use bevy_ecs::prelude::*;
use bevy_time::TimeUpdateStrategy;
use bevy_transform::components::Transform;
use cueline_benches::inputs::{in_seconds, phase};
use cueline_benches::{Workload, crowd, events, props};
use cueline_bevy::prelude::*;
use serde_json::json;

use crate::stage::{Stage, add_plugins};

#[derive(serde::Deserialize)]
struct Count;

#[derive(Resource, Default)]
struct Counter(u64);

pub fn stage(workload: Workload, size: usize) -> Stage {
    let (tracks, period) = match workload {
        Workload::Props => (json!(props::tracks()), props::PERIOD),
        Workload::Events => (json!([events::track()]), events::PERIOD),
        Workload::Crowd => (crowd::tracks(), crowd::PERIOD),
    };
    let timeline = json!({ "duration": in_seconds(period), "tracks": tracks });
    let mut app = new_app([("loop.timeline.json", timeline), ("character.gltf", crowd::model())]);
    let assets = app.world().resource::<AssetServer>().clone();
    let spawn = |index| {
        let (time, looping) = (seconds(in_seconds(phase(index, period))), Looping::Wrap);
        let director =
            Director { time, looping, ..Director::new(assets.load("loop.timeline.json")) };
        app.world_mut().spawn(director).id()
    };
    let all = Vec::from_iter((0..size).map(spawn));

    let read = match workload {
        Workload::Props => {
            app.world_mut().insert_batch(all.iter().map(|&it| (it, Transform::IDENTITY)));
            crate::props::reader(all.clone())
        }
        Workload::Events => {
            app.init_resource::<Counter>().add_marker::<Count>("count");
            app.add_observer(|_: On<Marker<Count>>, mut counter: ResMut<Counter>| counter.0 += 1);
            Box::new(|world: &World| vec![world.resource::<Counter>().0 as f64])
        }
        Workload::Crowd => {
            let actor = Actor::new(assets.load("character.gltf"));
            app.world_mut().insert_batch(all.iter().map(|&it| (it, actor.clone())));
            crate::crowd::add_joints(&mut app, &all, |_, joint| {
                Name::new(format!("GltfNode{joint}"))
            })
        }
    };
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    while all.last().is_some_and(|&it| app.world().resource::<Cueline>().status(it).is_none()) {
        app.update();
    }
    Stage::new(app, read)
}

fn new_app(files: [(&str, serde_json::Value); 2]) -> App {
    let (mut app, root) = (App::new(), Dir::default());
    files
        .iter()
        .for_each(|(name, json)| root.insert_asset_text(Path::new(name), &json.to_string()));
    let source =
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    app.register_asset_source(AssetSourceId::Default, source);
    let mut app = add_plugins(app);
    app.add_plugins(CuelinePlugin)
        .add_observer(|it: On<DirectorFailed>| -> Result { Err(it.fault.clone().into()) });
    app
}
