//! Finding an asset by its id, in place of a path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::{Files, join};
use super::{Diagnostic, Json, Source, parse_json};

/// The assets of a project folder by id: those that `assets.json` maps, and those that carry one.
pub(super) struct Ids {
    mapped: BTreeMap<String, PathBuf>,
    carried: BTreeMap<String, Vec<PathBuf>>,
    /// Files whose id could not be read: one of them may be the asset that was asked for.
    unreadable: Vec<(PathBuf, Diagnostic)>,
}

impl Ids {
    pub fn scan(files: &Files, folder: &Path, warnings: &mut Vec<Diagnostic>) -> Self {
        let mut ids =
            Self { mapped: BTreeMap::new(), carried: BTreeMap::new(), unreadable: Vec::new() };
        let map = join(folder, "assets.json");
        if files.exists(&map) {
            let outcome = read(files, &map, warnings, |root| ids.read_map(root, folder));
            warnings
                .extend(outcome.err().map(|fault| fault.with_severity(super::Severity::Warning)));
        }
        let is_json = |path: &PathBuf| {
            path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("json"))
        };
        for path in
            files.list(folder, usize::MAX).into_iter().filter(is_json).filter(|path| *path != map)
        {
            match read(files, &path, &mut Vec::new(), |root| Ok(id_of(root))) {
                Ok(Some(id)) => ids.carried.entry(id).or_default().push(path),
                Ok(None) => {}
                Err(fault) => ids.unreadable.push((path, fault)),
            }
        }
        ids
    }

    fn read_map(&mut self, root: Json<'_>, folder: &Path) -> Result<(), Diagnostic> {
        for (id, path) in root.entries()?.filter(|(key, _)| *key != "$schema") {
            match path.as_str() {
                Some(path) => drop(self.mapped.insert(id.to_owned(), join(folder, path))),
                None if id == "version" => super::check_version(path)?,
                None => root.report(path.expected("a path")),
            }
        }
        Ok(())
    }

    /// The files that have `id`. If some end in `suffix`, only those.
    pub fn find(&self, id: &str, suffix: &str) -> Vec<&Path> {
        if let Some(path) = self.mapped.get(id) {
            return vec![path];
        }
        let all = || self.carried.get(id).into_iter().flatten().map(PathBuf::as_path);
        let fitting: Vec<_> = all().filter(|path| has_suffix(path, suffix)).collect();
        if fitting.is_empty() { all().collect() } else { fitting }
    }

    pub fn is_mapped(&self, id: &str) -> bool {
        self.mapped.contains_key(id)
    }

    pub fn known(&self) -> impl Iterator<Item = &str> {
        self.mapped.keys().chain(self.carried.keys()).map(String::as_str)
    }

    /// Why a file that ends in `suffix` could not be read, if there is such a file.
    pub fn unreadable(&self, suffix: &str) -> Option<&Diagnostic> {
        self.unreadable.iter().find(|(path, _)| has_suffix(path, suffix)).map(|(_, fault)| fault)
    }
}

fn has_suffix(path: &Path, suffix: &str) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(suffix)
}

fn id_of(root: Json<'_>) -> Option<String> {
    let (_, id) = root.entries().ok()?.filter(|(key, _)| *key == "id").last()?;
    id.read().ok().filter(|id: &String| !id.is_empty())
}

fn read<T>(
    files: &Files,
    path: &Path,
    warnings: &mut Vec<Diagnostic>,
    read: impl FnOnce(Json<'_>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    parse_json(&Source::decode(path, &files.read(path)?)?, warnings, read)
}
