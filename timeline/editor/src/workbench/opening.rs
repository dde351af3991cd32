//! Opening a file, and going on under another name.

use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::Place;
use cueline_timeline::document::Document;
use cueline_timeline::lint::project_of;
use cueline_timeline::schema::FileKind;

use super::{Workbench, blank};
use crate::Setup;
use crate::files::Files;
use crate::library::{Library, reference};
use crate::trail::Trail;

impl Workbench {
    /// Opens a `*.scene.json` or a `*.effect.json`, and follows its longest cutscene. A
    /// `*.timeline.json` is opened in the first scene nearby that plays it, or else in a new one.
    ///
    /// If there is no such file it begins one, which is written with the first save.
    pub fn open(path: impl AsRef<Path>, setup: Setup) -> Result<Self, Diagnostic> {
        let path = locate(path.as_ref())?;
        let files = match (FileKind::of(&path), path.exists()) {
            (Some(FileKind::Timeline), true) => return Self::open_in_a_scene(&path, setup),
            (_, true) => Files::new(Document::open(&path)?),
            (_, false) => blank::files(&path)?,
        };
        Self::new(files, setup)
    }

    fn open_in_a_scene(timeline: &Path, setup: Setup) -> Result<Self, Diagnostic> {
        Document::open(timeline)?;
        for scene in Library::new(&project_of(timeline)).references("scene", timeline) {
            if let Ok(mut bench) = Self::open(timeline.with_file_name(scene), setup.clone())
                && bench.open_timeline(timeline).is_ok()
            {
                return Ok(bench);
            }
        }
        Self::new(blank::files(timeline)?, setup)
    }

    /// Opens one of the timelines that the scene plays: a director's, a nested one, or one that
    /// `next` leads to.
    pub fn open_timeline(&mut self, file: &Path) -> Result<(), Diagnostic> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let wanted = real(file);
        let trail = Trail::search(&self.stage, &self.outline, &mut self.files, |it| {
            real(&it.file) == wanted
        });
        let fault =
            || Diagnostic::error("no director of this scene plays it").at(Place::file(file));
        self.take_trail(trail.ok_or_else(fault)?);
        Ok(())
    }

    /// Saves, and opens another file in place of this one.
    pub(crate) fn switch_to(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let other = Self::open(path, self.setup.clone()).map(drop);
        other.and_then(|()| if self.has_unsaved_work() { self.save() } else { Ok(()) })?;
        let is_autosaving = self.is_autosaving();
        *self = Self::open(path, self.setup.clone())?;
        self.set_autosaving(is_autosaving);
        self.allow_lag();
        Ok(())
    }

    /// Saves the scene, as it now is, beside its file under another name, and goes on with that. The
    /// old file stays as it was last saved, and both play the same timelines.
    pub fn save_scene_as(&mut self, name: &str) -> Result<(), Diagnostic> {
        let (old, mut copy) = (self.scene().path().to_owned(), copy_of(self.scene(), name)?);
        self.in_one_step(|bench| {
            bench.change_any(
                |files| if old.exists() { files.scene_mut().reload() } else { Ok(()) },
            )?;
            bench.save().and_then(|()| copy.save())
        })?;
        self.switch_to(copy.path())
    }

    /// Saves a copy of the open timeline beside it, and has its director or its clip play that.
    pub fn save_timeline_as(&mut self, name: &str) -> Result<(), Diagnostic> {
        let (copy, level) = (copy_of(self.document()?, name)?, self.level()?);
        let parent = self.levels.iter().nth_back(1).and_then(|it| self.files.get(&it.file));
        let (user, pointer) = match (parent.zip(self.trail.entered.last()), &self.trail) {
            (Some((parent, &clip)), _) => (parent, parent.item_pointer(clip)?),
            (None, Trail { director: Some(director), sequel: None, .. }) => {
                (self.scene(), format!("{director}/director"))
            }
            _ => {
                return Err(Diagnostic::error(
                    "only a director's or a clip's timeline can be saved so",
                )
                .at(Place::file(&level.file)));
            }
        };
        let (written, user) = (reference(copy.path(), user.path()), user.path().to_owned());
        self.change_any(|files| {
            files.add(copy);
            files.open(&user)?.set(&format!("{pointer}/timeline"), written)
        })?;
        self.save()
    }
}

/// A new document beside `original`, whose name ends as that one's does.
fn copy_of(original: &Document, name: &str) -> Result<Document, Diagnostic> {
    let suffix = FileKind::of(original.path())
        .unwrap_or(FileKind::Timeline)
        .pattern()
        .trim_start_matches('*');
    let path = original.path().with_file_name(format!("{}{suffix}", name.trim_end_matches(suffix)));
    if name.is_empty() || name.contains(['/', '\\']) {
        return Err(
            Diagnostic::error("give a name with no folder").with_help("to move a file, rename it")
        );
    } else if path.exists() {
        return Err(
            Diagnostic::error("there is a file of that name already").at(Place::file(&path))
        );
    }
    Document::from_text(path, original.text())
}

/// One name for the file, since documents and assets are known by their paths.
fn locate(path: &Path) -> Result<PathBuf, Diagnostic> {
    let fault = |why: &str| {
        Diagnostic::error(format!("cannot edit `{}`: {why}", path.display())).at(Place::file(path))
    };
    if !matches!(FileKind::of(path), Some(FileKind::Scene | FileKind::Effect | FileKind::Timeline))
    {
        return Err(fault("it is not a *.scene.json, a *.timeline.json or a *.effect.json"));
    }
    let folder = path.parent().unwrap_or(path).join(".").canonicalize();
    let folder = folder.map_err(|why| fault(&format!("its folder cannot be opened ({why})")))?;
    Ok(folder.join(path.file_name().unwrap_or_default()))
}
