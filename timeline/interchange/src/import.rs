//! A foreign file, converted in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Assets, Source, parse_json, read_file};
use cueline_timeline::document::Document;
use serde_json::Value;

use crate::Format;
use crate::names::Names;

/// A scene and its assets, made from another system's file, with a list of what was lost on the way.
pub struct Import {
    format: Format,
    source: PathBuf,
    /// Where the user says that its assets are.
    pub(crate) assets: Option<PathBuf>,
    files: BTreeMap<String, Vec<u8>>,
    names: Names,
    /// The files that were read besides the source, and their names here.
    pub(crate) carried: BTreeMap<PathBuf, String>,
    /// The files that the source names, and that are not copied as they are.
    pub(crate) consulted: BTreeSet<PathBuf>,
    losses: Vec<Diagnostic>,
}

impl Import {
    /// The name of the scene among the [`files`](Self::files).
    pub(crate) const SCENE: &str = "main.scene.json";

    /// Converts the file at `path`, whose format is told from its content. Nothing is written.
    ///
    /// The files that it names are looked for in and below its folder, and in an `assets` folder
    /// that it lies under.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Self::convert(path.as_ref(), None)
    }

    /// As [`read`](Self::read), for a file whose assets are under `folder`.
    pub fn read_with_assets(
        path: impl AsRef<Path>,
        folder: impl AsRef<Path>,
    ) -> Result<Self, Diagnostic> {
        Self::convert(path.as_ref(), Some(folder.as_ref().to_owned()))
    }

    fn convert(path: &Path, assets: Option<PathBuf>) -> Result<Self, Diagnostic> {
        let (format, source) = Format::detect(Source::decode(path, &read_file(path)?)?)?;
        let (files, names, carried, consulted, losses) = Default::default();
        let mut import = Self {
            format,
            source: path.to_owned(),
            assets,
            files,
            names,
            carried,
            consulted,
            losses,
        };
        import.reserve("main", ".scene.json");
        let mut found = Vec::new();
        parse_json(&source, &mut found, |root| (format.convert)(root, &mut import))?;
        import.losses.splice(0..0, found);
        Ok(import)
    }

    /// What the file was taken for.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The content of each file, by its path from the folder of the scene, `main.scene.json`.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// What could not be carried over, or only roughly: warnings that point into the foreign files.
    pub fn losses(&self) -> &[Diagnostic] {
        &self.losses
    }

    /// Supplies the files from memory, as if they lay in `folder`, and gives the scene's path.
    pub fn mount(&self, assets: &mut Assets, folder: impl AsRef<Path>) -> PathBuf {
        let folder = folder.as_ref();
        self.originals().for_each(|path| assets.note_input(path));
        for (name, bytes) in &self.files {
            assets.add_file(folder.join(name), bytes.clone());
        }
        folder.join(Self::SCENE)
    }

    /// Every file that it was made from.
    pub(crate) fn originals(&self) -> impl Iterator<Item = &Path> {
        self.carried.keys().chain(&self.consulted).chain([&self.source]).map(PathBuf::as_path)
    }

    /// The file being imported.
    pub(crate) fn source(&self) -> &Path {
        &self.source
    }

    /// The name of the file being imported, up to its first dot.
    pub(crate) fn stem(&self) -> String {
        let name = self.source.file_name().unwrap_or_default().to_string_lossy();
        name.split('.').next().unwrap_or_default().to_owned()
    }

    /// A safe and unused file name, for a file that others refer to before it is [`put`](Self::put).
    pub(crate) fn reserve(&mut self, stem: &str, suffix: &str) -> String {
        self.names.file(stem, suffix)
    }

    /// Sets the content of [`SCENE`](Self::SCENE), or of a name that was reserved.
    pub(crate) fn put(&mut self, name: &str, content: &Value) {
        // What is too deep for a document is written all the same, for loading to refuse.
        let text = Document::from_value(name, content)
            .map_or_else(|_| content.to_string(), |document| document.text().to_owned());
        self.put_bytes(name, text.into_bytes());
    }

    pub(crate) fn put_bytes(&mut self, name: &str, bytes: Vec<u8>) {
        self.files.insert(name.to_owned(), bytes);
    }

    /// Adds a JSON file, and gives the reference to it.
    pub(crate) fn add(&mut self, stem: &str, suffix: &str, content: &Value) -> String {
        let name = self.reserve(stem, suffix);
        self.put(&name, content);
        name
    }

    /// Notes a loss that lies in another file. One in the source goes to `Json::report`.
    pub(crate) fn lose(&mut self, loss: Diagnostic) {
        self.losses.push(loss);
    }

    /// Copies the file at `path`, once, and gives the reference to the copy.
    pub(crate) fn carry(&mut self, path: &Path) -> Result<String, Diagnostic> {
        if let Some(name) = self.carried.get(path) {
            return Ok(name.clone());
        }
        let bytes = read_file(path)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let suffix = path.extension().unwrap_or_default().to_string_lossy();
        let name = self.reserve(&stem, &format!(".{suffix}"));
        self.put_bytes(&name, bytes);
        self.carried.insert(path.to_owned(), name.clone());
        Ok(name)
    }
}

impl fmt::Debug for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Import")
            .field("format", &self.format)
            .field("files", &self.files.keys())
            .field("losses", &self.losses)
            .finish_non_exhaustive()
    }
}
