//! Props on Bevy. Only local transforms are asked for, so nothing is propagated.

use std::error::Error;

use bevy_animation::{AnimatedBy, AnimationClip, AnimationTargetId};
use bevy_app::App;
use bevy_ecs::entity::Entity;
use bevy_transform::components::Transform;
use cueline_benches::props::{PERIOD, keys};

use crate::stage::{Graph, Reader, Stage, add_curves, add_plugins};

pub fn stage(size: usize) -> Result<Stage, Box<dyn Error>> {
    let (mut app, mut clip) = (add_plugins(App::new()), AnimationClip::default());
    let target = AnimationTargetId::from_iter(["Prop"]);
    add_curves(&mut clip, target, keys())?;
    let world = app.world_mut();
    let graph = Graph::new(world, vec![clip], PERIOD);
    let spawn = |index| {
        let mut prop = world.spawn((Transform::IDENTITY, target, graph.player(index)));
        let id = prop.id();
        prop.insert(AnimatedBy(id));
        id
    };
    let props: Vec<_> = (0..size).map(spawn).collect();
    Ok(Stage::new(app, reader(props)))
}

pub fn reader(props: Vec<Entity>) -> Reader {
    Box::new(move |world| {
        let transforms = props.iter().filter_map(|&prop| world.get::<Transform>(prop));
        let numbers = |&Transform { translation: p, rotation: r, scale: s }: &Transform| {
            [p.x, p.y, p.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z]
        };
        transforms.flat_map(numbers).map(f64::from).collect()
    })
}
