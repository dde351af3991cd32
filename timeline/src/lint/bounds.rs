//! Items that lie outside their timeline.

use cueline_engine::Time;

use super::{Context, fault};
use crate::compile::Timeline;
use crate::inspect::{Item, lanes};

pub(super) fn check(context: &mut Context<'_>, timeline: &Timeline) {
    let duration = timeline.duration();
    for (track, lane) in (0..).zip(lanes(timeline)).filter(|(_, lane)| lane.is_on) {
        let has_keys = &*lane.kind == "property";
        let instants = || lane.items.iter().filter(|it| it.end.is_none()).map(|it| it.start);
        // The nearest key beyond each end still shapes the curve within.
        let shaping = [
            instants().filter(|&it| it <= Time::ZERO).max(),
            instants().filter(|&it| it >= duration).min(),
        ];
        let has_key_within = instants().any(|it| (Time::ZERO..=duration).contains(&it));
        let is_seen = has_key_within || shaping.iter().all(Option::is_some);
        for item in lane.items.iter().filter(|item| is_outside(item, duration)) {
            let (noun, outcome) = match (&*lane.kind, item.end) {
                (_, None) if has_keys && is_seen && shaping.contains(&Some(item.start)) => continue,
                (_, None) if has_keys => ("key", "the playhead never gets there"),
                (_, Some(_)) if has_keys => ("track", "it writes nothing"),
                ("signal", _) => ("marker", "it never fires, in play or on a skip"),
                ("audio", _) => ("cue", "it is never heard"),
                ("flow", _) => ("flow item", "the playhead never gets there"),
                _ => ("item", "it never shows"),
            };
            let name =
                if item.label.is_empty() { String::new() } else { format!(" `{}`", item.label) };
            let (start, end) = (item.start.as_seconds(), duration.as_seconds());
            let message = format!(
                "the {noun}{name} at {start} s lies outside the timeline, whose duration is {end} s"
            );
            let help = match item.start < Time::ZERO {
                true => "move it to 0 or later, or remove it",
                false => "move it earlier, or raise the timeline's `duration`",
            };
            let place = context.places.item(timeline, track, item.start, Some(&item.label));
            let fault = fault("outside-timeline", message, &place);
            context.faults.push(fault.with_outcome(outcome).with_help(help));
        }
    }
}

/// One that only overhangs an end is merely cut short there.
fn is_outside(item: &Item, duration: Time) -> bool {
    item.start > duration || item.start < Time::ZERO && item.end.is_none_or(|end| end <= Time::ZERO)
}
