//! What an item is known by, apart from its time.

use std::hash::{BuildHasher, Hash};

use cueline_engine::Time;
use cueline_engine::journal::Details;
use fnv::FnvBuildHasher;

use crate::compile::{FlowKind, ItemIndex, Role, Timeline};

/// One item of a timeline. What describes it is kept as hashes.
pub(super) struct Identity {
    /// `None` for a key or an animation block, which only helps to tell how time has moved.
    pub item: Option<ItemIndex>,
    pub track: u32,
    pub start: Time,
    pub end: Option<Time>,
    /// Only items of one class can be the same: holds, say, or the shots of camera tracks.
    pub class: u64,
    pub id: Option<u64>,
    /// A marker's action, or the `name` of any other item. A line's is its speaker.
    pub name: u64,
    /// All else that it says, and its target.
    pub content: u64,
    /// Its track's names and condition.
    pub context: u64,
    pub is_marker: bool,
    /// Whether it is a part of the story: a flow item, a line or a nested timeline.
    pub is_story: bool,
}

fn hash(value: impl Hash) -> u64 {
    FnvBuildHasher::default().hash_one(value)
}

/// The fields that describe a span or a point, if it has any.
pub(crate) fn event_of(timeline: &Timeline, item: ItemIndex) -> Option<&Details> {
    match item {
        ItemIndex::Point(index) => timeline.points[index as usize].event.as_deref(),
        ItemIndex::Span(index) => {
            let span = &timeline.spans[index as usize];
            span.identity.as_deref().or(span.begin_event.as_deref())
        }
        ItemIndex::Flow(_) => None,
    }
}

/// Every item of a timeline, in order of time. A hold that waits for a span goes with that, and is not here.
pub(super) fn identities(timeline: &Timeline) -> Vec<Identity> {
    let contexts =
        timeline.tracks.iter().map(|it| hash((&it.id, &it.name, format!("{:?}", it.condition))));
    let contexts: Vec<_> = contexts.collect();
    let plain = |item, track: u32, start, role: &str| {
        let own = &timeline.tracks[track as usize];
        let event = Option::and_then(item, |item| event_of(timeline, item));
        let field = |key| event.and_then(|event| event.get(key));
        let said = event.into_iter().flat_map(Details::fields).filter(|(key, _)| *key != "item");
        Identity {
            item,
            track,
            start,
            end: None,
            class: hash((&own.type_name, role)),
            id: field("item").and_then(|id| id.as_str()).map(hash),
            name: hash((
                field("action"),
                field("params").map(|params| &params["name"]).or(field("name")),
            )),
            content: said.fold(hash(&own.target), |all, field| hash((all, field))),
            context: contexts[track as usize],
            is_marker: field("action").is_some(),
            is_story: false,
        }
    };
    let mut all = Vec::new();
    for (index, item) in (0..).zip(&timeline.flow) {
        let (role, content) = match &item.kind {
            FlowKind::Hold(hold) if hold.awaited.is_some() => continue,
            FlowKind::Hold(hold) => ("hold", hash(&hold.variable)),
            FlowKind::Jump { condition, .. } => ("jump", hash(format!("{condition:?}"))),
            FlowKind::Label => ("label", 0),
        };
        all.push(Identity {
            id: item.id.as_deref().map(hash),
            name: hash(&item.name),
            content: hash((&item.name, content)),
            is_story: true,
            ..plain(Some(ItemIndex::Flow(index)), item.track, item.time, role)
        });
    }
    for (index, span) in (0..).zip(&timeline.spans) {
        let role = match span.role {
            Role::Drive => continue,
            Role::Spawn(_) => "prefab",
            Role::Child(_) => "child",
            Role::Effect if span.identity.is_some() && !span.is_beat => "tail",
            Role::Effect => "span",
        };
        let mut own = plain(Some(ItemIndex::Span(index)), span.track, span.start, role);
        // A sound's end depends on its file, and not on the timeline.
        own.end = Some(span.end).filter(|&end| role != "tail" && end <= timeline.duration());
        own.is_story = role == "child" || span.is_beat;
        all.push(own);
    }
    for (index, point) in (0..).zip(&timeline.points) {
        all.push(plain(Some(ItemIndex::Point(index)), point.track, point.time, "point"));
    }
    let writes = timeline.spans.iter().filter(|span| matches!(span.role, Role::Drive));
    let mut writers: Vec<_> = writes.map(|span| span.track).collect();
    writers.dedup();
    for track in writers {
        for item in timeline.tracks[track as usize].kind.items().into_iter().flatten() {
            let own = plain(None, track, item.start, "key");
            all.push(Identity { content: hash((own.content, item.label)), ..own });
        }
    }
    all.sort_by_key(|it| (it.start, it.item));
    all
}
