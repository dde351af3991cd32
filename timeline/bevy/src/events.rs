//! Markers, starts and ends as observer events, each triggered at its own instant within a step.

use bevy_ecs::prelude::*;
use serde::de::DeserializeOwned;

use crate::commands::Parting;
use crate::engine::actions::Action;
use crate::engine::{self, Diagnostic};
use crate::host::{both, visit};
use crate::timeline::{Notice, Sequencing};
use crate::{frame, mirror};

/// A marker whose action was [added](crate::CuelineApp::add_marker) with params of type `P`.
#[derive(EntityEvent, Debug)]
pub struct Marker<P: Send + Sync + 'static> {
    /// Its track's target, or else the director.
    #[event_target]
    pub target: Entity,
    /// The entity that its timeline plays on.
    pub director: Entity,
    /// Its params.
    pub params: P,
}

/// A timeline has started, nested or not.
#[derive(EntityEvent, Clone, Debug)]
pub struct SequenceStarted {
    /// The entity that it plays on.
    pub entity: Entity,
    /// Its entry in the journal.
    pub entry: engine::journal::Entry,
}

/// A timeline has ended, watched or skipped. One that is cancelled does not end.
#[derive(EntityEvent, Clone, Debug)]
pub struct SequenceEnded {
    /// The entity that it played on.
    pub entity: Entity,
    /// Its entry in the journal.
    pub entry: engine::journal::Entry,
}

/// The file of a [`Director`](crate::Director) or a [`CuelineScene`](crate::CuelineScene) did not
/// load. It still starts if the file is mended and reloaded.
#[derive(EntityEvent, Clone, Debug)]
pub struct DirectorFailed {
    /// The entity that has the component.
    pub entity: Entity,
    /// The file, the place and the cause.
    pub fault: Diagnostic,
}

pub(crate) fn action<P: DeserializeOwned + Send + Sync + 'static>(
    name: &str,
    is_lasting: bool,
) -> Action {
    let action = Action::typed(name, move |call, params: P| {
        let (director, target) = (call.caller, call.target);
        tell(call.world, is_lasting, |engine, bevy| {
            let [director, target] = mirror::show_both(engine, bevy, [director, target])?;
            Some(Marker { target, director, params })
        });
    });
    if is_lasting { action.lasting() } else { action }
}

/// How many scenes had been replaced when starts and ends were subscribed to.
struct Subscribed(u64);

/// Replacing a scene drops all subscribers, so each frame looks whether to subscribe again.
pub(crate) fn subscribe(engine: &mut engine::World) {
    let scene = engine.scenes_replaced();
    if engine.resource::<Subscribed>().is_none_or(|it| it.0 != scene) {
        engine.insert_resource(Subscribed(scene));
        engine.on_sequence_start(relay(|entity, entry| SequenceStarted { entity, entry }));
        engine.on_sequence_end(relay(|entity, entry| SequenceEnded { entity, entry }));
    }
}

fn relay<E: for<'a> Event<Trigger<'a>: Default>>(
    event: fn(Entity, engine::journal::Entry) -> E,
) -> impl FnMut(&mut engine::World, &Notice) + Send + 'static {
    move |engine, notice| {
        if both(engine, |_, bevy| bevy.event_key::<E>().is_some()) == Some(true) {
            tell(engine, true, |engine, bevy| {
                Some(event(mirror::show(engine, bevy, notice.director())?, notice.entry().clone()))
            });
        }
    }
}

/// Triggers an event, and obeys what its observers command. If it `is_lasting`, the worlds are
/// levelled before and after, which takes a pass over all that is mirrored.
#[inline]
fn tell<E: for<'a> Event<Trigger<'a>: Default>>(
    engine: &mut engine::World,
    is_lasting: bool,
    event: impl FnOnce(&mut engine::World, &mut World) -> Option<E>,
) {
    let must_read = both(engine, |engine, bevy| {
        if is_lasting {
            mirror::write(engine, bevy);
        }
        let event = event(engine, bevy);
        let has_news =
            visit(engine, bevy, |bevy| event.into_iter().for_each(|it| bevy.trigger(it)));
        (is_lasting || has_news) && !bevy.contains_resource::<Parting>()
    });
    if must_read == Some(true) {
        both(engine, mirror::read);
        frame::obey(engine);
    }
}
