//! Which files there are to check, and what each holds.

use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Json, PACK_MARK, Place, Source, parse_json};
use walkdir::{DirEntry, WalkDir};

use super::places::{elements, field};
use crate::manifest;

/// In the order of checking: each kind may refer to those after it, and so check them in place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Scene,
    Prefab,
    Effect,
    Timeline,
    Clip,
    Strings,
    Actions,
    Ids,
    Model,
    Sound,
}

impl Kind {
    pub fn by_name(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let suffixes = [
            (".scene.json", Self::Scene),
            (".prefab.json", Self::Prefab),
            (".effect.json", Self::Effect),
            (".timeline.json", Self::Timeline),
            (".anim.json", Self::Clip),
            (".strings.json", Self::Strings),
            (".gltf", Self::Model),
            (".glb", Self::Model),
            (".vrm", Self::Model),
            (".wav", Self::Sound),
            (".ogg", Self::Sound),
            (".mp3", Self::Sound),
            (".flac", Self::Sound),
        ];
        match name.as_str() {
            manifest::FILE_NAME => Some(Self::Actions),
            "assets.json" => Some(Self::Ids),
            _ => suffixes.into_iter().find(|(suffix, _)| name.ends_with(suffix)).map(|it| it.1),
        }
    }

    /// For a file whose name says nothing.
    pub fn by_content(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        parse_json(&Source::decode(path, bytes)?, &mut Vec::new(), |root| {
            let has = |key| field(root, key).is_some();
            let is_curve = |track: Json<'_>| field(track, "trait").is_some();
            match () {
                _ if has("entities") => Ok(Self::Scene),
                _ if has("root") => Ok(Self::Prefab),
                _ if has("languages") => Ok(Self::Strings),
                _ if elements(field(root, "tracks")).any(is_curve) => Ok(Self::Clip),
                _ if has("tracks") => Ok(Self::Timeline),
                _ => Err(nothing_to_check("this is no kind of file that Cueline reads", path)),
            }
        })
    }

    /// Models and sounds that nothing uses cannot spoil a cutscene, so a folder's are passed over.
    pub fn is_listed(self) -> bool {
        self < Self::Model
    }
}

pub(super) fn nothing_to_check(message: &str, path: &Path) -> Diagnostic {
    let help = "give scenes, prefabs, effects, timelines, clips or string tables, or their folders";
    Diagnostic::error(message).with_code("nothing-to-check").at(Place::file(path)).with_help(help)
}

/// Every file under `folder`, apart from hidden ones, build output and packs.
pub(super) fn files_under(folder: &Path, faults: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_made =
            || matches!(&*name, "target" | "node_modules") || entry.path().join(PACK_MARK).exists();
        entry.depth() == 0 || !(name.starts_with('.') || entry.file_type().is_dir() && is_made())
    };
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.push(entry.into_path()),
            // What a link leads back to is being walked already.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => match error.path().filter(|path| !path.is_dir()) {
                Some(broken_link) => files.push(broken_link.to_owned()),
                None => faults.push(
                    Diagnostic::error(format!("cannot read a folder: {error}"))
                        .with_code("unreadable-file")
                        .at(Place::file(error.path().unwrap_or(folder))),
                ),
            },
        }
    }
    files
}

/// One name for a file, however it is reached.
pub(super) fn identity(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}
