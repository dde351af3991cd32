//! Roll, ripple and slip, and the cuts between shots.

use cueline_engine::{Diagnostic, Time, seconds};
use cueline_timeline::document::{Document, ItemAt, Timing, read_number, write_time};

use super::Workbench;

/// What dragging an item or its edge does to the items round it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    /// They stay.
    #[default]
    Trim,
    /// The one that meets the edge follows it.
    Roll,
    /// Those that come later on the track keep their distance.
    Ripple,
    /// The item stays too, and what it plays slides within it.
    Slip,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Start,
    End,
}

impl Workbench {
    /// The items of a track with their spans.
    pub(crate) fn spans_on(&self, track: usize) -> Vec<(ItemAt, (Time, Time))> {
        let count =
            self.timeline().and_then(|it| it.track(track).ok()).map_or(0, |it| it.items().len());
        let items = Vec::from_iter((0..count).map(|index| ItemAt { track, index }));
        items.iter().zip(self.spans(&items)).filter_map(|(&at, span)| Some((at, span?))).collect()
    }

    /// Moves one edge of an item to `time`.
    pub(crate) fn trim(
        &mut self,
        at: ItemAt,
        edge: Edge,
        time: Time,
        mode: Mode,
    ) -> Result<(), Diagnostic> {
        let mut others = self.spans_on(at.track);
        let Some(own) = others.iter().position(|it| it.0 == at) else { return Ok(()) };
        let (_, (start, end)) = others.remove(own);
        let move_edge = |timeline: &mut Document, at, edge| match edge {
            Edge::Start => timeline.trim_item(at, Some(time), None),
            Edge::End => timeline.trim_item(at, None, Some(time)),
        };
        let clips = others.iter().filter(|(_, span)| span.0 < span.1);
        let later = others.iter().filter(|(_, span)| span.0 > start).map(|it| it.0);
        self.edit(|timeline| {
            move_edge(timeline, at, edge)?;
            match (mode, edge) {
                (Mode::Roll, Edge::Start) => clips
                    .filter(|it| it.1.1 == start)
                    .try_for_each(|it| move_edge(timeline, it.0, Edge::End)),
                (Mode::Roll, Edge::End) => clips
                    .filter(|it| it.1.0 == end)
                    .try_for_each(|it| move_edge(timeline, it.0, Edge::Start)),
                (Mode::Ripple, Edge::Start) => {
                    timeline.move_items(&Vec::from_iter(later.chain([at])), start - time)
                }
                (Mode::Ripple, Edge::End) => {
                    timeline.move_items(&Vec::from_iter(later), time - end)
                }
                (Mode::Trim | Mode::Slip, _) => Ok(()),
            }
        })
    }

    /// Has what an item plays come later by a time, or its camera's keys, while the item stays.
    pub(crate) fn slip(&mut self, at: ItemAt, by: Time) -> Result<(), Diagnostic> {
        let (timeline, item) = (self.document()?, self.document()?.item(at)?);
        let (kind, pointer) = (timeline.track(at.track)?.kind(), timeline.item_pointer(at)?);
        let (keys, mut slipped) = (item.pointer("/camera/keys").is_some(), item.clone());
        if keys {
            slipped["camera"] = cueline_timeline::document::shifted(item, by)["camera"].take();
        } else if matches!(kind.as_str(), "animation" | "audio") || item["subdirector"] == true {
            let rate =
                read_number(&item[if kind == "audio" { "pitch" } else { "speed" }]).unwrap_or(1.0);
            let skipped = seconds(read_number(&item["clipIn"]).unwrap_or(0.0)) - by.scaled(rate);
            if skipped <= Time::ZERO && item["clipIn"].is_null() {
                return Err(Diagnostic::error("it already plays from the start of its source"));
            }
            slipped["clipIn"] = write_time(skipped.max(Time::ZERO));
        } else {
            return Err(Diagnostic::error("this item has no source to slip"));
        }
        self.edit(|timeline| timeline.set(&pointer, slipped))
    }

    /// When shots begin and end, in order, with both ends of the timeline.
    pub(crate) fn cuts(&self) -> Vec<Time> {
        let tracks = self
            .timeline()
            .into_iter()
            .flat_map(Document::tracks)
            .filter(|it| it.kind() == "camera");
        let shots = tracks.flat_map(|it| it.items()).filter_map(Timing::of);
        let edges = shots.flat_map(|it| [Some(it.start), it.end]).flatten();
        let mut cuts = Vec::from_iter(edges.chain([Time::ZERO, self.duration()]));
        cuts.sort_unstable();
        cuts
    }

    /// Moves the playhead to the next cut, or to the last.
    pub(crate) fn go_to_cut(&mut self, is_next: bool) {
        let mut cuts = self.cuts().into_iter();
        let cut = if is_next {
            cuts.find(|&it| it > self.playhead)
        } else {
            cuts.rfind(|&it| it < self.playhead)
        };
        cut.into_iter().for_each(|cut| self.scrub(cut));
    }
}
