//! The open documents, with one history of undo steps across them all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_timeline::document::Document;

#[derive(Default)]
struct Step {
    /// Each of these documents has one undo step of its own for it.
    changed: Vec<PathBuf>,
    created: Vec<PathBuf>,
    /// What was `created`, while the step is undone.
    shelved: Vec<Document>,
    /// The file that was renamed once the rest was done, and its new path.
    moved: Option<[PathBuf; 2]>,
}

pub struct Files {
    scene: Document,
    timelines: BTreeMap<PathBuf, Document>,
    undo: Vec<Step>,
    redo: Vec<Step>,
    revision: u64,
}

impl Files {
    pub fn new(scene: Document) -> Self {
        Self { scene, timelines: BTreeMap::new(), undo: Vec::new(), redo: Vec::new(), revision: 0 }
    }

    pub fn scene(&self) -> &Document {
        &self.scene
    }

    pub fn scene_mut(&mut self) -> &mut Document {
        &mut self.scene
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Document> {
        [&self.scene].into_iter().chain(self.timelines.values())
    }

    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.timelines.get(path).or((self.scene.path() == path).then_some(&self.scene))
    }

    /// The document at `path`, opened if need be. Change it only within [`Self::change`].
    pub fn open(&mut self, path: &Path) -> Result<&mut Document, Diagnostic> {
        use std::collections::btree_map::Entry;
        if self.scene.path() == path {
            return Ok(&mut self.scene);
        }
        Ok(match self.timelines.entry(path.into()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(free) => free.insert(Document::open(path)?),
        })
    }

    /// Adds a document that is not on disk yet.
    pub fn add(&mut self, timeline: Document) {
        self.timelines.insert(timeline.path().into(), timeline);
    }

    pub fn texts(&self) -> Vec<(PathBuf, String)> {
        self.all().map(|it| (it.path().into(), it.text().into())).collect()
    }

    /// Grows with every change, undo and redo.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Takes back all steps but the first `steps`, for good.
    pub fn abandon(&mut self, steps: usize) {
        while self.undo.len() > steps {
            self.undo();
            self.redo.clear();
        }
    }

    pub fn undo_steps(&self) -> usize {
        self.undo.len()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Makes all that `edits` does one step, in however many files. If it fails, none of it is done.
    pub fn change<T>(
        &mut self,
        edits: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let before: BTreeMap<PathBuf, _> =
            self.all().map(|it| (it.path().into(), (it.undo_steps(), it.revision()))).collect();
        let outcome = edits(self);
        let (mut step, mut is_touched) = (Step::default(), false);
        for document in [&mut self.scene].into_iter().chain(self.timelines.values_mut()) {
            let known = before.get(document.path());
            if known.is_none() && !document.path().exists() {
                step.created.push(document.path().into());
            }
            let (steps, revision) = known.copied().unwrap_or_default();
            is_touched |= document.undo_steps() > steps && document.revision() != revision;
            while document.undo_steps() > steps + 1 {
                document.join_last_steps();
            }
            if document.undo_steps() > steps {
                step.changed.push(document.path().into());
            }
        }
        if is_touched || !step.created.is_empty() {
            self.revision += 1;
            self.redo.clear();
        }
        if outcome.is_err() {
            self.take_back(&mut step);
        } else if !step.changed.is_empty() || !step.created.is_empty() {
            self.undo.push(step);
        }
        outcome
    }

    /// Makes the last two steps one. If the second took back the first, neither is left.
    pub fn join_last_steps(&mut self) {
        let [.., _, _] = self.undo[..] else { return };
        let (Some(last), Some(mut step)) = (self.undo.pop(), self.undo.pop()) else { return };
        step.created.extend(last.created);
        step.moved = step.moved.or(last.moved);
        for path in last.changed {
            let Some(place) = step.changed.iter().position(|it| *it == path) else {
                step.changed.push(path);
                continue;
            };
            let Ok(document) = self.open(&path) else { continue };
            let steps = document.undo_steps();
            document.join_last_steps();
            if document.undo_steps() + 2 == steps {
                step.changed.remove(place);
            }
        }
        if !step.changed.is_empty() || !step.created.is_empty() {
            self.undo.push(step);
        }
    }

    /// Makes a rename the end of a step: of the last one, if that `has_edits` for it.
    pub fn add_move(&mut self, moved: [PathBuf; 2], has_edits: bool) {
        self.follow_move(&moved);
        let step = self.undo.pop_if(|_| has_edits).unwrap_or_default();
        self.undo.push(Step { moved: Some(moved), ..step });
        self.redo.clear();
        self.revision += 1;
    }

    /// The rename that an undo, or else a redo, needs on disk.
    pub fn next_move(&self, is_undo: bool) -> Option<[PathBuf; 2]> {
        let [from, to] = if is_undo { &self.undo } else { &self.redo }.last()?.moved.clone()?;
        Some(if is_undo { [to, from] } else { [from, to] })
    }

    fn follow_move(&mut self, [from, to]: &[PathBuf; 2]) {
        if self.scene.path() == from {
            self.scene.set_path(to);
        } else if let Some(mut document) = self.timelines.remove(from) {
            document.set_path(to);
            self.add(document);
        }
    }

    /// False if there is nothing to undo.
    pub fn undo(&mut self) -> bool {
        self.next_move(true).iter().for_each(|moved| self.follow_move(moved));
        let Some(mut step) = self.undo.pop() else { return false };
        self.take_back(&mut step);
        self.revision += 1;
        self.redo.push(step);
        true
    }

    pub fn redo(&mut self) -> bool {
        let Some(mut step) = self.redo.pop() else { return false };
        step.shelved.drain(..).for_each(|document| self.add(document));
        for path in &step.changed {
            _ = self.open(path).map(Document::redo);
        }
        step.moved.iter().for_each(|moved| self.follow_move(moved));
        self.revision += 1;
        self.undo.push(step);
        true
    }

    fn take_back(&mut self, step: &mut Step) {
        for path in &step.changed {
            _ = self.open(path).map(Document::undo);
        }
        step.shelved = step.created.iter().filter_map(|it| self.timelines.remove(it)).collect();
    }
}
