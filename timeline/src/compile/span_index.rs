//! Finding the spans around a time without looking at the others.

use cueline_engine::Time;

use super::{Role, Span};

struct Node {
    start: Time,
    /// Its own reach, and the furthest of any in its subtree.
    reach: Time,
    furthest: Time,
    span: u32,
}

/// An interval tree: nodes by rising start, each the parent of the halves on either side of it.
#[derive(Default)]
pub(crate) struct SpanIndex(Box<[Node]>);

impl SpanIndex {
    pub fn new(spans: &[Span]) -> Self {
        let node = |(index, span): (u32, &Span)| {
            // What a child has left still counts after its clip.
            let reach = if matches!(span.role, Role::Child(_)) { Time::FOREVER } else { span.end };
            Node { start: span.start, reach, furthest: reach, span: index }
        };
        let mut nodes: Box<[Node]> = (0..).zip(spans).map(node).collect();
        nodes.sort_unstable_by_key(|node| (node.start, node.span));
        note_furthest(&mut nodes);
        Self(nodes)
    }

    /// Visits each span that has started by `time` and has not ended before it, by rising start
    /// and then index.
    pub fn around(&self, time: Time, visit: &mut impl FnMut(u32)) {
        around(&self.0, time, visit);
    }
}

fn note_furthest(nodes: &mut [Node]) -> Time {
    let (earlier, rest) = nodes.split_at_mut(nodes.len() / 2);
    let [node, later @ ..] = rest else { return -Time::FOREVER };
    node.furthest = node.reach.max(note_furthest(earlier)).max(note_furthest(later));
    node.furthest
}

fn around(nodes: &[Node], time: Time, visit: &mut impl FnMut(u32)) {
    let (earlier, rest) = nodes.split_at(nodes.len() / 2);
    let [node, later @ ..] = rest else { return };
    if node.furthest < time {
        return;
    }
    around(earlier, time, visit);
    if node.start <= time {
        if time <= node.reach {
            visit(node.span);
        }
        around(later, time, visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::Schedule;

    #[test]
    fn finds_what_a_scan_would() {
        let at = |flicks: i64| Time::from_flicks(flicks);
        for count in 0..40 {
            let mut schedule = Schedule::default();
            for index in 0..count {
                let start = index * index * 7 % 31;
                schedule.span(at(start), (index % 9 != 4).then(|| at(start + index % 6)), 0);
            }
            let (spans, index) = (&schedule.spans, SpanIndex::new(&schedule.spans));
            for time in (-1..40).map(at) {
                let mut wanted: Vec<u32> = (0..count as u32).collect();
                wanted.retain(|&it| {
                    (spans[it as usize].start..=spans[it as usize].end).contains(&time)
                });
                wanted.sort_by_key(|&it| spans[it as usize].start);
                let mut found = Vec::new();
                index.around(time, &mut |span| found.push(span));
                assert_eq!(found, wanted, "{count} spans at {time}");
            }
        }
    }
}
