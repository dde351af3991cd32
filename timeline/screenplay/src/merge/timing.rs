//! How time differs between the last staging, the edited file, the new staging and the result.

use std::collections::HashMap;

use cueline_engine::{Time, seconds};
use cueline_timeline::document::Timing;
use indexmap::IndexMap;
use serde_json::Value;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::shift::{Shift, Span};
use super::{Prefer, list, time};
use crate::record::Record;

pub struct Shifts {
    /// From the last staging to the file.
    pub edited: Shift,
    /// From the file, and from the new staging, to the result.
    pub kept: Shift,
    pub staged: Shift,
    /// Where in the file the lines are that the screenplay has lost, by rising start.
    cut: Vec<(Span, String)>,
}

/// A line that the file has in the order in which it was staged.
struct Anchor {
    was: Span,
    is: Span,
    /// The pause since the anchor before, as it was and as it is.
    pauses: [Time; 2],
}

/// The span and the text of each line, by its id and by rising start. The end counts as one.
fn lines(timeline: &Value) -> IndexMap<&str, (Span, &Value)> {
    let tracks = list(&timeline["tracks"]).iter().filter(|it| it["type"] == "dialogue");
    let lines = tracks.flat_map(|it| list(&it["lines"])).rev().filter_map(|line| {
        let timing = Timing::of(line)?;
        Some((line["id"].as_str()?, ([timing.start, timing.end?], &line["text"])))
    });
    let end = time(&timeline["duration"]).map(|it| ("", ([it; 2], &Value::Null)));
    let mut lines = IndexMap::from_iter(lines.chain(end));
    lines.sort_by(|_, one, _, other| one.0.cmp(&other.0));
    lines
}

impl Shifts {
    pub fn new(old: &Record, file: &Value, new: &Record, prefer: Prefer) -> Self {
        let [before, in_file, now] = [&old.timeline, file, &new.timeline].map(lines);
        let order = [&before, &in_file].map(|it| Vec::from_iter(it.keys().copied()));
        let same = capture_diff_slices(Algorithm::Myers, &order[0], &order[1]);
        let (mut anchors, mut ends) = (HashMap::new(), [Time::ZERO; 2]);
        for &id in same
            .iter()
            .filter(|it| it.tag() == DiffTag::Equal)
            .flat_map(|it| &order[0][it.old_range()])
        {
            let (was, is) = (before[id].0, in_file[id].0);
            anchors.insert(id, Anchor { was, is, pauses: [was[0] - ends[0], is[0] - ends[1]] });
            ends = [was[1], is[1]];
        }

        let (mut staged, mut kept, mut ends) = (Vec::new(), Vec::new(), [Time::ZERO; 2]);
        for (id, &(span, text)) in &now {
            // One that a person has deleted, or moved far, has no say in where the others go.
            let comes_back = |was: &Value| {
                was != text && !in_file.contains_key(id) && prefer == Prefer::Screenplay
            };
            let anchor = anchors.get(id);
            if anchor.is_none() && before.get(id).is_some_and(|it| !comes_back(it.1)) {
                continue;
            }
            let (pause, length) = (span[0] - ends[0], span[1] - span[0]);
            let start = ends[1] + anchor.map_or(pause, |it| it.pause(pause));
            let end = start + anchor.map_or(length, |it| it.length(length));
            staged.push((span, [start, end]));
            kept.extend(anchor.map(|it| (it.is, [start, end])));
            ends = [span[1], end];
        }
        let edited = Shift::from_iter(anchors.values().map(|it| (it.was, it.is)));
        let staged = Shift::from_iter(staged);

        // What is added to a walk or a pause goes with that, as with a line.
        let spans = HashMap::<_, _>::from_iter(
            new.beats.iter().filter_map(|it| Some((&it.id, it.during?))),
        );
        let carried = |span: [f64; 2], shift: &Shift| span.map(|it| shift.of(seconds(it)));
        kept.extend(old.beats.iter().filter_map(|it| {
            Some((carried(it.during?, &edited), carried(*spans.get(&it.id)?, &staged)))
        }));
        let cut = in_file.iter().filter(|it| before.contains_key(it.0) && !now.contains_key(it.0));
        Self {
            edited,
            kept: Shift::from_iter(kept),
            staged,
            cut: cut.map(|(id, it)| (it.0, id.to_string())).collect(),
        }
    }

    /// The id of the line that was said at a time of the file, if it is cut.
    pub fn cut_at(&self, time: Time) -> Option<&str> {
        let (span, id) = self.cut[..self.cut.partition_point(|it| it.0[0] <= time)].last()?;
        (time < span[1]).then_some(id)
    }
}

impl Anchor {
    /// A newly staged pause, with what a person added or took away. Time that the screenplay has lost
    /// too is not taken away twice.
    fn pause(&self, staged: Time) -> Time {
        let [was, is] = self.pauses;
        if is >= was { staged + (is - was) } else { (staged - (was - is)).max(staged.min(is)) }
    }

    fn length(&self, staged: Time) -> Time {
        let [was, is] = [self.was, self.is].map(|[start, end]| end - start);
        (staged + (is - was)).max(staged.min(is))
    }
}
