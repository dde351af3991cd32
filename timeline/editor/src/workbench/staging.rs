//! Keeping the world level with the documents.

use std::thread::JoinHandle;

use cueline_engine::Diagnostic;

use super::Workbench;
use crate::outline::Outline;
use crate::stage::{Recipe, Stage};

/// A timeline of more bytes than this takes longer than a frame to compile.
const LONG: usize = 50_000;

/// Builds the next stage on another thread, while the last one still shows.
#[derive(Default)]
pub struct Understudy {
    /// A program that calls the workbench itself expects the world to be up to date at once.
    is_allowed: bool,
    job: Option<JoinHandle<Result<Stage, Diagnostic>>>,
}

impl Workbench {
    /// Lets the world lag a moment behind the edits of a long timeline, so that no frame waits for it.
    pub(crate) fn allow_lag(&mut self) {
        self.understudy.is_allowed = true;
    }

    /// Ends any such lag, before the world is read for an edit or a save.
    pub(super) fn settle(&mut self) {
        if self.lags() {
            self.understudy = Understudy::default();
            self.refresh();
            self.allow_lag();
        }
    }

    pub(crate) fn lags(&self) -> bool {
        let unread = self.stage.unread(&self.files);
        let is_long = |path, text: &str| path != self.scene().path() && text.len() > LONG;
        self.understudy.is_allowed
            && !(self.is_playing || self.stage.is_spent || unread.is_empty())
            && self.stage.refusals.is_empty()
            && unread.iter().all(|it| is_long(it.path(), it.text()))
    }

    /// True while the world lags.
    pub(super) fn tend_understudy(&mut self) -> bool {
        if let Some(job) = self.understudy.job.take_if(|job| job.is_finished()) {
            match job.join() {
                Ok(Ok(new)) => self.take_stage(Ok(new)),
                // Reading the one file says best what is wrong with it.
                _ => self.settle(),
            }
            self.refresh();
        }
        let lags = self.lags();
        if lags && self.understudy.job.is_none() {
            let recipe = Recipe::new(&self.setup, &self.files, &self.solo);
            self.understudy.job = std::thread::Builder::new().spawn(|| recipe.build()).ok();
        }
        lags
    }

    /// Makes the world, and all that is read from it, agree with the documents and the playhead.
    pub(super) fn refresh(&mut self) {
        let lags = self.lags();
        if !lags {
            self.understudy.job = None;
            let is_stale = !self.stage.catch_up(&self.files, &self.solo);
            if is_stale || self.stage.is_spent && !self.is_playing {
                self.rebuild();
            }
        }
        self.levels = self.trail.levels(&self.stage, &self.outline, &mut self.files);
        let (driver, sequel) =
            (self.levels.first().map(|it| it.entity), self.trail.sequel.as_ref());
        // What the last director wrote would otherwise stay.
        if self
            .stage
            .driver
            .is_some_and(|last| Some(last) != driver || self.stage.sequel() != sequel)
        {
            self.rebuild();
            self.levels = self.trail.levels(&self.stage, &self.outline, &mut self.files);
        }
        if let Some(first) =
            self.levels.first().filter(|_| self.stage.sequel() != self.trail.sequel.as_ref())
        {
            self.stage.play_sequel(first.entity, &first.file, &first.slots);
        }
        self.prune_selection();
        self.pose();
    }

    pub(super) fn rebuild(&mut self) {
        self.understudy.job = None;
        self.take_stage(Recipe::new(&self.setup, &self.files, &self.solo).build());
    }

    fn take_stage(&mut self, new: Result<Stage, Diagnostic>) {
        if let Some(old) = self.stage.replace(new, &self.files) {
            // Freeing a large world takes a while too.
            std::thread::Builder::new().spawn(|| drop(old)).ok();
        }
        let new = Outline::of(self.files.scene(), self.stage.world());
        let old = std::mem::replace(&mut self.outline, new);
        for pointer in [&mut self.trail.director, &mut self.selection.entity] {
            *pointer = pointer.as_ref().and_then(|it| self.outline.successor(&old, it));
        }
    }
}
