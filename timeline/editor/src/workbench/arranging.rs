//! Commands on the selected items.

use std::collections::BTreeSet;

use cueline_engine::assets::parse_value;
use cueline_engine::{Diagnostic, Time};
use cueline_timeline::document::{Document, ItemAt, Timing, shifted};
use cueline_timeline::lint::Lint;
use serde_json::{Value, json};

use super::{Subject, Workbench};

impl Workbench {
    /// Removes what was selected last: items, a track or an entity.
    pub fn remove_selected(&mut self) -> Result<(), Diagnostic> {
        let items = self.selected_items();
        match (self.selection.subject, self.selection.track, self.selection.entity.clone()) {
            (Subject::Items, ..) => self.edit(|it| it.remove_items(&items))?,
            (Subject::Track, Some(track), _) => self.edit(|it| it.remove_track(track))?,
            (Subject::Entity, _, Some(pointer)) => self.edit_scene(|it| it.remove(&pointer))?,
            _ => {}
        }
        self.select_items([]);
        Ok(())
    }

    /// Inserts `length` of time at `at`, or with a negative one removes as much, in the timeline and
    /// in those that it is playing there. It is refused if one of them is also played elsewhere.
    pub fn ripple(&mut self, at: Time, length: Time) -> Result<(), Diagnostic> {
        let places = [self.scene().path(), self.setup.project_folder(self.scene().path())];
        let ripples = self.lint().ripples(places, &self.level()?.file, at, length)?;
        self.change(|files| ripples.iter().try_for_each(|it| it.apply(files.open(&it.file)?)))
    }

    /// One that reads the documents as they stand.
    pub(super) fn lint(&self) -> Lint {
        let lint = Lint::new().with_project_folder(self.setup.project_folder(self.scene().path()));
        self.files.texts().into_iter().fold(lint, |lint, (path, text)| lint.with_file(path, text))
    }

    /// The selected items as text for a clipboard; `None` if there are none.
    pub fn copy(&self) -> Option<String> {
        let timeline = self.timeline().filter(|_| !self.selection.items.is_empty())?;
        let entry = |&at: &ItemAt| {
            let (track, item) = (timeline.track(at.track).ok()?, timeline.item(at).ok()?);
            let mut header = track.value().as_object()?.clone();
            header.retain(|field, _| field != track.list_name() && field != "id");
            Some(json!({ "from": at.track, "track": header, "item": item }))
        };
        let items: Vec<_> = self.selection.items.iter().filter_map(entry).collect();
        Some(json!({ "cuelineItems": items }).to_string())
    }

    /// Adds what [`copy`](Self::copy) gave, from the playhead on, and selects it.
    ///
    /// Items of one track go on the selected track if that is of their kind. Others go on a track
    /// with the same kind, target and property, which is added if there is none.
    pub fn paste(&mut self, text: &str) -> Result<(), Diagnostic> {
        let copied = parse_value(text).unwrap_or_default();
        let entries = copied["cuelineItems"].as_array().map_or(&[][..], Vec::as_slice);
        let first = entries.iter().filter_map(|it| Some(Timing::of(&it["item"])?.start)).min();
        let first =
            first.ok_or_else(|| Diagnostic::error("the clipboard has no timeline items"))?;
        let is_one_track = entries.iter().all(|it| it["from"] == entries[0]["from"]);
        let (by, chosen) = (self.frame() - first, self.selection.track.filter(|_| is_one_track));
        let added = self.edit(|timeline| {
            let mut items = Vec::new();
            for entry in entries {
                items.push((track_for(timeline, entry, chosen)?, shifted(&entry["item"], by)));
            }
            timeline.add_items(items)
        })?;
        self.select_items(added);
        Ok(())
    }

    /// Adds copies of the selected items right after them, or of the selected entity beside it, and
    /// selects those.
    pub fn duplicate(&mut self) -> Result<(), Diagnostic> {
        if self.selection.subject == Subject::Entity {
            return self.duplicate_entity();
        }
        let items = self.selected_items();
        let spans: Vec<_> = self.spans(&items).into_iter().flatten().collect();
        let starts = spans.iter().map(|span| span.0).min();
        let Some((start, end)) = starts.zip(spans.iter().map(|span| span.1).max()) else {
            return Ok(());
        };
        // A copy of an instant would hide under its original.
        let ends_in_instant = spans.contains(&(end, end));
        let by = end - start + Time::SECOND.scaled(if ends_in_instant { 0.5 } else { 0.0 });
        let added = self.edit(|timeline| {
            let copy = |&at: &ItemAt| Ok((at.track, shifted(timeline.item(at)?, by)));
            timeline.add_items(items.iter().map(copy).collect::<Result<_, Diagnostic>>()?)
        })?;
        self.select_items(added);
        Ok(())
    }

    /// Cuts in two the selected clips that the playhead is on, or with none selected, all of them.
    pub fn split(&mut self) -> Result<(), Diagnostic> {
        let (time, selected) = (self.frame(), self.selected_items());
        let mut clips = if selected.is_empty() { self.all_items() } else { selected };
        let mut spans = self.spans(&clips).into_iter();
        clips.retain(|_| {
            spans.next().flatten().is_some_and(|(start, end)| start < time && time < end)
        });
        clips.retain(|at| {
            self.document()
                .and_then(|it| it.track(at.track))
                .is_ok_and(|it| !super::tracks::is_locked(it))
        });
        if clips.is_empty() {
            return Err(Diagnostic::error("there is no clip to split at the playhead"));
        }
        let first_parts: Vec<_> =
            clips.iter().map(|&at| self.document()?.item(at).cloned()).collect::<Result<_, _>>()?;
        self.edit(|timeline| {
            // Each split shifts the places in its track, so a clip is found again by what it says.
            for (at, clip) in clips.iter().zip(&first_parts) {
                let index = timeline.track(at.track)?.items().iter().position(|it| it == clip);
                timeline.split_item(ItemAt { index: index.unwrap_or(at.index), ..*at }, time)?;
            }
            Ok(())
        })?;
        self.select_items([]);
        Ok(())
    }

    /// Moves the selected items by a time, and to another track of their kind if one is given.
    pub(crate) fn move_selected(&mut self, by: Time, to: Option<usize>) -> Result<(), Diagnostic> {
        let items = self.selected_items();
        let moved = self.edit(|timeline| {
            let Some(track) = to else { return timeline.move_items(&items, by).map(|()| items) };
            let copy = |&at: &ItemAt| Ok((track, shifted(timeline.item(at)?, by)));
            let copies = items.iter().map(copy).collect::<Result<_, Diagnostic>>()?;
            timeline.remove_items(&items)?;
            timeline.add_items(copies)
        })?;
        self.select_items(moved);
        Ok(())
    }

    pub(crate) fn all_items(&self) -> Vec<ItemAt> {
        let tracks = self.timeline().into_iter().flat_map(Document::tracks).enumerate();
        tracks
            .flat_map(|(track, it)| (0..it.items().len()).map(move |index| ItemAt { track, index }))
            .collect()
    }

    /// The tracks on which the selected items lie.
    pub(crate) fn selected_tracks(&self) -> BTreeSet<usize> {
        self.selection.items.iter().map(|item| item.track).collect()
    }
}

fn track_for(
    timeline: &mut Document,
    entry: &Value,
    chosen: Option<usize>,
) -> Result<usize, Diagnostic> {
    let agrees = |track: usize, fields: &[&str]| {
        let track = timeline.track(track).map(|it| it.value());
        track.is_ok_and(|track| fields.iter().all(|&field| track[field] == entry["track"][field]))
    };
    let source = entry["from"].as_u64().map(|from| from as usize);
    let mut tracks = source.into_iter().chain(0..timeline.tracks().len());
    let found = chosen
        .filter(|&track| agrees(track, &["type"]))
        .or_else(|| tracks.find(|&track| agrees(track, &["type", "target", "property"])));
    found.map_or_else(|| timeline.add_track(entry["track"].clone()), Ok)
}
