//! From the sequencer of a version 1 snapshot to the records of version 2.
//!
//! Version 1 lists all players by id, apart from the directors, and counts items through the whole
//! timeline. Most fields kept their names, and those that are no longer read do no harm.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::address::Address;
use crate::compile::{ItemIndex, Timeline};

/// A player's two records.
struct Old<'a> {
    player: &'a Value,
    run: &'a Value,
    timeline: &'a Timeline,
}

struct Upgrade<'a> {
    /// Parents first.
    families: Vec<Vec<Old<'a>>>,
    /// By id, the number of each player's director, and its own within that.
    numbers: FxHashMap<&'a Value, (usize, usize)>,
}

pub(super) fn is_its_form(saved: &Value) -> bool {
    saved.get("players").is_some()
}

fn list(json: &Value) -> &[Value] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn with(json: &Value, fields: Value) -> Value {
    let entries = json.as_object().into_iter().chain(fields.as_object()).flatten();
    Value::Object(entries.map(|(key, value)| (key.clone(), value.clone())).collect())
}

pub(super) fn upgrade(saved: &Value, timelines: &[Arc<Timeline>]) -> Value {
    let mut directors: Vec<_> = list(&saved["directors"]).iter().collect();
    directors.sort_by_key(|director| director[1]["order"].as_u64());
    let (mut roots, mut children) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
    for pair in list(&saved["players"]) {
        let (player, run) = (&pair[0], &pair[1]);
        let Some(timeline) = player["timeline"].as_u64().and_then(|it| timelines.get(it as usize))
        else {
            continue;
        };
        let old = Old { player, run, timeline };
        match player["link"].get("parent") {
            Some(parent) => children.entry(parent).or_default().push(old),
            None => _ = roots.insert(&player["id"], old),
        }
    }
    let mut upgrade = Upgrade { families: Vec::new(), numbers: FxHashMap::default() };
    for (number, director) in directors.iter().enumerate() {
        let (mut family, mut visited) = (Vec::from_iter(roots.remove(&director[0])), 0);
        while let Some(id) = family.get(visited).map(|old: &Old<'_>| &old.player["id"]) {
            upgrade.numbers.insert(id, (number, visited));
            family.extend(children.remove(id).into_iter().flatten());
            visited += 1;
        }
        upgrade.families.push(family);
    }
    let writer =
        |writer: &Value| Some(json!([upgrade.item_of(&writer[0], ItemIndex::Span)?, writer[1]]));
    let channel = |it: &Value| {
        let writers = Vec::from_iter(list(&it["writers"]).iter().filter_map(writer));
        with(it, json!({ "writers": writers }))
    };
    let director = |(old, family): (&&Value, &Vec<Old<'_>>)| {
        let hold = upgrade.item_of(&old[1]["hold"], ItemIndex::Flow);
        let hold = hold.map(|(_, player, item)| (player, item));
        with(
            &old[2],
            json!({
                "order": old[1]["order"],
                "isAuthored": old[2]["isPassing"] == false,
                "transport": with(&old[1], json!({ "hold": hold })),
                "players": Vec::from_iter(family.iter().map(|it| upgrade.player(it, &directors))),
            }),
        )
    };
    json!({
        "timelines": saved["timelines"],
        "directors": Vec::from_iter(directors.iter().zip(&upgrade.families).map(director)),
        "contested": Vec::from_iter(list(&saved["contested"]).iter().map(|id| Some(upgrade.numbers.get(id)?.0))),
        "ledger": Vec::from_iter(list(&saved["ledger"]).iter().map(channel)),
        "serial": saved["serial"],
    })
}

impl Upgrade<'_> {
    /// For a pair of a player's id and an item's index.
    fn item_of(&self, pair: &Value, kind: fn(u32) -> ItemIndex) -> Option<(usize, usize, Address)> {
        let &(director, player) = self.numbers.get(&pair[0])?;
        Some((director, player, self.families[director][player].address(&pair[1], kind)?))
    }

    fn player(&self, old: &Old<'_>, directors: &[&Value]) -> Value {
        let Old { player, run, timeline } = old;
        let (span, point) =
            (|it| old.address(it, ItemIndex::Span), |it| old.address(it, ItemIndex::Point));
        let link = &player["link"];
        let clip = self.numbers.get(&link["parent"]).map(|&(director, parent)| {
            let driven = self.numbers.get(&run["director"]).map(|&(it, _)| (it, directors[it][2]["drivenBy"] == player["id"]));
            let item = self.families[director][parent].address(&link["span"], ItemIndex::Span);
            with(link, json!({ "parent": parent, "item": item.unwrap_or(Address::NOWHERE), "director": driven }))
        });
        let tracks = timeline.tracks.iter().zip(list(&run["tracks"]));
        let open = list(&run["open"])
            .iter()
            .map(|it| with(it, json!({ "item": span(&it["span"]).unwrap_or(Address::NOWHERE) })));
        with(
            &with(player, (*run).clone()),
            json!({
                "clip": clip,
                "passed": point(&player["passed"]),
                "passedBeforeTurn": point(&player["passedBeforeTurn"]),
                "tracks": Vec::from_iter(tracks.map(|(track, it)| json!([track.number, it["target"], it["isOn"], it["isReported"]]))),
                "open": Vec::from_iter(open),
                "spent": Vec::from_iter(list(&run["spent"]).iter().filter_map(point)),
                "ousted": Vec::from_iter(list(&player["ousted"]).iter().filter_map(|it| Some((span(&it[0])?, &it[1])))),
            }),
        )
    }
}

impl Old<'_> {
    fn address(&self, index: &Value, kind: fn(u32) -> ItemIndex) -> Option<Address> {
        let (item, timeline) = (kind(index.as_u64()?.try_into().ok()?), self.timeline);
        let (index, count) = match item {
            ItemIndex::Span(index) => (index, timeline.spans.len()),
            ItemIndex::Point(index) => (index, timeline.points.len()),
            ItemIndex::Flow(index) => (index, timeline.flow.len()),
        };
        ((index as usize) < count).then(|| Address::of(timeline, item))
    }
}
