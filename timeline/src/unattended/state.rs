//! A world's state as JSON.

use cueline_engine::animation::Skeleton;
use cueline_engine::audio::VoiceStatus;
use cueline_engine::glam::{Mat4, Vec3, Vec4};
use cueline_engine::particles::{Particle, Particles};
use cueline_engine::properties::Value;
use cueline_engine::scene::{Values, View};
use cueline_engine::screen::Backdrop;
use cueline_engine::{Entity, World};
use serde_json::{Map, Value as Json, json};

use crate::effects::Effect;
use crate::tracks::screen;
use crate::{Sequencing, Subtitles};

/// The state of a world as one `@state` object: its variables, its voices, and each entity with its flag, its
/// local transform, its values, its director and its model's nodes.
pub fn state(world: &World) -> Json {
    let statuses = world.entities().filter_map(|entity| world.director_status(entity));
    let options = statuses.flat_map(|status| status.options);
    let options = options.map(|it| json!({ "text": it.text, "value": it.value }));
    let lines = world.subtitles().into_iter();
    let subtitles = lines.map(|it| json!({ "speaker": it.speaker, "text": it.text }));
    json!({
        "tick": world.clock().tick(),
        "at": world.clock().now().as_seconds(),
        "type": "@state",
        "variables": world.variables(),
        "entities": world.entities().map(|entity| describe(world, entity)).collect::<Json>(),
        "subtitles": subtitles.collect::<Json>(),
        "camera": world.screen().shot.map(describe_view),
        "inputLocked": world.screen().is_input_locked,
        "screen": describe_screen(world),
        "options": options.collect::<Json>(),
        "voices": world.voices().map(describe_voice).collect::<Json>(),
    })
}

/// As [`state`], with the live `particles` of each entity that has any.
#[doc(hidden)]
pub fn state_with_particles(world: &World) -> Json {
    let (mut state, mut particles) = (state(world), Particles::default());
    particles.gather(world);
    let by_emitter: rustc_hash::FxHashMap<_, _> = particles.by_emitter().collect();
    for (index, entity) in world.entities().enumerate() {
        if let Some(own) = by_emitter.get(&entity) {
            state["entities"][index]["particles"] = own.iter().map(describe_particle).collect();
        }
    }
    state["droppedParticles"] = particles.dropped().into();
    state
}

/// Written as the components of a vector are.
fn number(number: f32) -> Json {
    Value::Vec4(Vec4::splat(number)).to_json()[0].take()
}

fn numbers(numbers: &[f32]) -> Json {
    numbers.iter().copied().map(number).collect()
}

fn describe_particle(particle: &Particle) -> Json {
    json!({
        "position": Value::Vec3(particle.position).to_json(),
        "velocity": Value::Vec3(particle.velocity).to_json(),
        "size": number(particle.size),
        "color": Value::Vec4(particle.color.into()).to_json(),
        "progress": number(particle.progress),
    })
}

fn describe(world: &World, entity: Entity) -> Json {
    let transform = world.local_transform(entity).unwrap_or_default();
    let values = world.get::<Values>(entity);
    let values = values.iter().flat_map(|values| values.iter());
    let values: Map<_, _> = values.map(|(name, it)| (name.to_owned(), it.to_json())).collect();
    let mut json = json!({
        "path": world.path(entity),
        "active": world.is_active(entity),
        "position": Value::Vec3(transform.position).to_json(),
        "rotation": Value::Rotation(transform.rotation).to_json(),
        "scale": Value::Vec3(transform.scale).to_json(),
        "world": numbers(&Mat4::from(world.world_transform(entity)).to_cols_array()),
        "values": values,
    });
    if let Some(status) = world.director_status(entity) {
        json["director"] =
            json!({ "time": status.time.as_seconds(), "state": status.state.name() });
    }
    if let Some(holder) = world.attached_to(entity) {
        json["attachedTo"] = world.path(holder).into();
    }
    if let Some(effect) = world.get::<Effect>(entity) {
        json["effect"] = json!({ "state": effect.state(world) });
    }
    if let Some(skeleton) = world.get::<Skeleton>(entity) {
        json["nodes"] =
            (0..skeleton.model().node_count()).map(|node| describe_node(&skeleton, node)).collect();
        world
            .hidden_nodes(entity)
            .into_iter()
            .for_each(|node| json["nodes"][node]["hidden"] = true.into());
    }
    json
}

fn describe_view(view: View) -> Json {
    let [position, forward, up] = [view.position, view.forward(), view.rotation * Vec3::Y]
        .map(|vector| Value::Vec3(vector).to_json());
    json!({ "position": position, "forward": forward, "up": up, "fov": view.fov, "focus": view.focus })
}

fn describe_screen(world: &World) -> Json {
    let (screen, title) = (world.screen(), screen::title(world));
    let transition = screen.transition.map(|transition| {
        let from = match transition.from {
            Backdrop::Color(color) => color.to_string(),
            _ => "picture".to_owned(),
        };
        let pattern = format!("{:?}", transition.pattern).to_lowercase();
        json!({ "type": pattern, "from": from, "progress": transition.progress })
    });
    json!({
        "transition": transition,
        "letterbox": screen.letterbox.map(|bars| bars.amount),
        "title": title.map(|title| &title.content),
    })
}

fn describe_voice(voice: VoiceStatus<'_>) -> Json {
    let (clip, position) = (&voice.playback.label, voice.position.as_seconds());
    json!({ "clip": clip, "position": position, "paused": voice.is_paused })
}

fn describe_node(skeleton: &Skeleton, node: usize) -> Json {
    let matrix = Mat4::from(skeleton.node_matrix(node)).to_cols_array();
    let mut json = json!({ "index": node, "world": numbers(&matrix) });
    let model = skeleton.model();
    for (key, word) in [("name", model.node_name(node)), ("role", model.role(node))] {
        word.into_iter().for_each(|word| json[key] = word.into());
    }
    if !skeleton.morph_weights(node).is_empty() {
        json["weights"] = numbers(skeleton.morph_weights(node));
    }
    json
}
