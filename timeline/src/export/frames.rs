//! The names in a folder of frames, and the frames that earlier runs left there.

use std::ops::Range;
use std::path::{Path, PathBuf};

use cueline_engine::assets::destination;
use cueline_engine::{Diagnostic, World};

pub(super) fn name(number: u64) -> String {
    format!("frame-{number:05}.png")
}

/// The frames that are in `folder`, each with its number, in order.
pub(super) fn existing(folder: &Path) -> Vec<(u64, PathBuf)> {
    let numbered = |entry: std::fs::DirEntry| {
        let found = entry.file_name().into_string().ok()?;
        let number = found.strip_prefix("frame-")?.strip_suffix(".png")?.parse().ok()?;
        (name(number) == found && entry.path().is_file()).then(|| (number, entry.path()))
    };
    let entries = destination(folder).read_dir().into_iter().flatten().flatten();
    let mut frames: Vec<_> = entries.filter_map(numbered).collect();
    frames.sort();
    frames
}

/// Removes the frames after those just `written`, if the last of those `is_the_end` of the scene.
/// Any other may be another part of the same job, so it stays. Gives a warning for each group.
pub(super) fn clear_older(
    world: &World,
    folder: &Path,
    written: Range<u64>,
    is_the_end: bool,
) -> Vec<Diagnostic> {
    let older = existing(folder).into_iter().filter(|(number, _)| !written.contains(number));
    let (removed, kept): (Vec<_>, Vec<_>) = older.partition(|(number, path)| {
        is_the_end
            && *number >= written.end
            && world.assets().check_output(path).is_ok()
            && std::fs::remove_file(path).is_ok()
    });
    let warn = |frames: &[(u64, PathBuf)], verb: &str, why: &str| {
        let (first, last) = (name(frames.first()?.0), name(frames.last()?.0));
        let which = match frames.len() {
            1 => format!("1 older frame, `{first}`"),
            count => format!("{count} older frames, from `{first}` to `{last}`"),
        };
        let message = format!("`{}` {verb} {which}", folder.display());
        Some(Diagnostic::warning(message).with_outcome(why))
    };
    let removed = warn(&removed, "had", "what lay after the scene's end is removed");
    let kept = warn(&kept, "also has", "what lies outside this range is left as it is");
    removed.into_iter().chain(kept).collect()
}
