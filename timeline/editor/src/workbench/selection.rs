//! What is selected, and which timeline is open.

use std::collections::BTreeSet;
use std::path::PathBuf;

use cueline_engine::{Diagnostic, Time};
use cueline_timeline::Sequencing;
use cueline_timeline::document::ItemAt;

use super::Workbench;
use super::tracks::is_locked;
use crate::outline::{Node, is_effect};
use crate::trail::{Trail, sequels};

/// What the inspector shows and Delete removes: whichever was selected last.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Timeline,
    Scene,
    Entity,
    Track,
    Items,
}

#[derive(Default)]
pub struct Selection {
    pub subject: Subject,
    /// Its pointer in the scene. It stays selected, for the gizmo and for keys, beside the rest.
    pub entity: Option<String>,
    pub track: Option<usize>,
    pub items: BTreeSet<ItemAt>,
    /// Keeps the timeline open when another director is selected.
    pub is_locked: bool,
}

impl Workbench {
    /// Selects the entity at a path. If it has a director, that one's timeline opens.
    pub fn select(&mut self, path: &str) -> Result<(), Diagnostic> {
        let pointer = self.node_at(path)?.pointer.clone();
        self.select_node(&pointer);
        Ok(())
    }

    pub(super) fn node_at(&self, path: &str) -> Result<&Node, Diagnostic> {
        let node = self.outline.nodes().iter().rfind(|node| node.path == path);
        let paths = self.outline.nodes().iter().map(|node| node.path.as_str());
        let fault = || Diagnostic::error(format!("the scene's file has no entity `{path}`"));
        node.ok_or_else(|| fault().with_suggestion(path, paths))
    }

    /// The outermost director's own timeline, and those that `next` can lead to from it.
    pub(crate) fn sequels(&mut self) -> Vec<PathBuf> {
        let own = self.levels.first().and_then(|it| self.stage.own_timeline(it.entity));
        own.map(|own| sequels(&own, &self.stage, &mut self.files)).unwrap_or_default()
    }

    /// Opens one of those.
    pub(crate) fn open_sequel(&mut self, file: PathBuf) {
        let sequel = Some(file).filter(|it| self.sequels().first() != Some(it));
        self.take_trail(Trail { sequel, entered: Vec::new(), ..self.trail.clone() });
    }

    /// Selects items of the timeline, in place of those that were.
    pub fn select_items(&mut self, items: impl IntoIterator<Item = ItemAt>) {
        self.selection.items = items.into_iter().collect();
        self.selection.track = self.selection.items.first().map(|item| item.track);
        self.selection.subject = Subject::Items;
        self.prune_selection();
    }

    /// The selected items, by track and then by their place in it.
    pub fn selected_items(&self) -> Vec<ItemAt> {
        self.selection.items.iter().copied().collect()
    }

    /// Opens the timeline of a sub-director clip. The outermost director still poses the scene.
    pub fn enter(&mut self, clip: ItemAt) -> Result<(), Diagnostic> {
        let mut trail = self.trail.clone();
        trail.entered.push(clip);
        if trail.levels(&self.stage, &self.outline, &mut self.files).len() <= self.levels.len() {
            return Err(Diagnostic::error("this is not a clip that plays a timeline which loads"));
        }
        self.take_trail(trail);
        Ok(())
    }

    /// Goes back out of entered clips, until `depth` of them are left.
    pub fn leave(&mut self, depth: usize) {
        let mut trail = self.trail.clone();
        trail.entered.truncate(depth);
        self.take_trail(trail);
    }

    pub(crate) fn selected_node(&self) -> Option<&Node> {
        self.outline.at(self.selection.entity.as_ref()?)
    }

    pub(crate) fn select_node(&mut self, pointer: &str) {
        let Some(node) = self.outline.at(pointer) else { return };
        let is_open = self.levels.last().is_some_and(|it| Some(it.entity) == node.entity);
        let stays = is_open || is_effect(self.files.scene()) || self.selection.is_locked;
        if node.has_director && !stays {
            let trail = Trail::to(node, &self.stage, &self.outline, &mut self.files);
            self.take_trail(trail);
        }
        self.select_items([]);
        (self.selection.entity, self.selection.subject) = (Some(pointer.into()), Subject::Entity);
    }

    pub(crate) fn deselect_entity(&mut self) {
        self.selection.entity = None;
        self.prune_selection();
    }

    pub(crate) fn select_track(&mut self, track: usize) {
        self.select_items([]);
        (self.selection.track, self.selection.subject) = (Some(track), Subject::Track);
    }

    /// Has the inspector show the timeline's own fields, or the scene's.
    pub(crate) fn select_file(&mut self, subject: Subject) {
        self.select_items([]);
        self.selection.subject = subject;
    }

    /// Ambient loops are seldom what a scene is opened for, so those that end come first.
    pub(super) fn follow_longest(&mut self) {
        let rank = |node: &Node| {
            let status = self.world().director_status(node.entity?).filter(|it| !it.is_driven)?;
            let loops = self.scene().get(&format!("{}/director/loop", node.pointer));
            Some((loops.is_none_or(|it| it == false), status.timeline.duration()))
        };
        let nodes = self.outline.nodes().iter().rev().filter(|node| rank(node).is_some());
        self.trail.director = nodes.max_by_key(|node| rank(node)).map(|node| node.pointer.clone());
        self.refresh();
    }

    pub(super) fn prune_selection(&mut self) {
        let timeline = self.levels.last().and_then(|level| self.files.get(&level.file));
        let Selection { subject, entity, track, items, .. } = &mut self.selection;
        let is_free = |at: ItemAt| {
            timeline?.track(at.track).ok().filter(|&it| !is_locked(it))?.items().get(at.index)
        };
        items.retain(|&at| is_free(at).is_some());
        *track = track.filter(|&track| timeline.is_some_and(|it| it.track(track).is_ok()));
        let is_gone = match subject {
            Subject::Entity => entity.is_none(),
            Subject::Track => track.is_none(),
            Subject::Items => items.is_empty(),
            Subject::Timeline | Subject::Scene => false,
        };
        if is_gone {
            *subject = Subject::Timeline;
        }
    }

    /// Under one outermost director the playhead stays at its instant, as far as it can.
    pub(super) fn take_trail(&mut self, mut trail: Trail) {
        let stays = (&trail.director, &trail.sequel) == (&self.trail.director, &self.trail.sequel);
        (self.loop_range, self.stage.edition) = (None, self.stage.edition + 1);
        if !std::mem::take(&mut self.solo.tracks).is_empty() {
            self.rebuild();
        }
        let outer = self.levels.last().filter(|_| stays).map(|it| it.to_outer(self.playhead));
        self.levels = trail.levels(&self.stage, &self.outline, &mut self.files);
        self.trail = trail;
        self.select_items([]);
        let own = outer.zip(self.levels.last()).map(|(outer, level)| level.to_own(outer));
        self.scrub(own.unwrap_or(Time::ZERO));
    }
}
