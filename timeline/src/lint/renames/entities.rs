//! Paths of names, written anew so that each leads to the entity that it did.

use std::path::{Path, PathBuf};

use cueline_engine::{Diagnostic, World};
use serde_json::Value;

use super::{Named, Retext, Schemas, find, refuse};
use crate::document::Document;
use crate::lint::listing::identity;
use crate::lint::stage::Stage;
use crate::schema::FileKind;

/// A file whose paths set out from one entity of one scene.
pub(in crate::lint) struct Site {
    scene: PathBuf,
    file: PathBuf,
    entity: String,
    slots: Vec<(String, String)>,
}

/// Adds each place at which the scene in `world` plays a timeline.
pub(in crate::lint) fn collect(world: &mut World, scene: &Path, sites: &mut Vec<Site>) {
    let stage = Stage::spawn_all(world);
    for (_, playing) in stage.playings().filter(|(tree, _)| !tree.is_bare) {
        let slots = playing.cast.filled().map(|(slot, it)| (slot.into(), world.path(it))).collect();
        let (file, entity) = (identity(playing.timeline.place.path()), world.path(playing.entity));
        sites.push(Site { scene: identity(scene), file, entity, slots });
    }
}

/// Where the entity at `path` is in its scene's file. Of namesakes it is the last.
pub fn entity_pointer(scene: &Document, path: &str) -> Option<String> {
    let mut lists = std::iter::once("entities").chain(std::iter::repeat("children"));
    names(path).try_fold(String::new(), |above, name| {
        let list = format!("{above}/{}", lists.next()?);
        let index =
            scene.value().pointer(&list)?.as_array()?.iter().rposition(|it| it["name"] == name)?;
        Some(format!("{list}/{index}"))
    })
}

/// The path of the entity in whose fields `pointer` lies.
fn owner(scene: &Value, pointer: &str) -> String {
    let (mut at, mut path, mut steps) = (scene, Vec::new(), pointer.split('/').skip(1));
    while let (Some(list @ ("entities" | "children")), Some(index)) = (steps.next(), steps.next()) {
        at = &at[list][index.parse().unwrap_or(usize::MAX)];
        path.push(at["name"].as_str().unwrap_or_default());
    }
    path.join("/")
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|it| !matches!(*it, "" | "."))
}

struct Move<'a> {
    from: Vec<&'a str>,
    to: Vec<&'a str>,
}

impl<'a> Move<'a> {
    fn apply(&self, path: &[&'a str]) -> Vec<&'a str> {
        path.strip_prefix(&*self.from).map_or(path.into(), |rest| [&self.to, rest].concat())
    }

    /// What `path`, from the entity `base`, is to be. `None` if it can stay.
    fn relative(&self, base: &'a str, path: &'a str) -> Option<String> {
        let follow = |mut at: Vec<&'a str>| {
            names(path).for_each(|name| if name == ".." { _ = at.pop() } else { at.push(name) });
            at
        };
        let base = Vec::from_iter(names(base));
        let (base, target) = (self.apply(&base), self.apply(&follow(base)));
        let shared = base.iter().zip(&target).take_while(|(one, other)| one == other).count();
        let way = [vec![".."; base.len() - shared], target[shared..].into()].concat();
        (follow(base) != target).then(|| way.join("/"))
    }

    /// The same for a target or, if it `names` an `entity`, for a binding.
    fn rewrite(
        &self,
        named: &'a Named,
        entity: &'a str,
        slots: &'a [(String, String)],
    ) -> Option<String> {
        let (text, is_binding) = (named.text.as_str(), named.names == "entity");
        let (first, rest) = text.split_once(['/', '\\']).unwrap_or((text, ""));
        let after = |head: &str, way: String| {
            if way.is_empty() { head.into() } else { format!("{head}/{way}") }
        };
        match first.strip_prefix('$') {
            Some(slot) => {
                Some(after(first, self.relative(&slots.iter().find(|it| it.0 == slot)?.1, rest)?))
            }
            None if !is_binding => self.relative(entity, text),
            None if !matches!(first, "." | "..") => self.relative("", text),
            None => self
                .relative(entity, text)
                .map(|way| if way.starts_with("..") { way } else { after(".", way) }),
        }
    }
}

pub(super) fn plan(
    (scene, from, to): (&Path, &str, &str),
    files: &[Document],
    sites: &[Site],
    schemas: &Schemas,
) -> Result<Vec<Retext>, Diagnostic> {
    let (key, scene) = (identity(scene), find(files, scene)?);
    let moved = Move { from: names(from).collect(), to: names(to).collect() };
    check(scene, &moved)?;
    let clips = Vec::from_iter(files.iter().flat_map(|it| clip_sites(it, schemas)));
    let scenes = files.iter().filter(|it| FileKind::of(it.path()) == Some(FileKind::Scene));
    let is_unique = scenes.filter(|it| entity_pointer(it, from).is_some()).count() == 1;
    let mut all = Vec::new();
    for file in files {
        let own = identity(file.path());
        let users = Vec::from_iter(sites.iter().chain(&clips).filter(|it| it.file == own));
        for named in
            schemas.strings(file).iter().filter(|it| matches!(&*it.names, "target" | "entity"))
        {
            let text = if own == key {
                let entity = owner(file.value(), &named.pointer);
                let site = sites.iter().find(|it| it.scene == key && it.entity == entity);
                moved.rewrite(named, &entity, site.map_or(&[], |it| &it.slots))
            } else if users.is_empty() {
                // A script or a prefab does not say which scene it is for.
                let is_meant = is_unique && named.names == "entity" && !named.text.starts_with('.');
                moved.rewrite(named, "", &[]).filter(|_| is_meant)
            } else {
                agreed(file, named, &users, |it| {
                    moved.rewrite(named, &it.entity, &it.slots).filter(|_| it.scene == key)
                })?
            };
            all.extend(text.and_then(|text| named.retext(file, text)));
        }
    }
    Ok(all)
}

fn check(scene: &Document, Move { from, to }: &Move<'_>) -> Result<(), Diagnostic> {
    let [old, new] = [from, to].map(|it| it.join("/"));
    let name = to.last().copied().unwrap_or_default();
    let why = match () {
        () if from.is_empty() || entity_pointer(scene, &old).is_none() => {
            format!("the scene's file has no entity `{old}`")
        }
        () if matches!(name, "" | "..") || name.starts_with('$') => {
            format!("no path could lead to `{new}`")
        }
        () if entity_pointer(scene, &new).is_some() => {
            format!("there is an entity `{new}` already")
        }
        () if to.starts_with(from) => format!("`{old}` cannot be put below itself"),
        () => return Ok(()),
    };
    Err(refuse(scene.path(), why))
}

/// What all who play a file need one of its strings to be.
fn agreed<'a>(
    file: &Document,
    named: &Named,
    users: &[&'a Site],
    rewrite: impl Fn(&'a Site) -> Option<String>,
) -> Result<Option<String>, Diagnostic> {
    let Some((wanting, text)) = users.iter().find_map(|it| Some((it, rewrite(it)?))) else {
        return Ok(None);
    };
    let Some(other) = users.iter().find(|it| rewrite(it).as_ref() != Some(&text)) else {
        return Ok(Some(text));
    };
    let scene = other.scene.file_name().unwrap_or_default().display();
    let why = format!(
        "`{}` would have to be `{text}` for `{}`, but `{}` of {scene} plays this file too",
        named.text, wanting.entity, other.entity
    );
    Err(refuse(file.path(), why)
        .with_help("give one of them a copy of the file, or reach the entity through a slot"))
}

/// Each keyframe clip that a scene gives to an animator, whose paths set out from that entity.
fn clip_sites(scene: &Document, schemas: &Schemas) -> Vec<Site> {
    let is_scene = FileKind::of(scene.path()) == Some(FileKind::Scene);
    let strings = if is_scene { schemas.strings(scene) } else { Vec::new() };
    let clips = strings.iter().filter(|it| FileKind::of(&it.text) == Some(FileKind::Clip));
    let site = |clip: &Named| Site {
        scene: identity(scene.path()),
        file: identity(&scene.path().with_file_name("").join(&clip.text)),
        entity: owner(scene.value(), &clip.pointer),
        slots: Vec::new(),
    };
    clips.map(site).collect()
}
