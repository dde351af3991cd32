//! What Bevy's side of every workload shares: an app with no more plugins than it needs.

use std::error::Error;
use std::time::Duration;

use bevy_animation::prelude::*;
use bevy_animation::{AnimationTargetId, animated_field};
use bevy_app::{App, TaskPoolOptions, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use cueline_benches::Simulation;
use cueline_benches::inputs::{Key, STEP, in_seconds, phase};

/// Reads a workload's results from the world.
pub type Reader = Box<dyn Fn(&World) -> Vec<f64>>;

pub fn seconds(ticks: u32) -> f32 {
    in_seconds(ticks) as f32
}

pub fn add_plugins(mut app: App) -> App {
    let task_pool = TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(1) };
    app.add_plugins((task_pool, TimePlugin, AssetPlugin::default(), AnimationPlugin));
    app
}

/// Gives `target` a linear curve for each part of its transform.
pub fn add_curves(
    clip: &mut AnimationClip,
    target: AnimationTargetId,
    keys: impl Iterator<Item = Key>,
) -> Result<(), Box<dyn Error>> {
    let keys: Vec<_> = keys.map(|(time, numbers)| (seconds(time), numbers)).collect();
    let vectors = |first: usize| {
        let keys = keys.iter().map(|(time, key)| (*time, Vec3::from_slice(&key[first..])));
        AnimatableKeyframeCurve::new(keys)
    };
    let rotations = keys.iter().map(|(time, key)| (*time, Quat::from_slice(&key[3..])));
    let rotations = AnimatableKeyframeCurve::new(rotations)?;
    let position = AnimatableCurve::new(animated_field!(Transform::translation), vectors(0)?);
    let rotation = AnimatableCurve::new(animated_field!(Transform::rotation), rotations);
    let scale = AnimatableCurve::new(animated_field!(Transform::scale), vectors(7)?);
    clip.add_curve_to_target(target, position);
    clip.add_curve_to_target(target, rotation);
    clip.add_curve_to_target(target, scale);
    Ok(())
}

/// One graph that all players share, which blends its clips in equal parts.
pub struct Graph {
    handle: AnimationGraphHandle,
    nodes: Vec<AnimationNodeIndex>,
    period: u32,
}

impl Graph {
    pub fn new(world: &mut World, clips: Vec<AnimationClip>, period: u32) -> Self {
        let mut assets = world.resource_mut::<Assets<AnimationClip>>();
        let clips: Vec<_> = clips.into_iter().map(|clip| assets.add(clip)).collect();
        let (graph, nodes) = AnimationGraph::from_clips(clips);
        let handle = world.resource_mut::<Assets<AnimationGraph>>().add(graph);
        Self { handle: AnimationGraphHandle(handle), nodes, period }
    }

    /// A player that loops every clip from the phase of `instance`.
    pub fn player(&self, instance: usize) -> impl Bundle {
        let mut player = AnimationPlayer::default();
        for &node in &self.nodes {
            // `seek_to` would fire the events on the way there.
            player.play(node).repeat().set_seek_time(seconds(phase(instance, self.period)));
        }
        (player, self.handle.clone())
    }
}

pub struct Stage {
    app: App,
    read: Reader,
}

impl Stage {
    pub fn new(mut app: App, read: Reader) -> Self {
        app.finish();
        app.cleanup();
        // The first update starts the clock, and a graph is ready in the one after it was added.
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        (0..2).for_each(|_| app.update());
        let step = Duration::from_secs_f64(in_seconds(STEP));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(step));
        Self { app, read }
    }
}

impl Simulation for Stage {
    fn step(&mut self) {
        self.app.update();
    }

    fn results(&self) -> Vec<f64> {
        (self.read)(self.app.world())
    }
}
