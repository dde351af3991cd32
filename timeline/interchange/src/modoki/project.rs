//! The files that a Modoki file reaches. They name each other by the `id` inside.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Json, Severity, Source, parse_json, read_file};
use serde_json::{Map, Value};

use super::omissions::Omissions;
use super::{entities, is_prefab, search};
use crate::Import;
use crate::lookup::{elements, field, value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Timeline,
    Clip,
    Prefab,
    Strings,
}

pub(super) struct Project<'a> {
    import: &'a mut Import,
    /// Made when the first id is looked up.
    ids: Option<BTreeMap<String, PathBuf>>,
    /// Files that have a name in the import, and are still to be read.
    queue: VecDeque<(PathBuf, String, Kind)>,
    /// References in the files that are copied as they are, and the names that they now lead to.
    aliases: Map<String, Value>,
    pub omissions: Omissions,
}

impl<'a> Project<'a> {
    pub fn new(import: &'a mut Import) -> Self {
        let (ids, queue, aliases, omissions) = Default::default();
        Self { import, ids, queue, aliases, omissions }
    }

    /// Has the file that `written` means imported, and gives its new name.
    pub fn refer(&mut self, written: &str, at: Json<'_>, kind: Kind) -> Option<String> {
        let path = self.find(written, at)?;
        Some(self.enqueue(path, kind))
    }

    /// Reads the file that `written` means, for what is to be written in place of the reference.
    pub fn read<T>(
        &mut self,
        written: &str,
        at: Json<'_>,
        read: impl FnOnce(Json<'_>, &mut Omissions) -> T,
    ) -> Option<T> {
        let path = self.find(written, at)?;
        self.import.consulted.insert(path.clone());
        let outcome = self.parse(&path, |root, project| Ok(read(root, &mut project.omissions)));
        outcome.map_err(|fault| self.give_up_on(fault)).ok()
    }

    /// Imports the source itself as a file of this `kind`, with all that it reaches, and gives its name.
    pub fn finish_with_source(mut self, kind: Kind) -> Result<String, Diagnostic> {
        let path = self.import.source().to_owned();
        let name = self.enqueue(path.clone(), kind);
        self.queue.clear();
        self.bring(&path, &name, kind)?;
        self.finish();
        Ok(name)
    }

    /// Imports all that has been referred to, and all which that refers to.
    pub fn finish(mut self) {
        while let Some((path, name, kind)) = self.queue.pop_front() {
            self.bring(&path, &name, kind).unwrap_or_else(|fault| self.give_up_on(fault));
        }
        if !self.aliases.is_empty() {
            self.import.put("assets.json", &self.aliases.into());
        }
        self.omissions.into_warnings().for_each(|loss| self.import.lose(loss));
    }

    fn give_up_on(&mut self, fault: Diagnostic) {
        self.import
            .lose(fault.with_severity(Severity::Warning).with_outcome("the file is left out"));
    }

    fn enqueue(&mut self, path: PathBuf, kind: Kind) -> String {
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        if let Some(name) = self.import.carried.get(&real) {
            return name.clone();
        }
        let suffix = match kind {
            Kind::Timeline => ".timeline.json",
            Kind::Clip => ".anim.json",
            Kind::Prefab => ".prefab.json",
            Kind::Strings => ".strings.json",
        };
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let name = self.import.reserve(file.split('.').next().unwrap_or_default(), suffix);
        self.import.carried.insert(real, name.clone());
        self.queue.push_back((path, name.clone(), kind));
        name
    }

    /// Converts a Modoki prefab. Anything else opens as it is, so it is copied.
    fn bring(&mut self, path: &Path, name: &str, kind: Kind) -> Result<(), Diagnostic> {
        self.parse(path, |root, project| {
            if kind == Kind::Prefab && is_prefab(root) {
                let prefab = entities::read_prefab(root, project)?;
                project.import.put(name, &prefab);
                return Ok(());
            }
            let moved =
                if kind == Kind::Timeline { project.follow_timeline(root) } else { Vec::new() };
            let bytes =
                if moved.is_empty() { read_file(path)? } else { repoint(root, moved).into_bytes() };
            project.import.put_bytes(name, bytes);
            Ok(())
        })
    }

    fn parse<T>(
        &mut self,
        path: &Path,
        read: impl FnOnce(Json<'_>, &mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let (source, mut losses) = (Source::decode(path, &read_file(path)?)?, Vec::new());
        let outcome = parse_json(&source, &mut losses, |root| read(root, self));
        losses.into_iter().for_each(|loss| self.import.lose(loss));
        outcome
    }

    /// Gives the paths in it that must change, and their files' new names. A prefab or a timeline
    /// that cannot be found is left for loading to report.
    fn follow_timeline<'j>(&mut self, root: Json<'j>) -> Vec<(Json<'j>, String)> {
        let choices = elements(root, "next").filter_map(|choice| field(choice, "timeline"));
        let mut references: Vec<_> =
            choices.chain(field(root, "next")).map(|it| (it, Some(Kind::Timeline))).collect();
        references.extend(field(root, "strings").map(|it| (it, Some(Kind::Strings))));
        for track in elements(root, "tracks") {
            for clip in elements(track, "clips") {
                references.extend(field(clip, "prefab").map(|it| (it, Some(Kind::Prefab))));
                references.extend(field(clip, "timeline").map(|it| (it, Some(Kind::Timeline))));
            }
            let songs =
                elements(track, "markers").filter(|it| value(*it, "action") == Some("audio.play"));
            let cues =
                songs.filter_map(|marker| field(marker, "params")).chain(elements(track, "cues"));
            let voices = elements(track, "lines").filter_map(|line| field(line, "voice"));
            references.extend(
                cues.filter_map(|cue| field(cue, "clip")).chain(voices).map(|it| (it, None)),
            );
        }
        let mut moved = Vec::new();
        for (at, kind) in references {
            let Some(written) = at.as_str().filter(|written| !written.is_empty()) else { continue };
            let name = match (self.find(written, at), kind) {
                (Some(path), Some(kind)) => self.enqueue(path, kind),
                (None, Some(_)) => continue,
                (Some(path), None) => self.import.sound_at(path, written, at),
                (None, None) => self.import.sound(written, at),
            };
            if name == written {
                continue;
            }
            // A path is tried before an alias, and might still lead to the foreign file.
            if beside(written, at).is_file() {
                moved.push((at, name));
            } else {
                self.aliases.insert(written.to_owned(), name.into());
            }
        }
        moved
    }

    fn find(&mut self, written: &str, at: Json<'_>) -> Option<PathBuf> {
        let beside = beside(written, at);
        if beside.is_file() {
            return Some(beside);
        }
        if self.ids.is_none() {
            self.ids = Some(self.scan());
        }
        self.ids.as_ref()?.get(written).cloned()
    }

    /// Of files with one id, the first that is found counts.
    fn scan(&mut self) -> BTreeMap<String, PathBuf> {
        let mut ids = BTreeMap::new();
        for path in search::candidates(self.import.source(), self.import.assets.clone()) {
            let outcome = self.parse(&path, |root, _| {
                if !path.ends_with("assets.json") {
                    return Ok(Vec::from_iter(
                        value(root, "id").map(|id: String| (id, path.clone())),
                    ));
                }
                let entries =
                    root.entries().into_iter().flatten().filter(|(key, _)| *key != "$schema");
                let place = |file: Json<'_>| Some(path.with_file_name("").join(file.as_str()?));
                Ok(entries.filter_map(|(id, file)| Some((id.to_owned(), place(file)?))).collect())
            });
            let is_asset = |suffix: &&str| path.to_string_lossy().ends_with(*suffix);
            match outcome {
                Ok(found) => {
                    found.into_iter().for_each(|(id, path)| _ = ids.entry(id).or_insert(path))
                }
                // It may be the very file that is then reported missing.
                Err(fault)
                    if [".timeline.json", ".anim.json", ".prefab.json", ".particle.json"]
                        .iter()
                        .any(is_asset) =>
                {
                    self.give_up_on(fault);
                }
                Err(_) => {}
            }
        }
        ids
    }
}

fn beside(written: &str, at: Json<'_>) -> PathBuf {
    at.place().path().with_file_name("").join(written.replace('\\', "/"))
}

/// The text of the file, with each of the `moved` strings replaced.
fn repoint(root: Json<'_>, mut moved: Vec<(Json<'_>, String)>) -> String {
    moved.sort_by_key(|(at, _)| at.place().offset());
    let (place, mut copied, mut changed) = (root.place(), 0, String::new());
    for (at, name) in moved {
        let Some(start) = at.place().offset() else { continue };
        let mut old =
            serde_json::Deserializer::from_str(&place.text()[start..]).into_iter::<String>();
        if let Some(Ok(_)) = old.next() {
            changed += &place.text()[copied..start];
            changed += &Value::from(name).to_string();
            copied = start + old.byte_offset();
        }
    }
    changed + &place.text()[copied..]
}
