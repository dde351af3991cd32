//! All that the editor can do, with no UI.

mod arranging;
mod blank;
mod entities;
mod keying;
mod new_items;
mod saving;
mod selection;
mod transport;

use std::path::{Path, PathBuf};

use cueline_engine::assets::Place;
use cueline_engine::{Diagnostic, Time, World};
use cueline_timeline::document::Document;
use cueline_timeline::lint::Finding;
use cueline_timeline::schema::FileKind;

pub use self::entities::NewEntity;
pub(crate) use self::keying::rounded;
use self::saving::Saving;
use self::selection::Selection;
pub(crate) use self::selection::Subject;
use crate::Setup;
use crate::checker::Checker;
use crate::files::Files;
use crate::library::Library;
use crate::outline::Outline;
use crate::stage::Stage;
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
    /// In the time of the timeline being edited.
    playhead: Time,
    is_playing: bool,
}

impl Workbench {
    /// Opens a `*.scene.json` or a `*.effect.json`, and follows its longest cutscene. If there is no
    /// such file it begins a new one, which is written with the first save.
    pub fn open(path: impl AsRef<Path>, setup: Setup) -> Result<Self, Diagnostic> {
        let path = locate(path.as_ref())?;
        let files =
            if path.exists() { Files::new(Document::open(&path)?) } else { blank::files(&path)? };
        let stage = Stage::build(&setup, &files)?;
        let mut bench = Self {
            outline: Outline::of(files.scene(), stage.world()),
            library: Library::new(setup.project_folder(&path)),
            trail: Trail::default(),
            levels: Vec::new(),
            selection: Selection::default(),
            checker: Checker::default(),
            saving: Saving::default(),
            playhead: Time::ZERO,
            is_playing: false,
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
        self.travel(Files::undo)
    }

    /// Makes again the last edit that was taken back. False if there is none.
    pub fn redo(&mut self) -> bool {
        self.travel(Files::redo)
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
        self.checker.poll(&self.setup, &self.files);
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

    fn change<T>(
        &mut self,
        edits: impl FnOnce(&mut Files) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let revision = self.files.revision();
        let outcome = self.files.change(edits);
        if self.files.revision() != revision {
            self.saving.note_edit();
            self.refresh();
        }
        outcome
    }

    fn travel(&mut self, step: fn(&mut Files) -> bool) -> bool {
        let counts = |bench: &Self| -> Vec<usize> {
            bench
                .timeline()
                .into_iter()
                .flat_map(Document::tracks)
                .map(|it| it.items().len())
                .collect()
        };
        let before = counts(self);
        if !step(&mut self.files) {
            return false;
        }
        self.saving.note_edit();
        self.refresh();
        // Items are known by their places, which have then shifted.
        if counts(self) != before {
            self.select_items([]);
        }
        true
    }

    /// Makes the world, and all that is read from it, agree with the documents and the playhead.
    fn refresh(&mut self) {
        let is_stale = !self.stage.catch_up(&self.files);
        if is_stale || self.stage.is_spent && !self.is_playing {
            self.rebuild();
        }
        self.levels = self.trail.levels(&self.stage, &self.outline, &mut self.files);
        let driver = self.levels.first().map(|level| level.entity);
        // What the last director wrote would otherwise stay.
        if self.stage.driver.is_some_and(|last| Some(last) != driver) {
            self.rebuild();
            self.levels = self.trail.levels(&self.stage, &self.outline, &mut self.files);
        }
        self.prune_selection();
        self.pose();
    }

    fn rebuild(&mut self) {
        self.stage.rebuild(&self.setup, &self.files);
        let new = Outline::of(self.files.scene(), self.stage.world());
        let old = std::mem::replace(&mut self.outline, new);
        for pointer in [&mut self.trail.director, &mut self.selection.entity] {
            *pointer = pointer.as_ref().and_then(|it| self.outline.successor(&old, it));
        }
    }
}

fn no_timeline() -> Diagnostic {
    Diagnostic::error("no timeline is open").with_help("select a director, or add one")
}

/// One name for the file, since documents and assets are known by their paths.
fn locate(path: &Path) -> Result<PathBuf, Diagnostic> {
    let fault = |why: &str| {
        Diagnostic::error(format!("cannot edit `{}`: {why}", path.display())).at(Place::file(path))
    };
    if !matches!(FileKind::of(path), Some(FileKind::Scene | FileKind::Effect)) {
        return Err(fault("it is neither a *.scene.json nor a *.effect.json").with_help(
            "a timeline is edited in a scene that plays it, which `cueline import` makes",
        ));
    }
    let folder = path.parent().unwrap_or(path).join(".").canonicalize();
    let folder = folder.map_err(|why| fault(&format!("its folder cannot be opened ({why})")))?;
    Ok(folder.join(path.file_name().unwrap_or_default()))
}
