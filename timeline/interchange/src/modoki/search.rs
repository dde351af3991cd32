//! Where the files of a Modoki project are looked for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A file saved in a home folder must not start a search of the whole disk.
const MAX_ENTRIES: usize = 50_000;

/// The JSON files that `source` could mean by an id: those in its own folder first, and in each
/// folder the least deep first.
pub(super) fn candidates(source: &Path, assets: Option<PathBuf>) -> Vec<PathBuf> {
    let own = source.with_file_name("");
    let (wider, mut seen) = (assets.or_else(|| asset_root(&own)), BTreeSet::new());
    let files = [own].into_iter().chain(wider).flat_map(|folder| json_files(&folder));
    files.filter(|path| seen.insert(path.canonicalize().ok())).collect()
}

/// The top of the project's assets, where `folder` is one of those that they are sorted into.
fn asset_root(folder: &Path) -> Option<PathBuf> {
    let real = folder.join(".").canonicalize().ok()?;
    let is_named =
        |folder: &Path, name| folder.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name));
    let is_sorted =
        ["scenes", "prefabs", "timelines"].into_iter().any(|name| is_named(&real, name));
    let up = real.ancestors().take(4).position(|folder| is_named(folder, "assets"));
    Some(folder.join("../".repeat(up.or(is_sorted.then_some(1))?)))
}

fn json_files(folder: &Path) -> Vec<PathBuf> {
    let worth_entering = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let top = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let walk =
        walkdir::WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(worth_entering);
    let mut files: Vec<_> = walk.take(MAX_ENTRIES).flatten().collect();
    files
        .retain(|entry| entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("json")));
    files.sort_by_key(walkdir::DirEntry::depth);
    files.into_iter().map(walkdir::DirEntry::into_path).collect()
}
