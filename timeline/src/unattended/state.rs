//! A world's state as JSON.

mod entity;

use cueline_engine::World;
use cueline_engine::audio::VoiceStatus;
use cueline_engine::glam::{Vec3, Vec4};
use cueline_engine::particles::{Particle, Particles};
use cueline_engine::properties::Value;
use cueline_engine::scene::View;
use cueline_engine::screen::Backdrop;
use serde_json::{Value as Json, json};

pub(crate) use self::entity::EntityState;
use crate::tracks::screen;
use crate::{Sequencing, Subtitles};

/// The state of a world as one `@state` object: its variables, its voices, and each entity with its flag, its
/// local transform, its values, its director and its model's nodes.
pub fn state(world: &World) -> Json {
    let mut state = outline(world);
    state["entities"] = world.entities().map(|it| EntityState::of(world, it).to_json()).collect();
    state
}

/// As [`state`], without the entities.
pub(crate) fn outline(world: &World) -> Json {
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
        "entities": null,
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

fn describe_particle(particle: &Particle) -> Json {
    json!({
        "position": Value::Vec3(particle.position).to_json(),
        "velocity": Value::Vec3(particle.velocity).to_json(),
        "size": number(particle.size),
        "color": Value::Vec4(particle.color.into()).to_json(),
        "progress": number(particle.progress),
    })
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
