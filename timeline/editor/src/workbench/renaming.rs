//! Renaming and moving, with all that refers to what is renamed.

use std::path::{Path, PathBuf};

use cueline_engine::assets::{Place, destination, read_file, write_files};
use cueline_engine::{Diagnostic, Transform};
use cueline_timeline::lint::{Rename, Retext, entity_pointer};

use super::keying::parts;
use super::{Workbench, blank};
use crate::files::Files;
use crate::outline::{Node, is_effect, top_list};

impl Workbench {
    /// Renames the entity at `path`, and each path that leads through it in any file of the project.
    pub fn rename_entity(&mut self, path: &str, name: &str) -> Result<(), Diagnostic> {
        let pointer = self.node_at(path)?.pointer.clone();
        self.rename_node(&pointer, name)
    }

    pub(crate) fn rename_node(&mut self, pointer: &str, name: &str) -> Result<(), Diagnostic> {
        let Some(node) = self.outline.at(pointer).filter(|it| it.name != name) else {
            return Ok(());
        };
        let texts =
            self.retexts(node, &Rename::of_entity(self.scene().path(), &node.path, name)?)?;
        self.change_any(|files| {
            retext(files, &texts)?;
            files.scene_mut().set(&format!("{pointer}/name"), name)
        })
    }

    /// Moves the entity at `path` below another, or to the top. It stays where it is in the world,
    /// and every path to it follows.
    pub fn reparent(&mut self, path: &str, parent: Option<&str>) -> Result<(), Diagnostic> {
        let (node, above) = (self.node_at(path)?, parent.map(|it| self.node_at(it)).transpose()?);
        let to = parent.map_or(node.name.clone(), |parent| format!("{parent}/{}", node.name));
        if to == node.path {
            return Ok(());
        } else if above
            .is_some_and(|it| format!("{}/", it.pointer).starts_with(&format!("{}/", node.pointer)))
        {
            return Err(Diagnostic::error(format!("`{path}` cannot be put below itself")));
        }
        let rename =
            Rename::Entity { scene: self.scene().path().into(), from: path.into(), to: to.clone() };
        let (texts, from) = (self.retexts(node, &rename)?, node.pointer.clone());
        let list =
            above.map_or(top_list(self.scene()).into(), |it| format!("{}/children", it.pointer));
        let space = above.map(|it| self.written_space(&it.pointer)).unwrap_or_default();
        let pose = Transform::from_affine(space.inverse() * self.written_space(&from));
        let changed = parts(pose)
            .into_iter()
            .zip(parts(self.written_pose(&from)))
            .filter(|(new, old)| new != old);
        let changed = Vec::from_iter(changed.map(|it| it.0));
        self.change_any(|files| {
            retext(files, &texts)?;
            let scene = files.scene_mut();
            changed.into_iter().try_for_each(|(part, value)| {
                scene.put(&format!("{from}/transform/{part}"), value)
            })?;
            // A joint is one of the old parent's.
            scene
                .get(&format!("{from}/joint"))
                .map_or(Ok(()), |_| scene.remove(&format!("{from}/joint")))?;
            scene.push_copy(&list, &from).and_then(|_| scene.remove(&from))
        })?;
        self.select(&to)
    }

    pub(super) fn duplicate_entity(&mut self) -> Result<(), Diagnostic> {
        let Some(Node { pointer, name, .. }) = self.selected_node().cloned() else { return Ok(()) };
        let list = pointer.rsplit_once('/').unwrap_or_default().0;
        let siblings = self.scene().get(list).unwrap_or_default();
        let is_taken =
            |name: &str| siblings.as_array().into_iter().flatten().any(|it| it["name"] == name);
        let name = blank::free_name(
            name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end(),
            " ",
            |it| it.is_empty() || is_taken(it),
        );
        let index = self.edit_scene(|scene| {
            let index = scene.push_copy(list, &pointer)?;
            scene.set(&format!("{list}/{index}/name"), name.trim()).map(|()| index)
        })?;
        self.select_node(&format!("{list}/{index}"));
        Ok(())
    }

    /// Renames a label of the open timeline, and each jump and seek to it.
    pub fn rename_label(&mut self, from: &str, to: &str) -> Result<(), Diagnostic> {
        let rename = Rename::Label {
            timeline: self.level()?.file.clone(),
            from: from.into(),
            to: to.into(),
        };
        let texts = self.lint().renames(self.library.folder(), &rename)?;
        self.change_any(|files| retext(files, &texts))
    }

    /// Renames or moves any file of the project, and each reference to it. Since that happens on disk
    /// at once, it saves all, as its undo does.
    pub fn rename_file(&mut self, from: &Path, to: &Path) -> Result<(), Diagnostic> {
        self.save()?;
        let [from, to] = [from, to].map(|it| destination(&self.library.folder().join(it)));
        let texts = self
            .lint()
            .renames(self.library.folder(), &Rename::File { from: from.clone(), to: to.clone() })?;
        let moved = [from, to];
        let steps = self.files.undo_steps();
        self.files.change(|files| retext(files, &texts))?;
        let outcome = self
            .move_file(moved.clone(), |files| files.add_move(moved, files.undo_steps() > steps));
        if self.files.next_move(true).is_none() {
            self.files.abandon(steps);
        }
        outcome
    }

    /// Moves a file on disk, while `follow` has the documents do so. The old one goes last, so that
    /// nothing ever refers to a file that is not there.
    pub(super) fn move_file(
        &mut self,
        [from, to]: [PathBuf; 2],
        follow: impl FnOnce(&mut Files),
    ) -> Result<(), Diagnostic> {
        let fault = |why: String| Diagnostic::error(why).at(Place::file(&from));
        if to.exists() {
            return Err(fault(format!("`{}` is in the way", to.display())));
        }
        write_files(&[(to.clone(), read_file(&from)?)])?;
        follow(&mut self.files);
        self.trail.sequel = self.trail.sequel.take().map(|it| if it == from { to } else { it });
        self.library.forget();
        self.rebuild();
        self.refresh();
        self.save()?;
        std::fs::remove_file(&from)
            .map_err(|why| fault(format!("the old file cannot be removed: {why}")))
    }

    fn retexts(&self, node: &Node, rename: &Rename) -> Result<Vec<Retext>, Diagnostic> {
        let (scene, Rename::Entity { to, .. }) = (self.scene(), rename) else {
            return Ok(Vec::new());
        };
        if is_effect(scene) {
            let targets = scene.tracks().enumerate().filter_map(|(track, it)| {
                let rest = it.value()["target"]
                    .as_str()?
                    .strip_prefix(&node.path)
                    .filter(|it| it.is_empty() || it.starts_with('/'))?;
                let (pointer, text) = (
                    scene.track_pointer(track) + "/target",
                    to.trim_start_matches('/').to_owned() + rest,
                );
                Some(Retext { file: scene.path().into(), pointer, text })
            });
            return Ok(targets.collect());
        }
        // No path leads to one that has no name, or that a namesake hides.
        match entity_pointer(scene, &node.path).as_ref() == Some(&node.pointer) {
            true => self.lint().renames(self.library.folder(), rename),
            false => Ok(Vec::new()),
        }
    }
}

fn retext(files: &mut Files, texts: &[Retext]) -> Result<(), Diagnostic> {
    texts.iter().try_for_each(|it| files.open(&it.file)?.set(&it.pointer, it.text.as_str()))
}
