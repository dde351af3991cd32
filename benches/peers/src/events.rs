//! Events on Bevy, by its shortest route: a function on the clip, with no command and no observer.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bevy_animation::AnimationClip;
use bevy_app::App;
use cueline_benches::events::{PERIOD, marker_times};

use crate::stage::{Graph, Stage, add_plugins, seconds};

pub fn stage(size: usize) -> Stage {
    let (mut app, mut clip) = (add_plugins(App::new()), AnimationClip::default());
    let counter = Arc::new(AtomicU64::new(0));
    for time in marker_times() {
        let counter = counter.clone();
        clip.add_event_fn(seconds(time), move |_, _, _, _| {
            counter.fetch_add(1, Relaxed);
        });
    }
    // It would otherwise end at its last event.
    clip.set_duration(seconds(PERIOD));
    let world = app.world_mut();
    let graph = Graph::new(world, vec![clip], PERIOD);
    for index in 0..size {
        world.spawn(graph.player(index));
    }
    Stage::new(app, Box::new(move |_| vec![counter.load(Relaxed) as f64]))
}
