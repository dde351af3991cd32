//! What a pack must hold, and where.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Reference, Route, read_file};
use serde_json::{Map, Value};

use crate::graph::{Graph, ID_MAP};
use crate::paths::{flattened, folder_of, identity, with_slashes};

pub enum Content {
    Copy(PathBuf),
    /// A file of the pack's own, such as `assets.json`.
    Text(String),
}

impl Content {
    pub fn bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        match self {
            Self::Copy(path) => read_file(path),
            Self::Text(text) => Ok(text.clone().into()),
        }
    }
}

/// Files keep their places relative to each other, so no reference is rewritten. What the project
/// folder gave goes beside the scene, so the pack plays with no `--assets`.
pub struct Plan {
    pub scene: PathBuf,
    /// By their paths within the pack.
    pub files: BTreeMap<PathBuf, Content>,
    /// Every file that it is made from, whether or not that is copied.
    pub inputs: Vec<PathBuf>,
}

impl Plan {
    pub fn new(graph: &Graph, scene: &Path, assets: Option<&Path>) -> Result<Self, Diagnostic> {
        let home = flattened(folder_of(scene));
        let is_project_apart = assets.is_some_and(|it| identity(it) != identity(folder_of(scene)));
        let mut top = home.clone();
        let mut files = BTreeMap::from([(flattened(scene), Content::Copy(scene.to_owned()))]);
        let mut ids = BTreeMap::new();
        for link in graph.links().iter().filter(|link| !link.is_missing) {
            let place = match &link.reference {
                Some(reference) => {
                    top = shared_folder(&top, &highest_folder(reference)?);
                    let route = reference.route();
                    if route == Route::Map || route == Route::Id && is_project_apart {
                        note_id(&mut ids, reference)?;
                    }
                    flattened(&link.path)
                }
                None if link.path.ends_with(ID_MAP) => continue,
                None => home.join(link.path.file_name().unwrap_or_default()),
            };
            put(&mut files, place, Content::Copy(link.path.clone()))?;
        }
        if !ids.is_empty() {
            let entry = |(id, path): (&str, PathBuf)| (id.to_owned(), way(&home, &path).into());
            let map = Value::Object(ids.into_iter().map(entry).collect::<Map<_, _>>());
            put(&mut files, home.join(ID_MAP), Content::Text(format!("{map:#}\n")))?;
        }
        let inside = |path: &Path| path.iter().skip(top.iter().count()).collect::<PathBuf>();
        let files = files.into_iter().map(|(path, content)| (inside(&path), content)).collect();
        let reached = graph.links().iter().filter(|link| !link.is_missing).map(|link| &*link.path);
        let inputs = [scene].into_iter().chain(reached).map(Path::to_owned).collect();
        Ok(Self { scene: inside(&flattened(scene)), files, inputs })
    }
}

fn put(
    files: &mut BTreeMap<PathBuf, Content>,
    place: PathBuf,
    content: Content,
) -> Result<(), Diagnostic> {
    match (files.get(&place), &content) {
        (None, _) => drop(files.insert(place, content)),
        (Some(Content::Copy(one)), Content::Copy(other)) if identity(one) == identity(other) => {}
        _ => {
            let message = format!("two different files would be packed as `{}`", place.display());
            return Err(Diagnostic::error(message).with_help("rename one of them"));
        }
    }
    Ok(())
}

fn note_id<'a>(
    ids: &mut BTreeMap<&'a str, PathBuf>,
    reference: &'a Reference,
) -> Result<(), Diagnostic> {
    let (id, path) = (reference.written(), flattened(reference.path()));
    match ids.insert(id, path.clone()).filter(|other| *other != path) {
        None => Ok(()),
        Some(other) => {
            let (path, other) = (path.display(), other.display());
            Err(Diagnostic::error(format!("the id `{id}` means both `{other}` and `{path}`"))
                .at(reference.place().clone())
                .with_help("give one of them another id"))
        }
    }
}

/// The folder that a pack must start at or above, for `reference` not to leave it on its way.
fn highest_folder(reference: &Reference) -> Result<PathBuf, Diagnostic> {
    if reference.route() != Route::Path {
        return Ok(flattened(folder_of(reference.path())));
    }
    let written = reference.written();
    let mut at = flattened(folder_of(reference.place().path()));
    let mut highest = at.clone();
    for piece in Path::new(&written.replace('\\', "/")).components() {
        match piece {
            Component::CurDir => {}
            Component::Normal(name) => at.push(name),
            Component::ParentDir => _ = at.pop(),
            Component::RootDir | Component::Prefix(_) => {
                let message =
                    format!("`{written}` is an absolute path, which would leave the pack");
                return Err(Diagnostic::error(message).at(reference.place().clone()).with_help(
                    "write it as a path from this file, or give it an id in `assets.json`",
                ));
            }
        }
        highest = shared_folder(&highest, &at);
    }
    Ok(highest)
}

fn shared_folder(one: &Path, other: &Path) -> PathBuf {
    one.iter().zip(other).take_while(|(one, other)| one == other).map(|(it, _)| it).collect()
}

/// The reference to `path` from `folder`. Both are absolute.
fn way(folder: &Path, path: &Path) -> String {
    with_slashes(pathdiff::diff_paths(path, folder).as_deref().unwrap_or(path))
}
