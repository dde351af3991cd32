//! A copy of a folder, made of hard links, that can trade places with it in one step.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

use walkdir::WalkDir;

/// A folder with more entries takes too long to copy.
const MAX_ENTRIES: usize = 100_000;

pub(super) struct StandIn<'a> {
    original: &'a Path,
    path: &'a Path,
    /// The files that it had when it took the original's place.
    known: HashSet<u64>,
}

impl<'a> StandIn<'a> {
    /// Copies `original` to `path`, has `change` alter the copy, and exchanges the two.
    pub fn put_up(
        original: &'a Path,
        path: &'a Path,
        change: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<Self> {
        // A kill between the two exchanges would leave the user's shell in a hidden folder.
        let is_current = std::env::current_dir().is_ok_and(|it| it.starts_with(original));
        if !system::CAN_EXCHANGE || is_current || path.starts_with(original) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        for (count, entry) in WalkDir::new(original).into_iter().enumerate() {
            let entry = entry?;
            let copy = path.join(entry.path().strip_prefix(original).map_err(io::Error::other)?);
            if count == MAX_ENTRIES {
                return Err(io::ErrorKind::Unsupported.into());
            } else if entry.file_type().is_dir() {
                system::copy_folder(&entry.metadata()?, &copy)?;
            } else {
                fs::hard_link(entry.path(), copy)?;
            }
        }
        change()?;
        let known = files(path).map(|(_, id)| id).collect();
        system::exchange(original, path).map(|()| Self { original, path, known })
    }

    /// Puts the original back, with any file that another program saved in its absence.
    pub fn take_down(self) -> io::Result<()> {
        system::exchange(self.original, self.path)?;
        let strays: Vec<_> = files(self.path).filter(|(_, id)| !self.known.contains(id)).collect();
        strays.into_iter().try_for_each(|(entry, _)| {
            let name = entry.path().strip_prefix(self.path).map_err(io::Error::other)?;
            let home = self.original.join(name);
            home.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(entry.path(), home)
        })
    }
}

fn files(folder: &Path) -> impl Iterator<Item = (walkdir::DirEntry, u64)> {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|it| !it.file_type().is_dir());
    files.filter_map(|entry| entry.metadata().ok().map(|it| (entry, system::id(&it))))
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod system {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    use rustix::fs::{CWD, RenameFlags, renameat_with};

    use super::*;

    pub const CAN_EXCHANGE: bool = true;

    pub fn exchange(one: &Path, other: &Path) -> io::Result<()> {
        Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
    }

    /// No more open to others than the original, but one that its owner can fill and empty.
    pub fn copy_folder(original: &Metadata, path: &Path) -> io::Result<()> {
        fs::DirBuilder::new().mode(original.mode() | 0o700).create(path)
    }

    pub fn id(file: &Metadata) -> u64 {
        file.ino()
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod system {
    use super::*;

    pub const CAN_EXCHANGE: bool = false;

    pub fn exchange(_: &Path, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn copy_folder(_: &Metadata, path: &Path) -> io::Result<()> {
        fs::create_dir(path)
    }

    pub fn id(_: &Metadata) -> u64 {
        0
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_while_the_stand_in_is_up_is_kept() {
        let top = tempfile::tempdir().unwrap();
        let (original, path) = (top.path().join("folder"), top.path().join("copy"));
        fs::create_dir(&original).unwrap();
        fs::write(original.join("old"), "old").unwrap();
        let stand_in = StandIn::put_up(&original, &path, || Ok(())).unwrap();
        fs::write(original.join("late"), "late").unwrap();
        stand_in.take_down().unwrap();
        let read = |name| fs::read_to_string(original.join(name)).unwrap();
        assert_eq!(["old", "late"].map(read), ["old", "late"]);
    }
}
