use cueline_engine::animation::Skeleton;
use cueline_engine::audio::VoiceStatus;
use cueline_engine::glam::{Mat4, Vec4};
use cueline_engine::properties::Value;
use cueline_engine::scene::Values;
use cueline_engine::{Entity, Transform, World};
use serde_json::{Map, Value as Json, json};

use crate::Sequencing;

/// The state of a world as one `@state` object: its variables, its voices, and each entity with its flag, its
/// local transform, its values, its director and its model's nodes.
pub fn state(world: &World) -> Json {
    let statuses = world.entities().filter_map(|entity| world.director_status(entity));
    let options = statuses
        .flat_map(|status| status.options)
        .map(|option| json!({ "text": option.text, "value": option.value }));
    json!({
        "tick": world.clock().tick(),
        "at": world.clock().now().as_seconds(),
        "type": "@state",
        "variables": world.variables(),
        "entities": world.entities().map(|entity| describe(world, entity)).collect::<Json>(),
        "options": options.collect::<Json>(),
        "voices": world.voices().map(describe_voice).collect::<Json>(),
    })
}

fn describe(world: &World, entity: Entity) -> Json {
    let transform =
        world.get::<Transform>(entity).map_or(Transform::IDENTITY, |transform| *transform);
    let values = world.get::<Values>(entity);
    let values: Map<_, _> = values
        .iter()
        .flat_map(|values| values.iter())
        .map(|(name, value)| (name.to_owned(), value.to_json()))
        .collect();
    let mut json = json!({
        "path": world.path(entity),
        "active": world.is_active(entity),
        "position": Value::Vec3(transform.position).to_json(),
        "rotation": Value::Rotation(transform.rotation).to_json(),
        "scale": Value::Vec3(transform.scale).to_json(),
        "values": values,
    });
    if let Some(status) = world.director_status(entity) {
        json["director"] =
            json!({ "time": status.time.as_seconds(), "state": status.state.name() });
    }
    if let Some(skeleton) = world.get::<Skeleton>(entity) {
        json["nodes"] =
            (0..skeleton.model().node_count()).map(|node| describe_node(&skeleton, node)).collect();
    }
    json
}

fn describe_voice(voice: VoiceStatus<'_>) -> Json {
    let (clip, position) = (&voice.playback.label, voice.position.as_seconds());
    json!({ "clip": clip, "position": position, "paused": voice.is_paused })
}

fn describe_node(skeleton: &Skeleton, node: usize) -> Json {
    let numbers = |numbers: &[f32]| {
        numbers
            .iter()
            .map(|&number| Value::Vec4(Vec4::splat(number)).to_json()[0].take())
            .collect::<Json>()
    };
    let mut json = json!({ "index": node, "world": numbers(&Mat4::from(skeleton.node_matrix(node)).to_cols_array()) });
    if !skeleton.morph_weights(node).is_empty() {
        json["weights"] = numbers(skeleton.morph_weights(node));
    }
    json
}
