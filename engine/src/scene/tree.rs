//! How the tree of entities is stored: nodes by id, siblings in order, and an index of names.

use std::hash::BuildHasher;
use std::sync::Arc;

use hecs::Entity;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A change to the tree of entities, for a system that keeps something derived from it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SceneChange {
    /// A child of this entity (or of the top of the scene) came, went or was renamed.
    Children(Option<Entity>),
    /// The same, for a child that no [resolved](crate::World::resolve) path could lead to.
    Unsought(Option<Entity>),
    /// This entity has a new parent or name, and so all below it have new paths.
    Moved(Entity),
    /// This entity's active flag flipped.
    Active(Entity),
}

/// Marks each entity that has a node. Counting these reveals one despawned directly through hecs.
pub(crate) struct Enrolled;

pub(super) struct Node {
    pub entity: Entity,
    pub name: Arc<str>,
    pub parent: Option<Entity>,
    pub children: Vec<Entity>,
    pub active: bool,
    /// Whether a resolved path has led to it other than by its name.
    pub is_sought: bool,
    /// Whether a resolved path may have looked among its children.
    pub is_searched: bool,
    pub serial: u64,
}

/// An entity's place in the tree, as a snapshot keeps it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedNode {
    pub name: Arc<str>,
    pub parent: Option<Entity>,
    active: bool,
    pub serial: u64,
}

#[derive(Default)]
pub(crate) struct Hierarchy {
    /// By entity id.
    pub(super) nodes: Vec<Option<Node>>,
    pub(super) len: usize,
    pub(super) top: Vec<Entity>,
    /// Siblings by the hash of their name, in order, so that a lookup does not scan them all.
    pub(super) by_name: FxHashMap<(Option<Entity>, u64), SmallVec<[Entity; 1]>>,
    /// The hashes of the names that resolved paths have had.
    sought: FxHashSet<u64>,
    pub(super) serials: u64,
    version: u64,
    pub(super) changes: Option<Vec<SceneChange>>,
}

impl Hierarchy {
    pub(super) fn node(&self, entity: Entity) -> Option<&Node> {
        self.nodes.get(entity.id() as usize)?.as_ref().filter(|node| node.entity == entity)
    }

    pub(super) fn node_mut(&mut self, entity: Entity) -> Option<&mut Node> {
        self.nodes.get_mut(entity.id() as usize)?.as_mut().filter(|node| node.entity == entity)
    }

    fn children_mut(&mut self, parent: Option<Entity>) -> Option<&mut Vec<Entity>> {
        match parent {
            Some(parent) => self.node_mut(parent).map(|node| &mut node.children),
            None => Some(&mut self.top),
        }
    }

    fn name_key(&self, entity: Entity) -> Option<(Option<Entity>, u64)> {
        self.node(entity).map(|node| (node.parent, FxBuildHasher.hash_one(&*node.name)))
    }

    pub fn save(&self, entity: Entity) -> Option<SavedNode> {
        let Node { name, parent, active, serial, .. } = self.node(entity)?;
        Some(SavedNode { name: name.clone(), parent: *parent, active: *active, serial: *serial })
    }

    /// Becomes the tree of `nodes`, in which parents come first and siblings are in order.
    pub fn restore(&mut self, nodes: impl Iterator<Item = (Entity, SavedNode)>) {
        *self = Self {
            version: self.version + 1,
            serials: self.serials,
            changes: self.changes.take(),
            sought: std::mem::take(&mut self.sought),
            ..Self::default()
        };
        for (entity, SavedNode { name, parent, active, serial }) in nodes {
            self.serials = self.serials.max(serial);
            self.add(Node {
                entity,
                name,
                parent,
                children: Vec::new(),
                active,
                is_sought: false,
                is_searched: true,
                serial,
            });
        }
    }

    pub(super) fn add(&mut self, node: Node) {
        let (entity, id) = (node.entity, node.entity.id() as usize);
        self.nodes.resize_with(self.nodes.len().max(id + 1), || None);
        self.nodes[id] = Some(node);
        self.len += 1;
        self.link(entity, None);
    }

    /// Grows whenever a path may lead somewhere else.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub(super) fn note(&mut self, change: SceneChange) {
        self.version += u64::from(!matches!(change, SceneChange::Active(_)));
        if let Some(changes) =
            self.changes.as_mut().filter(|changes| changes.last() != Some(&change))
        {
            changes.push(change);
        }
    }

    /// Has it be told when a child of this name comes to `parent`, or goes.
    pub(super) fn seek(&mut self, parent: Option<Entity>, name: &str) {
        self.sought.insert(FxBuildHasher.hash_one(name));
        parent.into_iter().for_each(|parent| self.set_searched(parent, true));
    }

    pub(super) fn set_searched(&mut self, entity: Entity, is_searched: bool) {
        self.node_mut(entity).into_iter().for_each(|node| node.is_searched = is_searched);
    }

    pub(super) fn is_sought(&self, entity: Entity) -> bool {
        let is_named = |node: &Node| {
            node.parent.and_then(|it| self.node(it)).is_none_or(|parent| parent.is_searched)
                && self.sought.contains(&FxBuildHasher.hash_one(&*node.name))
        };
        self.node(entity).is_none_or(|node| node.is_sought || is_named(node))
    }

    fn note_child(&mut self, child: Entity, parent: Option<Entity>) {
        self.note(match self.is_sought(child) {
            true => SceneChange::Children(parent),
            false => SceneChange::Unsought(parent),
        });
    }

    /// Puts `entity` among the children of the parent that its node names: before `next`, or last.
    pub(super) fn link(&mut self, entity: Entity, next: Option<Entity>) {
        let Some(key) = self.name_key(entity) else { return };
        let Some(siblings) = self.children_mut(key.0) else { return };
        let at = next.and_then(|next| siblings.iter().rposition(|&other| other == next));
        let at = at.unwrap_or(siblings.len());
        let later = siblings[at..].to_vec();
        siblings.insert(at, entity);
        let later_namesakes =
            later.iter().filter(|&&other| self.name_key(other) == Some(key)).count();
        let namesakes = self.by_name.entry(key).or_default();
        namesakes.insert(namesakes.len() - later_namesakes, entity);
        self.note_child(entity, key.0);
    }

    /// Takes `entity` from among its siblings, and gives the one that followed it.
    pub(super) fn unlink(&mut self, entity: Entity) -> Option<Entity> {
        let key = self.name_key(entity)?;
        if let Some(namesakes) = self.by_name.get_mut(&key) {
            namesakes.iter().rposition(|&other| other == entity).map(|at| namesakes.remove(at));
            if namesakes.is_empty() {
                self.by_name.remove(&key);
            }
        }
        self.note_child(entity, key.0);
        let siblings = self.children_mut(key.0)?;
        let at = siblings.iter().rposition(|&other| other == entity)?;
        siblings.remove(at);
        siblings.get(at).copied()
    }
}
