//! Our tracks, from Epok's.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::asset::{Argument, Asset, EventTrack, Track};
use super::layer::{Layer, Member};
use super::switches::{activation_track, always_plays, burst, emission_tracks};
use crate::lookup::as_number;
use crate::marks::Marks;
use crate::names::Names;

/// What fills a slot.
pub(super) struct Actor {
    target: String,
    pub layer: Option<Layer>,
    /// The game's own properties that tracks write, each at zero.
    values: Map<String, Value>,
}

impl Actor {
    pub fn new(target: String, layer: Option<Layer>) -> Self {
        Self { target, layer, values: Map::new() }
    }

    /// Gives additive tracks something to add to, and `restore` something to bring back.
    pub fn declare_values(self, entity: &mut Value) {
        if !self.values.is_empty() {
            entity["values"] = self.values.into();
        }
    }
}

/// The timeline, without its slots. There is an actor for each slot.
pub(super) fn convert(asset: &Asset<'_>, actors: &mut [Actor]) -> Value {
    let mut by_slot = vec![BTreeMap::<&str, Vec<&Track<'_>>>::new(); actors.len()];
    for track in &asset.tracks {
        by_slot[track.slot].entry(track.property).or_default().push(track);
    }
    let mut tracks = Vec::new();
    for (slot, (actor, stacks)) in actors.iter_mut().zip(by_slot).enumerate() {
        let mut names = Names::default();
        for (id, stack) in stacks {
            match (Member::of(id), &actor.layer) {
                (Some(member), Some(layer)) => {
                    tracks.extend(member_tracks(asset, member, &stack, layer, &actor.target));
                }
                _ => tracks.extend(value_tracks(asset, &stack, actor, &mut names)),
            }
        }
        if let Some(layer) = &actor.layer {
            tracks.extend(activation_track(asset, slot, layer, &actor.target));
            tracks.extend(emission_tracks(asset, slot, layer, &actor.target));
        }
    }
    let mut marks = Marks::default();
    for &(time, name) in &asset.markers {
        marks.label(time, name);
        marks.signal(time, name, None);
    }
    tracks.extend(marks.into_tracks());
    tracks.extend(asset.events.iter().filter_map(|events| signal_track(events, actors)));
    json!({ "name": asset.name, "duration": asset.duration, "tracks": tracks })
}

/// The tracks on one of the game's own properties, which is named after the lowest of them.
fn value_tracks(
    asset: &Asset<'_>,
    stack: &[&Track<'_>],
    actor: &mut Actor,
    names: &mut Names,
) -> Vec<Value> {
    let (lowest, kind) = (stack[0], stack[0].curve.kind);
    // `names` would also replace a slash, which a value's name may have.
    let mut name = lowest.name.to_owned();
    while actor.values.contains_key(&name) {
        name = names.entity(lowest.name);
    }
    actor.values.insert(name.clone(), kind.write(&vec![0.0; kind.lanes()]));
    let (fitting, misfits): (Vec<&Track<'_>>, _) =
        stack.iter().partition(|it| it.curve.kind == kind);
    misfits
        .iter()
        .for_each(|it| leave_out(it, "another track gives this property a different type"));
    let property = format!("values.{name}");
    property_tracks(asset, &fitting, &actor.target, &property, |lanes, _| kind.write(lanes))
}

fn leave_out(track: &Track<'_>, why: &str) {
    track.json.report(track.json.fault(why).with_outcome("the track is left out"));
}

fn member_tracks(
    asset: &Asset<'_>,
    member: Member,
    stack: &[&Track<'_>],
    layer: &Layer,
    target: &str,
) -> Vec<Value> {
    let (stack, misfits): (Vec<&Track<'_>>, _) =
        stack.iter().partition(|track| member.kind() == Some(track.curve.kind));
    misfits
        .iter()
        .for_each(|track| leave_out(track, "its `value_type` does not fit this member of a layer"));
    let component = if layer.emission.is_some() { "emitter" } else { "sprite" };
    let property = match (member, &layer.emission) {
        (Member::Position, _) => "transform.position".to_owned(),
        (Member::Opacity, _) => format!("{component}.opacity"),
        (Member::Color, _) => format!("{component}.color"),
        (Member::Size, None) => "sprite.scale".to_owned(),
        (Member::Size, Some(_)) => "emitter.size".to_owned(),
        (Member::Velocity, Some(_)) => "emitter.velocity".to_owned(),
        (Member::Rate, Some(emission)) if emission.rate.is_some() => {
            // Otherwise `emission_tracks` works these keys into its own.
            if !stack.first().is_some_and(|track| always_plays(asset, track.slot, emission)) {
                return Vec::new();
            }
            "emitter.rate".to_owned()
        }
        // These switch the layer, which has tracks of its own.
        (Member::Enabled, _) | (Member::Playing, Some(_)) => return Vec::new(),
        _ => {
            stack
                .iter()
                .for_each(|track| leave_out(track, "this member has no effect on such a layer"));
            return Vec::new();
        }
    };
    property_tracks(asset, &stack, target, &property, |lanes, is_added| match member {
        Member::Opacity => (lanes[0] * layer.opacity).into(),
        Member::Color => {
            let tinted = lanes.iter().zip(layer.tint).map(|(lane, tint)| lane * tint);
            tinted.chain([if is_added { 0.0 } else { 1.0 }]).collect()
        }
        Member::Position | Member::Velocity => lanes.into(),
        _ => lanes[0].into(),
    })
}

/// A track for each section. `write` is told whether its value is added to what lies beneath.
fn property_tracks(
    asset: &Asset<'_>,
    stack: &[&Track<'_>],
    target: &str,
    property: &str,
    write: impl Fn(&[f64], bool) -> Value,
) -> Vec<Value> {
    let mut tracks = Vec::new();
    for track in stack {
        let mut curve = track.curve.clone();
        if stack.len() == 1 {
            curve.hold_through_gaps(asset.duration);
        }
        for section in &curve.sections {
            let lists =
                section.key_lists(|lanes, is_later| write(lanes, is_later || track.is_additive));
            for (index, keys) in lists.into_iter().enumerate() {
                let mut ours = json!({ "type": "property", "name": track.name, "target": target, "property": property });
                let unusual: [(_, _, Value); 5] = [
                    ("blend", track.is_additive || index > 0, "additive".into()),
                    ("priority", track.priority != 0, track.priority.into()),
                    ("after", track.restores, "restore".into()),
                    ("start", section.start > 0.0, section.start.into()),
                    ("end", section.end < asset.duration, section.end.into()),
                ];
                for (key, _, value) in unusual.into_iter().filter(|&(_, applies, _)| applies) {
                    ours[key] = value;
                }
                ours["keys"] = keys.into();
                tracks.push(ours);
            }
        }
    }
    tracks
}

/// A call of one of the game's functions becomes an action that has its track's name.
fn signal_track(events: &EventTrack<'_>, actors: &[Actor]) -> Option<Value> {
    let actor = &actors[events.slot];
    let member = actor.layer.as_ref().and(Member::of(events.function));
    let emits = actor.layer.as_ref().is_some_and(|layer| layer.emission.is_some());
    let report =
        |why: &str, outcome: &str| events.json.report(events.json.fault(why).with_outcome(outcome));
    match member {
        Some(Member::Burst) if emits => {}
        Some(Member::Play) => return None,
        Some(Member::Stop) if emits => return None,
        Some(_) => {
            report("this call has no effect on such a layer", "the track is left out");
            return None;
        }
        None => report(
            "the name of the function is not in the file",
            &format!("the action is called `{}`, after its track", events.name),
        ),
    }
    let markers = events.calls.iter().filter_map(|call| {
        let params = call.arguments.iter().map(|(name, argument)| match argument {
            Argument::Literal(value) => (*name, value.clone()),
            Argument::Slot(slot) => (*name, actors[*slot].target.clone().into()),
        });
        let params: Value = params.collect();
        if member.is_none() {
            return Some(json!({ "t": call.time, "action": events.name, "params": params }));
        }
        let count = as_number(&params["count"])
            .filter(|it| *it >= 0.0 && it.fract() == 0.0)
            .map(|it| it as u64);
        if count.is_none() {
            report("a burst has no whole `count`", "it is left out");
        }
        Some(burst(call.time, count?))
    });
    let markers: Vec<_> = markers.collect();
    Some(
        json!({ "type": "signal", "name": events.name, "target": actor.target, "markers": markers }),
    )
}
