//! Lanes, made from what tracks have put on the schedule.

use std::sync::Arc;

use cueline_engine::journal::Details;

use super::{Item, Lane};
use crate::compile::{FlowKind, Nest, Role, Span, Timeline};
use crate::playback::Window;

/// The fields of a journal event that can name its item, best first.
const NAMING_FIELDS: [&str; 6] = ["action", "name", "camera", "prefab", "clip", "item"];

/// `child_of` gives the timeline that a sub-director clip plays, where that is known.
pub(crate) fn lanes_with(
    timeline: &Timeline,
    child_of: impl Fn(&Span, &Nest) -> Option<Arc<Timeline>>,
) -> Vec<Lane> {
    let mut scheduled = vec![Vec::new(); timeline.tracks.len()];
    let mut add = |track: u32, item| scheduled[track as usize].push(item);
    for (index, span) in timeline.spans.iter().enumerate() {
        if !is_shadow_of(span, timeline.spans.get(index + 1)) {
            add(span.track, span_item(span, &child_of));
        }
    }
    for point in &timeline.points {
        add(point.track, Item::instant(point.time, name_in(point.event.as_deref())));
    }
    for flow in &timeline.flow {
        let verb = match &flow.kind {
            FlowKind::Label => "",
            FlowKind::Hold(hold) if hold.awaited.is_some() => continue,
            FlowKind::Hold(_) => "hold ",
            FlowKind::Jump { .. } => "jump ",
        };
        add(flow.track, Item::instant(flow.time, format!("{verb}{}", flow.name)));
    }
    // A track that no file wrote has no type. It comes last, so the others keep their numbers.
    let written = timeline.tracks.iter().zip(scheduled).filter(|(it, _)| !it.type_name.is_empty());
    written
        .map(|(track, scheduled)| {
            let mut items = track.kind.items().unwrap_or(scheduled);
            items.sort_by_key(|item| item.start);
            Lane {
                kind: track.type_name.clone(),
                name: track.name.clone().or_else(|| track.id.clone()),
                target: track.target.clone(),
                is_on: !track.muted,
                items,
            }
        })
        .collect()
}

/// Whether it is the silent half of an item that takes two spans, as a timed particle clip does.
fn is_shadow_of(span: &Span, next: Option<&Span>) -> bool {
    let is_silent = matches!(span.role, Role::Effect) && span.begin_event.is_none();
    let is_twin = |next: &Span| (next.track, next.start) == (span.track, span.start);
    is_silent && next.is_some_and(|next| is_twin(next) && next.begin_event.is_some())
}

fn span_item(span: &Span, child_of: impl Fn(&Span, &Nest) -> Option<Arc<Timeline>>) -> Item {
    let named = |label: &str| Item::stretch(span.start, span.end, label);
    match &span.role {
        Role::Child(nest) => match child_of(span, nest) {
            Some(child) => {
                let end = Window::new(span, nest, child.duration()).end;
                Item::stretch(span.start, end, child.name())
            }
            None => {
                let file = nest.timeline.as_ref().and_then(|it| it.path().file_name());
                named(&file.unwrap_or_default().to_string_lossy())
            }
        },
        Role::Spawn(spawn) if let Some(name) = &spawn.name => named(name),
        _ => named(name_in(span.begin_event.as_deref())),
    }
}

fn name_in(event: Option<&Details>) -> &str {
    NAMING_FIELDS.iter().find_map(|key| event?.get(key)?.as_str()).unwrap_or_default()
}
