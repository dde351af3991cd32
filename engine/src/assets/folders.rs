//! Keeps a watch on folders by their paths. The system's watch stays with a folder that is moved,
//! and says nothing when one above it is renamed.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Diagnostic;

/// How often each path is checked for another folder.
const CHECK_PERIOD: Duration = Duration::from_millis(250);

pub(super) struct Folders {
    watcher: RecommendedWatcher,
    /// As the assets' paths have them, so they may be relative.
    wanted: FxHashSet<PathBuf>,
    /// By absolute path, as events have them. `None` if the watch has ended.
    watched: FxHashMap<PathBuf, Option<Identity>>,
    working_folder: Option<PathBuf>,
    last_check: Instant,
}

/// Tells a folder from another that had its path.
#[derive(PartialEq)]
struct Identity {
    created: Option<SystemTime>,
    #[cfg(unix)]
    inode: (u64, u64),
}

impl Identity {
    fn of(folder: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let metadata = folder.metadata().ok().filter(|it| it.is_dir())?;
        Some(Self {
            created: metadata.created().ok(),
            #[cfg(unix)]
            inode: (metadata.dev(), metadata.ino()),
        })
    }
}

impl Folders {
    pub fn new(watcher: RecommendedWatcher) -> Self {
        Self {
            watcher,
            wanted: FxHashSet::default(),
            watched: FxHashMap::default(),
            working_folder: std::env::current_dir().ok(),
            last_check: Instant::now(),
        }
    }

    pub fn add(&mut self, folders: Vec<PathBuf>, faults: &mut Vec<Diagnostic>) {
        for folder in folders {
            if self.wanted.insert(folder.clone())
                && let Some(found) = locate(&folder).filter(|it| !self.watched.contains_key(&it.0))
            {
                self.watch(found, faults);
            }
        }
    }

    /// A folder that is removed and made again can have the same identity, but not its old watch.
    pub fn note_gone(&mut self, path: &Path) {
        if let Some(identity) = self.watched.get_mut(path) {
            *identity = None;
        }
    }

    /// Watches the folders that have taken the place of others. True if there were any.
    pub fn renew(&mut self, faults: &mut Vec<Diagnostic>) -> bool {
        if self.last_check.elapsed() < CHECK_PERIOD {
            return false;
        }
        self.last_check = Instant::now();
        faults.extend(self.check_working_folder());
        let mut found: FxHashMap<_, _> = self.wanted.iter().filter_map(|it| locate(it)).collect();
        for (path, _) in self.watched.extract_if(|path, old| found.get(path) != old.as_ref()) {
            // It fails if the system has dropped the watch already.
            self.watcher.unwatch(&path).ok();
        }
        found.retain(|path, _| !self.watched.contains_key(path));
        let is_renewed = !found.is_empty();
        found.into_iter().for_each(|folder| self.watch(folder, faults));
        is_renewed
    }

    fn watch(&mut self, (path, identity): (PathBuf, Identity), faults: &mut Vec<Diagnostic>) {
        let outcome = self.watcher.watch(&path, RecursiveMode::NonRecursive);
        // One that has just gone again is tried when it returns.
        if outcome.is_ok() || path.is_dir() {
            faults.extend(outcome.err().map(cannot_watch));
            self.watched.insert(path, Some(identity));
        }
    }

    /// A process moves with its working folder, so relative paths never reach the one made anew.
    fn check_working_folder(&mut self) -> Option<Diagnostic> {
        self.wanted.iter().find(|it| it.is_relative())?;
        let old = std::mem::replace(&mut self.working_folder, std::env::current_dir().ok())?;
        let fate = match &self.working_folder {
            Some(new) if *new == old => return None,
            Some(new) => format!("is now `{}`, and files are reloaded from there", new.display()),
            None => "is gone, so its files cannot be reloaded".to_owned(),
        };
        let fault = Diagnostic::warning(format!("the working folder `{}` {fate}", old.display()));
        Some(fault.with_help("load files by absolute paths to follow a folder that is replaced"))
    }
}

fn locate(folder: &Path) -> Option<(PathBuf, Identity)> {
    Some((std::path::absolute(folder).ok()?, Identity::of(folder)?))
}

pub(super) fn cannot_watch(fault: notify::Error) -> Diagnostic {
    Diagnostic::warning(format!("cannot watch for changed files: {fault}"))
}
