//! All that the editor can do, with no UI.

mod arranging;
mod blank;
mod entities;
mod keying;
mod nesting;
mod new_items;
mod opening;
mod renaming;
mod saving;
mod selection;
mod shots;
mod sources;
mod spots;
mod staging;
mod story;
mod tracks;
mod transport;
mod trimming;

use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;

use cueline_engine::{Diagnostic, Time, World};
use cueline_timeline::document::Document;
use cueline_timeline::lint::Finding;
use serde_json::Value;

pub use self::entities::NewEntity;
pub(crate) use self::keying::rounded;
use self::saving::Saving;
use self::selection::Selection;
pub(crate) use self::selection::Subject;
pub(crate) use self::sources::Source;
pub(crate) use self::spots::Spot;
use self::staging::Understudy;
use self::story::Story;
use self::tracks::Locked;
pub(crate) use self::trimming::{Edge, Mode};
use crate::Setup;
use crate::checker::Checker;
use crate::files::Files;
use crate::library::Library;
use crate::outline::Outline;
use crate::stage::{Recipe, Solo, Stage};
use crate::trail::{Ground, Level, Trail};

/// A scene or an effect that is open for editing, with the timelines that it plays.
///
/// Edits change the documents, and the [`world`](Self::world) is made from those. Nothing flows the
/// other way, so neither a scrub nor a preview can reach a file. Each call that edits is one undo
/// step, and one that fails changes nothing.
pub struct Workbench {
    setup: Setup,
    pub(crate) files: Files,
    pub(crate) stage: Stage,
    pub(crate) outline: Outline,
    trail: Trail,
    /// The timelines along the trail. The last is the one being edited.
    pub(crate) levels: Vec<Level>,
    pub(crate) selection: Selection,
    pub(crate) library: Library,
    pub(crate) checker: Checker,
    saving: Saving,
    story: Story,
    solo: Solo,
    understudy: Understudy,
    /// That of the timeline being edited.
    schema: OnceCell<Value>,
    /// In the time of the timeline being edited.
    playhead: Time,
    /// What a preview goes round in.
    pub(crate) loop_range: Option<Range<Time>>,
    is_playing: bool,
    /// Whether a change to any field of an entity is keyed, and not only to one that has a track.
    pub(crate) is_recording: bool,
}

impl Workbench {
    fn new(files: Files, setup: Setup) -> Result<Self, Diagnostic> {
        let stage = Recipe::new(&setup, &files, &Solo::default()).build()?;
        let mut bench = Self {
            outline: Outline::of(files.scene(), stage.world()),
            library: Library::new(setup.project_folder(files.scene().path())),
            trail: Trail::default(),
            levels: Vec::new(),
            selection: Selection::default(),
            checker: Checker::default(),
            saving: Saving::default(),
            story: Story::default(),
            solo: Solo::default(),
            understudy: Understudy::default(),
            schema: OnceCell::new(),
            playhead: Time::ZERO,
            loop_range: None,
            is_playing: false,
            is_recording: false,
            setup,
            files,
            stage,
        };
        bench.follow_longest();
        Ok(bench)
    }

    /// The scene's file, or the effect's.
    pub fn scene(&self) -> &Document {
        self.files.scene()
    }

    /// The timeline being edited: that of the director which is followed, or of a clip that was
    /// [entered](Self::enter). For an effect it is the effect's own file.
    pub fn timeline(&self) -> Option<&Document> {
        self.files.get(&self.levels.last()?.file)
    }

    /// The scene as it looks at the playhead. Its entities last until the next edit or scrub.
    pub fn world(&self) -> &World {
        self.stage.world()
    }

    /// Edits the [`timeline`](Self::timeline).
    pub fn edit<T>(
        &mut self,
        edits: impl FnOnce(&mut Document) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let file = self.level()?.file.clone();
        self.edit_file(&file, edits)
    }

    /// Edits the [`scene`](Self::scene).
    pub fn edit_scene<T>(
        &mut self,
        edits: impl FnOnce(&mut Document) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        self.change(|files| files.scene_mut().group(edits))
    }

    /// Takes back the last edit, in whichever files it was. False if there is none.
    pub fn undo(&mut self) -> bool {
        self.travel(true)
    }

    /// Makes again the last edit that was taken back. False if there is none.
    pub fn redo(&mut self) -> bool {
        self.travel(false)
    }

    /// What `cueline check` would say of the files as they stand. It waits for the check.
    pub fn findings(&mut self) -> &[Finding] {
        self.checker.catch_up(&self.setup, &self.files);
        self.checker.findings()
    }

    /// Lets `dt` of real time pass, for the preview, the autosave and the watch on the disk.
    /// An [`Editor`](crate::Editor) calls it each frame. An error is from saving or reloading.
    pub fn advance(&mut self, dt: Time) -> Result<(), Diagnostic> {
        self.advance_preview(dt);
        if !self.tend_understudy() {
            self.checker.poll(&self.setup, &self.files);
        }
        self.tend_files(dt)
    }

    pub(crate) fn edit_file<T>(
        &mut self,
        file: &Path,
        edits: impl FnOnce(&mut Document) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        self.change(|files| files.open(file)?.group(edits))
    }

    pub(crate) fn level(&self) -> Result<&Level, Diagnostic> {
        self.levels.last().ok_or_else(no_timeline)
    }

    pub(crate) fn document(&self) -> Result<&Document, Diagnostic> {
        self.timeline().ok_or_else(no_timeline)
    }

    pub(crate) fn ground(&self) -> Ground<'_> {
        Ground { stage: &self.stage, outline: &self.outline, scene: self.files.scene() }
    }

    /// Makes all that `edits` does one undo step. If it fails, none of it is done.
    pub(crate) fn in_one_step<T>(
        &mut self,
        edits: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let steps = self.files.undo_steps();
        let outcome = edits(self);
        if outcome.is_err() && self.files.undo_steps() > steps {
            self.files.abandon(steps);
            self.refresh();
        }
        while self.files.undo_steps() > steps + 1 {
            self.files.join_last_steps();
        }
        outcome
    }

    /// It is refused if it would change what is on a locked track.
    fn change<T>(
        &mut self,
        edits: impl FnOnce(&mut Files) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let locked = self.timeline().map(Locked::of).unwrap_or_default();
        self.change_any(|files| edits(files).and_then(|it| locked.check(files).map(|()| it)))
    }

    fn change_any<T>(
        &mut self,
        edits: impl FnOnce(&mut Files) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let (revision, soloed) = (self.files.revision(), self.soloed());
        let outcome = self.files.change(edits);
        if self.files.revision() != revision {
            self.follow_solo(soloed);
            self.saving.note_edit();
            self.refresh();
        }
        outcome
    }

    fn travel(&mut self, is_undo: bool) -> bool {
        let counts = |bench: &Self| -> Vec<usize> {
            let tracks = bench.timeline().into_iter().flat_map(Document::tracks);
            tracks.map(|it| it.items().len()).collect()
        };
        let (before, soloed) = (counts(self), self.soloed());
        let step = |files: &mut Files| if is_undo { files.undo() } else { files.redo() };
        let is_done = match self.files.next_move(is_undo) {
            Some(moved) => self.move_file(moved, |files| _ = step(files)).is_ok(),
            None => step(&mut self.files),
        };
        if !is_done {
            return false;
        }
        self.follow_solo(soloed);
        self.saving.note_edit();
        self.refresh();
        // Items are known by their places, which have then shifted.
        if counts(self) != before && !self.selection.items.is_empty() {
            self.select_items([]);
        }
        true
    }
}

fn no_timeline() -> Diagnostic {
    Diagnostic::error("no timeline is open").with_help("select a director, or add one")
}
