//! A layer's `enabled` and `playing`, which keys and calls both set. Here they are worked out ahead,
//! so that a scrub shows them.

use cueline_engine::particles::MAX_BURST;
use serde_json::{Value, json};

use super::asset::{Asset, Track};
use super::curve::Kind;
use super::layer::{Emission, Layer, Member};
use super::ticks_to_seconds;

/// The value of a layer's flag at 0, and each change of it. Tracks overrule `play` and `stop`.
fn changes(asset: &Asset<'_>, slot: usize, flag: Member, mut is_on: bool) -> Vec<(f64, bool)> {
    let drives = |track: &&Track<'_>| {
        track.slot == slot
            && Member::of(track.property) == Some(flag)
            && flag.kind() == Some(track.curve.kind)
    };
    let curves: Vec<_> = asset.tracks.iter().filter(drives).map(|track| &track.curve).collect();
    let mut instants = vec![(0.0, None)];
    for section in curves.iter().flat_map(|curve| &curve.sections) {
        let keys = section.lanes[0].keys.iter().map(|key| key.0);
        instants.extend(keys.chain([section.start, section.end]).map(|time| (time, None)));
    }
    for events in asset.events.iter().filter(|events| events.slot == slot) {
        let called = match Member::of(events.function) {
            Some(Member::Play) => true,
            Some(Member::Stop) if flag == Member::Playing => false,
            _ => continue,
        };
        instants.extend(events.calls.iter().map(|call| (call.time, Some(called))));
    }
    instants.retain(|(time, _)| (0.0..=asset.duration).contains(time));
    instants.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut changes: Vec<(f64, bool)> = Vec::new();
    for (time, called) in instants {
        let keyed = curves.iter().rev().find_map(|curve| curve.first_lane_at(time, asset.duration));
        is_on = keyed.map(|value| value != 0.0).or(called).unwrap_or(is_on);
        changes.pop_if(|last| last.0 == time);
        if changes.last().is_none_or(|last| last.1 != is_on) {
            changes.push((time, is_on));
        }
    }
    changes
}

/// The stretches in which the flag is `wanted`. The last one may run to `end`.
fn stretches(changes: &[(f64, bool)], wanted: bool, end: f64) -> impl Iterator<Item = (f64, f64)> {
    let ends = changes.iter().skip(1).map(|change| change.0).chain([end]);
    changes
        .iter()
        .zip(ends)
        .filter(move |(change, _)| change.1 == wanted)
        .map(|(it, end)| (it.0, end))
}

pub(super) fn activation_track(
    asset: &Asset<'_>,
    slot: usize,
    layer: &Layer,
    target: &str,
) -> Option<Value> {
    let changes = changes(asset, slot, Member::Enabled, layer.is_enabled);
    // Only a span that outlasts the timeline leaves its target on.
    let spans = stretches(&changes, true, asset.duration + ticks_to_seconds(1));
    let spans: Vec<_> = spans.map(|(start, end)| json!({ "start": start, "end": end })).collect();
    (changes != [(0.0, layer.is_enabled)])
        .then(|| json!({ "type": "activation", "target": target, "spans": spans }))
}

/// What `playing` does to an emitter: it lets the rate through, or sets off a burst.
pub(super) fn emission_tracks(
    asset: &Asset<'_>,
    slot: usize,
    layer: &Layer,
    target: &str,
) -> Vec<Value> {
    let Some(emission) = &layer.emission else { return Vec::new() };
    let changes = changes(asset, slot, Member::Playing, emission.plays_on_start);
    let Some(rate) = emission.rate else {
        let starts = stretches(&changes, true, asset.duration).filter(|_| emission.burst > 0);
        let markers: Vec<_> = starts.map(|(time, _)| burst(time, emission.burst.into())).collect();
        let has_any = !markers.is_empty();
        return Vec::from_iter(
            has_any.then(|| json!({ "type": "signal", "target": target, "markers": markers })),
        );
    };
    let keys = match rate_tracks(asset, slot).next() {
        None if changes == [(0.0, emission.plays_on_start)] => return Vec::new(),
        None => {
            let value = |is_on| if is_on { rate } else { 0.0 };
            let key = |&(time, is_on): &(f64, bool)| json!({ "t": time, "value": value(is_on), "ease": "step" });
            changes.iter().map(key).collect()
        }
        Some(_) if always_plays(asset, slot, emission) => return Vec::new(),
        Some(_) => gated_rate(asset, slot, rate, &changes),
    };
    vec![json!({ "type": "property", "target": target, "property": "emitter.rate", "keys": keys })]
}

/// Whether its `rate` tracks can be kept as they are.
pub(super) fn always_plays(asset: &Asset<'_>, slot: usize, emission: &Emission) -> bool {
    emission.plays_on_start && changes(asset, slot, Member::Playing, true) == [(0.0, true)]
}

fn rate_tracks<'t, 'a>(asset: &'t Asset<'a>, slot: usize) -> impl Iterator<Item = &'t Track<'a>> {
    asset.tracks.iter().filter(move |track| {
        track.slot == slot
            && Member::of(track.property) == Some(Member::Rate)
            && track.curve.kind == Kind::Number
    })
}

/// The keyed rate while the emitter plays, and 0 otherwise, as one list of keys. Particles outlive a
/// stop only if a single track accounts for the rate.
fn gated_rate(asset: &Asset<'_>, slot: usize, own: f64, playing: &[(f64, bool)]) -> Vec<Value> {
    /// The straight pieces that stand for a curve between two keys.
    const PIECES: u32 = 8;
    let rate_at = |time: f64| {
        let stacked = rate_tracks(asset, slot).fold(own, |beneath, track| {
            match track.curve.first_lane_at(time, asset.duration) {
                Some(value) if track.is_additive => beneath + value,
                value => value.unwrap_or(beneath),
            }
        });
        let is_playing = playing[playing.partition_point(|change| change.0 <= time) - 1].1;
        if is_playing { stacked } else { 0.0 }
    };
    let mut times: Vec<_> = playing.iter().map(|change| change.0).chain([asset.duration]).collect();
    for section in rate_tracks(asset, slot).flat_map(|track| &track.curve.sections) {
        times.extend(
            section.lanes[0].keys.iter().map(|key| key.0).chain([section.start, section.end]),
        );
    }
    times.retain(|time| (0.0..=asset.duration).contains(time));
    times.sort_by(f64::total_cmp);
    times.dedup();
    let mut keys = Vec::new();
    for (&from, &to) in times.iter().zip(&times[1..]) {
        // Stopping a tick short keeps a step sharp.
        let last = (to - ticks_to_seconds(1)).max(from);
        let pieces = if rate_at(from) == rate_at(last) { 1 } else { PIECES };
        let steps =
            (0..=pieces).map(|piece| from + (last - from) * f64::from(piece) / f64::from(pieces));
        keys.extend(steps.map(|time| json!({ "t": time, "value": rate_at(time) })));
    }
    keys.dedup();
    keys
}

pub(super) fn burst(time: f64, count: u64) -> Value {
    json!({ "t": time, "action": "emitter.burst", "params": { "count": count.min(MAX_BURST.into()) } })
}
