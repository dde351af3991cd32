//! The project's files, for pickers.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

/// A scene saved in a home folder must not make a picker search the whole disk.
const MOST_ENTRIES: usize = 20_000;

pub struct Library {
    folder: PathBuf,
    files: OnceCell<Vec<PathBuf>>,
}

impl Library {
    /// A folder called `scenes` is taken to lie beside those of the other assets.
    pub fn new(project: &Path) -> Self {
        let folder = project.parent().filter(|_| project.ends_with("scenes")).unwrap_or(project);
        Self { folder: folder.into(), files: OnceCell::new() }
    }

    /// The folder of all the project's files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Has the next question look at the disk again.
    pub fn forget(&mut self) {
        self.files.take();
    }

    /// Each asset of a kind, as the schemas call it, written as a reference from the file `from`.
    pub fn references(&self, kind: &str, from: &Path) -> Vec<String> {
        let suffixes: &[_] = match kind {
            "sound" => &[".wav", ".ogg", ".mp3", ".flac"],
            "model" => &[".glb", ".gltf", ".vrm"],
            "texture" => &[".png", ".jpg", ".jpeg"],
            "font" => &[".ttf", ".otf"],
            "prefab" => &[".prefab.json"],
            "timeline" => &[".timeline.json"],
            "effect" => &[".effect.json"],
            "clip" => &[".anim.json"],
            "string table" => &[".strings.json"],
            "screenplay" => &[".fountain"],
            "scene" => &[".scene.json"],
            _ => &[],
        };
        let files = self.files.get_or_init(|| self.scan()).iter().filter(|&file| file != from);
        let is_wanted = |name: &String| suffixes.iter().any(|it| name.to_lowercase().ends_with(it));
        files.filter_map(|file| reference(file, from)).filter(is_wanted).collect()
    }

    /// Every file, from the [`folder`](Self::folder).
    pub fn all(&self) -> Vec<String> {
        let files = self.files.get_or_init(|| self.scan()).iter();
        files.filter_map(|file| reference(file, &self.folder.join("any"))).collect()
    }

    fn scan(&self) -> Vec<PathBuf> {
        let is_skipped = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() > 0 && (name.starts_with('.') || name == "target")
        };
        let walk = walkdir::WalkDir::new(&self.folder).follow_links(true).sort_by_file_name();
        let entries = walk.into_iter().filter_entry(|it| !is_skipped(it)).take(MOST_ENTRIES);
        entries.flatten().filter(|it| it.file_type().is_file()).map(|it| it.into_path()).collect()
    }
}

pub fn reference(file: &Path, from: &Path) -> Option<String> {
    Some(pathdiff::diff_paths(file, from.parent()?)?.to_str()?.replace('\\', "/"))
}

/// A file's name without its folders and suffixes.
pub fn stem(path: impl AsRef<Path>) -> String {
    let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy();
    name.split('.').next().unwrap_or_default().into()
}
