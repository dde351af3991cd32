//! Where bytes come from: the disk, or memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::{Diagnostic, PACK_MARK, Place};

const MAX_FILE_BYTES: u64 = 256 << 20;
const TOO_LARGE: &str = "it is larger than the limit of 256 MiB";
const MISSING: &str = "there is no such file";

fn unreadable(path: &Path, why: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{}`: {why}", path.display()))
        .with_code("unreadable-file")
        .at(Place::file(path))
}

/// Reads a whole file, refusing one over 256 MiB, and pipes and devices, which may never end.
#[doc(hidden)]
pub fn read_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let refuse = |why: &str| unreadable(path, why);
    let failed = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => refuse(MISSING),
        _ => refuse(&error.to_string()),
    };
    let metadata = std::fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        let why = if metadata.is_dir() { "it is a folder" } else { "it is not a plain file" };
        return Err(refuse(why));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(refuse(TOO_LARGE));
    }
    std::fs::read(path).map_err(failed)
}

/// Gives the bytes of the file at a path, if there is one.
pub(super) type FileSource = Box<dyn Fn(&Path) -> Option<Arc<[u8]>> + Send + Sync>;

/// The disk or a source in its place, beneath any files that a program supplied from memory.
#[derive(Default)]
pub(super) struct Files {
    in_memory: BTreeMap<PathBuf, Cow<'static, [u8]>>,
    pub source: Option<FileSource>,
}

impl Files {
    pub fn add(&mut self, path: &Path, bytes: Cow<'static, [u8]>) {
        self.in_memory.insert(tidy(path), bytes);
    }

    pub fn take(&mut self, path: &Path) -> Option<Cow<'static, [u8]>> {
        self.in_memory.remove(path)
    }

    pub fn is_in_memory(&self, path: &Path) -> bool {
        self.in_memory.contains_key(path)
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.in_memory.contains_key(path)
            || self.source.as_ref().map_or_else(|| path.is_file(), |source| source(path).is_some())
    }

    pub fn read(&self, path: &Path) -> Result<Cow<'static, [u8]>, Diagnostic> {
        match (self.in_memory.get(path), &self.source) {
            (Some(bytes), _) => Ok(bytes.clone()),
            (None, None) => read_file(path).map(Cow::Owned),
            (None, Some(source)) => match source(path) {
                None => Err(unreadable(path, MISSING)),
                Some(bytes) if bytes.len() as u64 > MAX_FILE_BYTES => {
                    Err(unreadable(path, TOO_LARGE))
                }
                Some(bytes) => Ok(bytes.to_vec().into()),
            },
        }
    }

    /// The files in `folder` and down to `depth` levels below it, in a fixed order.
    pub fn list(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        // A scene saved in a home folder must not make one missing id search the whole disk.
        const MAX_ENTRIES: usize = 200_000;
        let worth_entering = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_pack = || entry.file_type().is_dir() && entry.path().join(PACK_MARK).exists();
            entry.depth() == 0
                || !(name.starts_with('.')
                    || name == "target"
                    || name == "node_modules"
                    || is_pack())
        };
        let walk = WalkDir::new(folder.join(".")).max_depth(depth.saturating_add(1));
        let walk = walk.follow_links(true).sort_by_file_name().into_iter();
        let entries = if self.source.is_some() { 0 } else { MAX_ENTRIES };
        let on_disk = walk.filter_entry(worth_entering).take(entries).flatten();
        let within = |path: &&PathBuf| {
            path.strip_prefix(folder).is_ok_and(|rest| rest.iter().count() - 1 <= depth)
        };
        let files = on_disk.filter(|entry| entry.file_type().is_file());
        let mut paths: Vec<_> = files.map(|entry| tidy(entry.path())).collect();
        paths.extend(self.in_memory.keys().filter(within).cloned());
        paths.sort();
        paths.dedup();
        paths
    }
}

/// `path` without `.` and inner `..`, and with forward slashes, so that one file has one name on
/// every system.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for piece in path.components() {
        match piece {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() && !tidy.is_symlink() => {
                tidy.pop();
            }
            piece => tidy.push(piece),
        }
    }
    with_forward_slashes(tidy)
}

/// On Windows, the same path with `/` between its names. A verbatim path, `\\?\`, has to keep `\`.
fn with_forward_slashes(path: PathBuf) -> PathBuf {
    match path.to_str().filter(|it| cfg!(windows) && !it.starts_with(r"\\?\")) {
        Some(text) => text.replace('\\', "/").into(),
        None => path,
    }
}

/// The path that `written` means inside `folder`, with either kind of slash.
pub(super) fn join(folder: &Path, written: &str) -> PathBuf {
    tidy(&folder.join(written.replace('\\', "/")))
}
