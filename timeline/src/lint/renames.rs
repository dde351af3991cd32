//! What must change, in every file of a project, when an entity, a label or a file is renamed.

mod entities;

use std::path::{Path, PathBuf};

use cueline_engine::assets::{Place, destination};
use cueline_engine::{Diagnostic, World};
use rustc_hash::FxHashMap;
use serde_json::Value;

pub use self::entities::entity_pointer;
pub(super) use self::entities::{Site, collect};
use super::listing::identity;
use crate::document::Document;
use crate::schema::{FileKind, Shape};

/// What is to be renamed.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields' names say it all")]
pub enum Rename {
    /// An entity of a scene gets another path: a new name, a new parent or both.
    Entity { scene: PathBuf, from: String, to: String },
    /// A label of a timeline gets another name.
    Label { timeline: PathBuf, from: String, to: String },
    /// A file gets another path.
    File { from: PathBuf, to: PathBuf },
}

impl Rename {
    /// For the entity at `path`, which is to be called `name`.
    pub fn of_entity(scene: &Path, path: &str, name: &str) -> Result<Self, Diagnostic> {
        if name.contains(['/', '\\']) || matches!(name, "" | ".") {
            return Err(refuse(scene, format!("no path could lead to an entity called `{name}`")));
        }
        let parent = path.trim_end_matches('/').rsplit_once('/').map_or("", |it| it.0);
        Ok(Self::Entity { scene: scene.into(), from: path.into(), to: format!("{parent}/{name}") })
    }
}

/// One string that a [`Rename`] changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Retext {
    /// The file that has it.
    pub file: PathBuf,
    /// Its place there, as a JSON pointer.
    pub pointer: String,
    /// What it is to be.
    pub text: String,
}

/// The folder of all that may refer to `file`: its own or one of the two above it, whichever is the
/// first with a scene in it or just below. A folder called `scenes` lies beside the other assets.
pub fn project_of(file: &Path) -> PathBuf {
    let has_scene = |folder: &&Path| {
        let mut files = walkdir::WalkDir::new(folder).max_depth(2).into_iter().flatten();
        !folder.ends_with("scenes")
            && files.any(|it| FileKind::of(it.path()) == Some(FileKind::Scene))
    };
    let file = absolute(file);
    let mut folders = file.ancestors().skip(1).take(3);
    folders.find(has_scene).or(file.parent()).unwrap_or(&file).into()
}

fn absolute(path: &Path) -> PathBuf {
    destination(&std::path::absolute(path).unwrap_or_default())
}

/// Each kind's schema, with the game's own actions and tracks.
#[derive(Default)]
pub(super) struct Schemas(FxHashMap<FileKind, Value>);

impl Schemas {
    /// The first world counts, which is a scene's if there is one.
    pub fn learn(&mut self, world: &World) {
        if self.0.is_empty() {
            self.0.extend(FileKind::ALL.iter().map(|&kind| (kind, kind.schema_for(world))));
        }
    }

    /// Each string of a file, with its pointer and what it names. One that refers to a file names `file`.
    fn strings(&self, file: &Document) -> Vec<Named> {
        let (kind, mut all) = (FileKind::of(file.path()), Vec::new());
        let Some(schema) = kind.and_then(|kind| self.0.get(&kind)) else { return all };
        Shape::at(schema, file.value(), "").walk("", file.value(), &mut |pointer, shape, value| {
            let is_file = shape.get("x-asset").is_string() || kind == Some(FileKind::Assets);
            let names = if is_file { "file" } else { shape.names() };
            if let Some(text) = value.as_str().filter(|_| !names.is_empty()) {
                all.push(Named { pointer: pointer.into(), names: names.into(), text: text.into() });
            }
        });
        all
    }
}

struct Named {
    pointer: String,
    names: String,
    text: String,
}

impl Named {
    fn retext(&self, file: &Document, text: String) -> Option<Retext> {
        (text != self.text).then(|| Retext {
            file: file.path().into(),
            pointer: self.pointer.clone(),
            text,
        })
    }
}

pub(super) fn plan(
    rename: &Rename,
    files: &[Document],
    sites: &[Site],
    schemas: &Schemas,
) -> Result<Vec<Retext>, Diagnostic> {
    match rename {
        Rename::Entity { scene, from, to } => {
            entities::plan((scene, from, to), files, sites, schemas)
        }
        Rename::Label { timeline, from, to } => {
            labels(find(files, timeline)?, from, to, files, schemas)
        }
        Rename::File { from, to } => references(from, to, files, schemas),
    }
}

fn find<'a>(files: &'a [Document], path: &Path) -> Result<&'a Document, Diagnostic> {
    let key = identity(path);
    let found = files.iter().find(|it| identity(it.path()) == key);
    found.ok_or_else(|| refuse(path, "this is no scene or timeline of the project".into()))
}

fn refuse(file: &Path, why: String) -> Diagnostic {
    Diagnostic::error(why).with_outcome("nothing was changed").at(Place::file(file))
}

/// Each label of a timeline, with the pointer of its name.
fn labels_of(file: &Document) -> impl Iterator<Item = (&str, String)> {
    let tracks = file.tracks().enumerate().filter(|(_, it)| it.kind() == "flow");
    tracks.flat_map(move |(track, it)| {
        it.items().iter().enumerate().filter_map(move |(index, item)| {
            Some((
                item["label"].as_str()?,
                format!("{}/items/{index}/label", file.track_pointer(track)),
            ))
        })
    })
}

fn labels(
    timeline: &Document,
    from: &str,
    to: &str,
    files: &[Document],
    schemas: &Schemas,
) -> Result<Vec<Retext>, Diagnostic> {
    let has = |file, name| labels_of(file).any(|it| it.0 == name);
    if !has(timeline, from) {
        let fault = refuse(timeline.path(), format!("there is no label `{from}`"));
        return Err(fault.with_suggestion(from, labels_of(timeline).map(|it| it.0)));
    } else if to.is_empty() || has(timeline, to) {
        return Err(refuse(
            timeline.path(),
            format!("a label cannot be called `{to}` here: that is empty or taken"),
        ));
    }
    let own = labels_of(timeline).filter(|it| it.0 == from);
    let mut all = Vec::from_iter(own.map(|(_, pointer)| Retext {
        file: timeline.path().into(),
        pointer,
        text: to.into(),
    }));
    // A seek in another file may be aimed at any director, so it counts only if the label is unique.
    let is_unique = files.iter().filter(|it| has(it, from)).count() == 1;
    for file in files {
        let is_own = std::ptr::eq(file, timeline);
        let counts = |it: &&Named| is_own || is_unique && !it.pointer.ends_with("/jump");
        let uses = schemas.strings(file);
        let uses = uses.iter().filter(|it| it.names == "label" && it.text == from).filter(counts);
        all.extend(uses.filter_map(|it| it.retext(file, to.into())));
    }
    Ok(all)
}

fn references(
    from: &Path,
    to: &Path,
    files: &[Document],
    schemas: &Schemas,
) -> Result<Vec<Retext>, Diagnostic> {
    let (old, new) = (absolute(from), absolute(to));
    let kind =
        |path: &Path| (FileKind::of(path), path.extension().map(|it| it.to_ascii_lowercase()));
    if !old.is_file() {
        return Err(refuse(from, "there is no such file".into()));
    } else if new.exists() {
        return Err(refuse(to, "there is a file of that name already".into()));
    } else if kind(&old) != kind(&new) {
        return Err(refuse(to, format!("the new name must end as `{}` does", from.display())));
    }
    let mut all = Vec::new();
    for file in files {
        let own = absolute(file.path());
        let home = if own == old { &new } else { &own };
        for named in schemas.strings(file).iter().filter(|it| it.names == "file") {
            // An id leads to no file from here, and stays.
            let target = absolute(&own.with_file_name("").join(named.text.replace('\\', "/")));
            if target == old || own.parent() != home.parent() && target.is_file() {
                let target = if target == old { &new } else { &target };
                let text =
                    pathdiff::diff_paths(target, home.with_file_name("")).unwrap_or(target.clone());
                all.extend(named.retext(file, text.to_string_lossy().replace('\\', "/")));
            }
        }
    }
    Ok(all)
}
