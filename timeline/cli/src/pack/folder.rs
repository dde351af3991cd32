//! A pack on disk. Its mark lists the files that were packed, and no other is replaced or removed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{
    Draft, FolderDraft, Json, PACK_MARK, Source, check_version, find_same_file, parse_json,
    read_file,
};
use serde_json::json;
use walkdir::WalkDir;

use super::plan::Plan;
use crate::interrupt::Interrupt;
use crate::paths::{identity, with_slashes};

pub struct Folder<'a> {
    path: &'a Path,
    /// `None` if it is not a pack yet.
    packed: Option<BTreeSet<PathBuf>>,
}

/// How a file in the pack falls short of the plan.
#[derive(Clone, Copy, PartialEq)]
pub enum Difference {
    Absent,
    Changed,
    Surplus,
    /// What a killed run left.
    Draft,
}

impl Difference {
    pub fn is_removal(self) -> bool {
        matches!(self, Self::Surplus | Self::Draft)
    }
}

impl<'a> Folder<'a> {
    pub fn open(path: &'a Path) -> Result<Self, Diagnostic> {
        let mark = path.join(PACK_MARK);
        Ok(Self { path, packed: mark.exists().then(|| read_mark(&mark)).transpose()? })
    }

    pub fn is_pack(&self) -> bool {
        self.packed.is_some()
    }

    fn lists(&self, name: &Path) -> bool {
        self.packed.as_ref().is_some_and(|it| it.contains(name))
    }

    pub fn compare(&self, plan: &Plan) -> Result<Vec<(PathBuf, Difference)>, Diagnostic> {
        let surplus: Vec<_> = (self.packed.iter().flatten())
            .filter(|name| !plan.files.contains_key(*name) && self.path.join(name).is_file())
            .collect();
        let mut differences = Vec::new();
        for (name, content) in &plan.files {
            let (path, wanted) = (self.path.join(name), content.bytes()?);
            // Where case does not count, a renamed file seems to be there, but goes with its old name.
            let old_paths = surplus.iter().map(|name| self.path.join(name));
            if !path.exists() || find_same_file(&path, old_paths).is_some() {
                differences.push((name.clone(), Difference::Absent));
            } else if read_file(&path).ok() != Some(wanted) {
                differences.push((name.clone(), Difference::Changed));
            }
        }
        differences.extend(surplus.into_iter().map(|name| (name.clone(), Difference::Surplus)));
        let drafts = self.drafts().into_iter().filter(|name| !plan.files.contains_key(name));
        differences.extend(drafts.map(|name| (name, Difference::Draft)));
        Ok(differences)
    }

    fn drafts(&self) -> Vec<PathBuf> {
        let entries = WalkDir::new(self.path).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|it| it.file_type().is_file() && Draft::is_name(it.file_name()));
        let paths =
            files.map(walkdir::DirEntry::into_path).chain(FolderDraft::leftovers(self.path));
        paths.filter_map(|path| Some(path.strip_prefix(self.path).ok()?.to_owned())).collect()
    }

    /// Makes the folder hold `plan`, and says what that took. It stays as it was on a failure.
    pub fn update(
        &self,
        plan: &Plan,
        interrupt: &Interrupt,
    ) -> Result<Vec<(PathBuf, Difference)>, Diagnostic> {
        self.check_destination(plan)?;
        let differences = self.compare(plan)?;
        differences.iter().try_for_each(|(name, how)| self.check_change(name, *how))?;
        let mut draft = FolderDraft::new(self.path)?;
        // Listed first, so that where renames can be cut short the next run knows its own files.
        let mark = mark_of(plan);
        if read_file(&self.path.join(PACK_MARK)).ok().as_ref() != Some(&mark) {
            draft.write(Path::new(PACK_MARK), &mark)?;
        }
        for (name, _) in &differences {
            match plan.files.get(name) {
                Some(content) => draft.write(name, &content.bytes()?)?,
                None => draft.remove(name),
            }
            if interrupt.has_come() {
                return Err(self.refuse("the run was interrupted"));
            }
        }
        draft.publish().map(|()| differences)
    }

    fn refuse(&self, why: &str) -> Diagnostic {
        Diagnostic::error(format!("cannot pack into `{}`: {why}", self.path.display()))
    }

    fn check_destination(&self, plan: &Plan) -> Result<(), Diagnostic> {
        let elsewhere = "give `--out` a new or empty folder";
        let leftovers = FolderDraft::leftovers(self.path);
        let is_draft =
            |it: fs::DirEntry| Draft::is_name(&it.file_name()) || leftovers.contains(&it.path());
        let is_taken = fs::read_dir(self.path)
            .map_or(self.path.exists(), |mut entries| !entries.all(|it| it.is_ok_and(is_draft)));
        if is_taken && !self.is_pack() {
            return Err(self.refuse("it is neither empty nor a pack").with_help(elsewhere));
        }
        let own = identity(self.path);
        if let Some(input) = plan.inputs.iter().find(|input| identity(input).starts_with(&own)) {
            let why = format!("it holds `{}`, which is to be packed", input.display());
            return Err(self.refuse(&why).with_help(elsewhere));
        }
        self.check_no_link(Path::new(PACK_MARK))
    }

    fn check_change(&self, name: &Path, how: Difference) -> Result<(), Diagnostic> {
        self.check_no_link(name)?;
        if how == Difference::Changed && !self.lists(name) {
            let why = format!("`{}` is in the way, and is no part of the pack", name.display());
            return Err(self.refuse(&why).with_help("move it away"));
        }
        Ok(())
    }

    fn check_no_link(&self, name: &Path) -> Result<(), Diagnostic> {
        let mut within = name.ancestors().filter(|it| !it.as_os_str().is_empty());
        within.find(|it| self.path.join(it).is_symlink()).map_or(Ok(()), |link| {
            Err(self.refuse(&format!("`{}` is a link, which may lead out of it", link.display())))
        })
    }
}

fn mark_of(plan: &Plan) -> Vec<u8> {
    let files: BTreeSet<_> = plan.files.keys().map(|path| with_slashes(path)).collect();
    let mark = json!({ "version": 1, "scene": with_slashes(&plan.scene), "files": files });
    format!("{mark:#}\n").into_bytes()
}

fn read_mark(path: &Path) -> Result<BTreeSet<PathBuf>, Diagnostic> {
    let read_name = |json: Json<'_>| {
        let name = PathBuf::from(json.read::<String>()?);
        let is_inside = name.components().all(|piece| matches!(piece, Component::Normal(_)));
        if is_inside { Ok(name) } else { Err(json.expected("a path within the pack")) }
    };
    let source = Source::decode(path, &read_file(path)?)?;
    let names = parse_json(&source, &mut Vec::new(), |root| {
        root.object(|mark| {
            mark.json("version").map(check_version).transpose()?;
            mark.need::<Json<'_>>("files")?.list()?.map(read_name).collect()
        })
    });
    names.map_err(|fault| fault.with_help("delete the pack's folder, and pack again"))
}
