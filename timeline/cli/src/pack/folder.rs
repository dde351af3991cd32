//! A pack on disk. Its mark lists the files that were packed, and no other is replaced or removed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{
    Draft, Json, PACK_MARK, Source, Staged, check_version, parse_json, read_file, write_file,
};
use serde_json::json;

use super::plan::{Content, Plan};
use crate::paths::{folder_of, identity, with_slashes};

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
}

impl<'a> Folder<'a> {
    pub fn open(path: &'a Path) -> Result<Self, Diagnostic> {
        let mark = path.join(PACK_MARK);
        Ok(Self { path, packed: mark.exists().then(|| read_mark(&mark)).transpose()? })
    }

    pub fn is_pack(&self) -> bool {
        self.packed.is_some()
    }

    pub fn compare(&self, plan: &Plan) -> Result<Vec<(PathBuf, Difference)>, Diagnostic> {
        let mut differences = Vec::new();
        for (name, content) in &plan.files {
            let (path, wanted) = (self.path.join(name), content.bytes()?);
            if !path.exists() {
                differences.push((name.clone(), Difference::Absent));
            } else if read_file(&path).ok() != Some(wanted) {
                differences.push((name.clone(), Difference::Changed));
            }
        }
        let surplus = (self.packed.iter().flatten())
            .filter(|name| !plan.files.contains_key(*name) && self.path.join(name).is_file());
        differences.extend(surplus.map(|name| (name.clone(), Difference::Surplus)));
        Ok(differences)
    }

    /// Makes the folder hold `plan`, and says what that took.
    pub fn update(&self, plan: &Plan) -> Result<Vec<(PathBuf, Difference)>, Diagnostic> {
        self.check_destination(plan)?;
        let differences = self.compare(plan)?;
        differences.iter().try_for_each(|(name, how)| self.check_change(name, *how))?;
        fs::create_dir_all(self.path).map_err(|why| self.refuse(&why.to_string()))?;
        // Listed before they are written, so that an interrupted run can be run again.
        self.write_mark(plan, plan.files.keys().chain(self.packed.iter().flatten()))?;
        let surplus = differences.iter().filter(|(_, how)| *how == Difference::Surplus);
        let is_to_be_folder = |name: &&PathBuf| plan.files.keys().any(|it| it.starts_with(name));
        let (in_the_way, rest): (Vec<_>, Vec<_>) =
            surplus.map(|(name, _)| name).partition(is_to_be_folder);
        in_the_way.into_iter().try_for_each(|name| self.remove(name))?;
        // All is on disk before the old pack is touched, so that a full disk leaves that whole.
        let mut staged = Vec::new();
        for (name, content) in differences.iter().filter_map(|it| plan.files.get_key_value(&it.0)) {
            let path = self.path.join(name);
            fs::create_dir_all(folder_of(&path)).map_err(|why| self.refuse(&why.to_string()))?;
            staged.push(Staged::new(&path, &content.bytes()?)?);
        }
        rest.into_iter().try_for_each(|name| self.remove(name))?;
        staged.into_iter().try_for_each(|file| file.publish(|_| Ok(())))?;
        self.write_mark(plan, plan.files.keys())?;
        Ok(differences)
    }

    fn refuse(&self, why: &str) -> Diagnostic {
        Diagnostic::error(format!("cannot pack into `{}`: {why}", self.path.display()))
    }

    fn check_destination(&self, plan: &Plan) -> Result<(), Diagnostic> {
        let elsewhere = "give `--out` a new or empty folder";
        let is_draft =
            |it: fs::DirEntry| it.file_name().to_string_lossy().starts_with(Draft::PREFIX);
        let is_taken = fs::read_dir(self.path)
            .map_or(self.path.exists(), |mut entries| !entries.all(|it| it.is_ok_and(is_draft)));
        if is_taken && !self.is_pack() {
            return Err(self.refuse("it is neither empty nor a pack").with_help(elsewhere));
        }
        let own = identity(self.path);
        for content in plan.files.values() {
            if let Content::Copy(source) = content
                && identity(source).starts_with(&own)
            {
                let why = format!("it holds `{}`, which is to be packed", source.display());
                return Err(self.refuse(&why).with_help(elsewhere));
            }
        }
        self.check_no_link(Path::new(PACK_MARK))
    }

    fn check_change(&self, name: &Path, how: Difference) -> Result<(), Diagnostic> {
        self.check_no_link(name)?;
        if how == Difference::Changed && !self.packed.as_ref().is_some_and(|it| it.contains(name)) {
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

    fn remove(&self, name: &Path) -> Result<(), Diagnostic> {
        fs::remove_file(self.path.join(name))
            .map_err(|why| self.refuse(&format!("`{}`: {why}", name.display())))?;
        for folder in name.ancestors().skip(1).filter(|it| !it.as_os_str().is_empty()) {
            // This fails, as it should, on a folder that still holds something.
            fs::remove_dir(self.path.join(folder)).ok();
        }
        Ok(())
    }

    fn write_mark<'b>(
        &self,
        plan: &Plan,
        files: impl Iterator<Item = &'b PathBuf>,
    ) -> Result<(), Diagnostic> {
        let files: BTreeSet<_> = files.map(|path| with_slashes(path)).collect();
        let mark = json!({ "version": 1, "scene": with_slashes(&plan.scene), "files": files });
        write_file(&self.path.join(PACK_MARK), format!("{mark:#}\n").as_bytes(), |_| Ok(()))
    }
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
