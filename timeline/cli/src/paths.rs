//! Finding files on disk, and spelling their paths.

use std::path::{Component, Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::PACK_MARK;
use walkdir::{DirEntry, WalkDir};

/// The files in and below `folder`, sorted. What is hidden, built or packed is passed over.
pub fn files_under(folder: &Path, faults: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_output = entry.file_type().is_dir()
            && (name == "target"
                || name == "node_modules"
                || entry.path().join(PACK_MARK).exists());
        entry.depth() == 0 || !(name.starts_with('.') || is_output)
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_source) {
        match entry {
            Ok(entry) if entry.path().is_file() => files.push(without_dots(entry.path())),
            Ok(_) => {}
            Err(why) => faults.push(Diagnostic::error(format!("cannot search a folder: {why}"))),
        }
    }
    files
}

pub fn has_suffix(path: &Path, suffix: &str) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(suffix)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

pub fn without_dots(path: &Path) -> PathBuf {
    path.components().filter(|piece| *piece != Component::CurDir).collect()
}

/// The absolute path that `path` would be if there were no links.
pub fn flattened(path: &Path) -> PathBuf {
    let mut flat = std::env::current_dir().unwrap_or_default();
    for piece in path.components() {
        match piece {
            Component::CurDir => {}
            Component::ParentDir => _ = flat.pop(),
            piece => flat.push(piece),
        }
    }
    flat
}

/// One name for a file, however it was reached.
pub fn identity(path: &Path) -> PathBuf {
    Path::new(".").join(path).canonicalize().unwrap_or_else(|_| flattened(path))
}

/// `path` as a file of Cueline's would write it, on any system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
