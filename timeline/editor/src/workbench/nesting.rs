//! Sub-director clips: making one of a selection, and giving a new one all that it needs.

use cueline_engine::Diagnostic;
use cueline_timeline::document::{Document, ItemAt, escape, shifted, write_time};
use serde_json::{Value, json};

use super::{Workbench, blank};
use crate::library::{reference, stem};

impl Workbench {
    /// Moves the selected items into a new timeline beside this one, and puts a clip of that in
    /// their place.
    pub fn nest_selected(&mut self) -> Result<(), Diagnostic> {
        let (items, parent) = (self.selected_items(), self.document()?);
        let spans = Vec::from_iter(self.spans(&items).into_iter().flatten());
        let range = spans.iter().map(|it| it.0).min().zip(spans.iter().map(|it| it.1).max());
        let (start, end) = range.ok_or_else(|| Diagnostic::error("select the items to nest"))?;
        let mut tracks = Vec::new();
        for on_track in items.chunk_by(|one, other| one.track == other.track) {
            let written = parent.track(on_track[0].track)?;
            let moved = on_track.iter().map(|at| shifted(&written.items()[at.index], -start));
            let mut track = written.value().clone();
            track[written.list_name()] = moved.collect();
            // A property track has a span of its own.
            tracks.push(shifted(&track, -start));
            if on_track.iter().any(|at| {
                ["jump", "label"].iter().any(|it| written.items()[at.index].get(it).is_some())
            }) {
                return Err(Diagnostic::error(
                    "jumps and labels work only in the outermost timeline",
                ));
            }
        }
        let mut child = self.new_child()?;
        child.set("/duration", write_time((end - start).max(self.frame_length())))?;
        for field in ["frameRate", "slots", "strings"] {
            parent
                .timeline()
                .get(field)
                .map_or(Ok(()), |it| child.set(&format!("/{field}"), it.clone()))?;
        }
        child.set("/tracks", tracks)?;
        let child = Document::from_value(child.path(), child.value())?;
        let clip = json!({ "start": write_time(start), "subdirector": true, "timeline": reference(child.path(), parent.path()) });
        let (file, emptied) = (parent.path().to_owned(), self.selected_tracks());
        let track = self.change(|files| {
            let track = json!({ "type": "control", "name": stem(child.path()), "clips": [clip] });
            files.add(child);
            let parent = files.open(&file)?;
            parent.remove_items(&items)?;
            for track in emptied.into_iter().rev() {
                if parent.track(track)?.items().is_empty() {
                    parent.remove_track(track)?;
                }
            }
            parent.add_track(track)
        })?;
        self.select_items([ItemAt { track, index: 0 }]);
        Ok(())
    }

    fn new_child(&self) -> Result<Document, Diagnostic> {
        let parent = self.document()?.path();
        blank::timeline(parent, &format!("{}-part", stem(parent)), |it| {
            self.files.get(it).is_some()
        })
    }

    /// Gives a sub-director clip a timeline if it would have none but its parent's, and an entity
    /// for each slot that it would leave empty.
    pub(super) fn complete_clip(&mut self, at: ItemAt) -> Result<(), Diagnostic> {
        let (file, pointer) = (self.level()?.file.clone(), self.document()?.item_pointer(at)?);
        let has_director = self
            .target_of_track(at.track)
            .is_some_and(|it| self.control_job(it) == Some("subdirector"));
        if !has_director
            && self.document()?.item(at)?["timeline"].as_str().is_none_or(str::is_empty)
        {
            let child = self.new_child()?;
            self.change(|files| {
                let written = reference(child.path(), &file);
                files.add(child);
                files.open(&file)?.set(&format!("{pointer}/timeline"), written)
            })?;
        }
        self.settle();
        let mut trail = self.trail.clone();
        trail.entered.push(at);
        let levels = trail.levels(&self.stage, &self.outline, &mut self.files);
        let Some(child) = levels.get(self.levels.len()) else { return Ok(()) };
        let slots = self.files.get(&child.file).and_then(|it| it.timeline()["slots"].as_array());
        let names = slots.into_iter().flatten().filter_map(|it| it["name"].as_str());
        let empty = names.filter(|it| !child.slots.contains_key(*it));
        let bindings =
            Vec::from_iter(empty.filter_map(|it| Some((escape(it), self.likely_actor(it)?))));
        self.edit(|timeline| {
            bindings.into_iter().try_for_each(|(slot, path)| {
                timeline.put(&format!("{pointer}/bindings/{slot}"), path)
            })
        })
    }

    /// The path of whoever another director has in a slot of this name, or else has that name.
    fn likely_actor(&self, slot: &str) -> Option<Value> {
        let nodes = self.outline.nodes();
        let bound = nodes.iter().find_map(|it| {
            let path =
                self.scene().get(&format!("{}/director/bindings/{}", it.pointer, escape(slot)))?;
            self.world().find(path.as_str()?).is_ok().then_some(path)
        });
        bound.or_else(|| {
            Some(nodes.iter().find(|it| it.name.eq_ignore_ascii_case(slot))?.path.as_str().into())
        })
    }
}
