//! Spawning, moving and walking the tree of entities.

use std::hash::BuildHasher;

use hecs::{DynamicBundle, Entity, EntityBuilder};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::tree::{Enrolled, Node};
use super::{SceneChange, Transform};
use crate::World;

impl World {
    /// Spawns an active entity as the last child of `parent`, or at the top of the scene.
    /// It gets a [`Transform`] if `components` has none.
    pub fn spawn(
        &mut self,
        name: &str,
        parent: Option<Entity>,
        components: impl DynamicBundle,
    ) -> Entity {
        let mut builder = EntityBuilder::new();
        builder.add(Transform::IDENTITY).add(Enrolled).add_bundle(components);
        let entity = self.ecs.spawn(builder.build());
        self.enroll(entity, name, parent);
        entity
    }

    /// Gives a name and a parent to an entity that was spawned straight into the [`hecs::World`].
    /// It does nothing to one that has them.
    pub fn enroll(&mut self, entity: Entity, name: &str, parent: Option<Entity>) {
        if !self.ecs.contains(entity) || self.hierarchy.node(entity).is_some() {
            return;
        }
        let id = entity.id() as usize;
        if let Some(Some(stale)) = self.hierarchy.nodes.get(id) {
            // The id's previous entity was despawned directly through hecs.
            self.despawn(stale.entity);
        }
        if !self.ecs.satisfies::<&Enrolled>(entity) {
            self.ecs.insert_one(entity, Enrolled).ok();
        }
        let tree = &mut self.hierarchy;
        let parent = parent.filter(|&parent| tree.node(parent).is_some());
        tree.serials += 1;
        let (name, children, serial) = (name.into(), Vec::new(), tree.serials);
        let (active, is_sought, is_searched) = (true, false, false);
        tree.add(Node { entity, name, parent, children, active, is_sought, is_searched, serial });
        self.read_mapped_transforms(Some(entity));
        self.touch();
    }

    /// Despawns an entity and all below it. It does nothing to one that is gone.
    pub fn despawn(&mut self, entity: Entity) {
        let doomed: Vec<_> = self.subtree(entity).collect();
        self.keep_old_models(&doomed);
        // Any path from outside leads through the top one, so those below count as unsought.
        doomed.iter().for_each(|&entity| self.hierarchy.set_searched(entity, false));
        for &entity in doomed.iter().rev() {
            self.hierarchy.unlink(entity);
            if self.hierarchy.node(entity).is_some() {
                self.hierarchy.nodes[entity.id() as usize] = None;
                self.hierarchy.len -= 1;
            }
            self.ecs.despawn(entity).ok();
        }
        self.hierarchy.changes.iter_mut().for_each(Vec::dedup);
        self.touch();
    }

    /// Finishes despawning the named entities that were despawned straight from the [`hecs::World`],
    /// with all below them. Each step and each snapshot begins with this.
    #[doc(hidden)]
    pub fn notice_despawned(&mut self) {
        if self.ecs.query_mut::<&Enrolled>().into_iter().len() == self.hierarchy.len {
            return;
        }
        let named = self.hierarchy.nodes.iter().flatten().map(|node| node.entity);
        let (alive, gone): (Vec<_>, Vec<_>) = named.partition(|&it| self.ecs.contains(it));
        // `spawn_at` replaces an entity's components, the mark among them.
        alive.into_iter().for_each(|entity| _ = self.ecs.insert_one(entity, Enrolled));
        gone.into_iter().for_each(|entity| self.despawn(entity));
    }

    /// Makes `entity` the last child of `parent`, keeping its local transform.
    /// False, with nothing changed, if either is gone or the parent lies below the entity.
    pub fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) -> bool {
        let unfit = |parent| {
            self.hierarchy.node(parent).is_none()
                || self.lineage(parent).any(|above| above == entity)
        };
        if self.hierarchy.node(entity).is_none() || parent.is_some_and(unfit) {
            return false;
        }
        self.relink(entity, |node, _| {
            node.parent = parent;
            None
        });
        true
    }

    /// Renames an entity.
    pub fn set_name(&mut self, entity: Entity, name: &str) {
        self.relink(entity, |node, next| {
            node.name = name.into();
            next
        });
    }

    /// Moves `entity` to just before `sibling`, or last if that is not its sibling.
    #[doc(hidden)]
    pub fn place_before(&mut self, entity: Entity, sibling: Entity) {
        self.relink(entity, |_, _| Some(sibling));
    }

    /// `change` is given the node and its next sibling, and answers with its new next sibling.
    fn relink(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut Node, Option<Entity>) -> Option<Entity>,
    ) {
        let next = self.hierarchy.unlink(entity);
        let Some(node) = self.hierarchy.node_mut(entity) else { return };
        let next = change(node, next);
        self.hierarchy.link(entity, next);
        self.hierarchy.note(SceneChange::Moved(entity));
        self.touch();
    }

    /// Sets an entity's own active flag.
    pub fn set_active(&mut self, entity: Entity, active: bool) {
        if let Some(node) = self.hierarchy.node_mut(entity).filter(|node| node.active != active) {
            node.active = active;
            self.hierarchy.note(SceneChange::Active(entity));
            self.touch();
        }
    }

    /// An entity's own active flag; false if it is gone.
    pub fn is_active(&self, entity: Entity) -> bool {
        self.hierarchy.node(entity).map_or_else(|| self.ecs.contains(entity), |node| node.active)
    }

    /// Whether an entity and all above it are active.
    pub fn is_enabled(&self, entity: Entity) -> bool {
        self.lineage(entity).all(|entity| self.is_active(entity))
    }

    /// An entity's name; empty if it has none.
    pub fn name(&self, entity: Entity) -> &str {
        self.hierarchy.node(entity).map_or("", |node| &node.name)
    }

    /// An entity's parent; `None` at the top of the scene.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.hierarchy.node(entity)?.parent
    }

    /// The children of an entity, or with `None` the top of the scene, in order.
    pub fn children(&self, parent: Option<Entity>) -> &[Entity] {
        match parent {
            Some(parent) => self.hierarchy.node(parent).map_or(&[], |node| &node.children),
            None => &self.hierarchy.top,
        }
    }

    /// The last child of `parent` that has this name.
    pub fn child_named(&self, parent: Option<Entity>, name: &str) -> Option<Entity> {
        let namesakes = self.hierarchy.by_name.get(&(parent, FxBuildHasher.hash_one(name)))?;
        let is_match = |&child: &Entity| self.name(child) == name && self.ecs.contains(child);
        namesakes.iter().copied().rfind(is_match)
    }

    /// An entity, then its parent, and so on up.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(entity), |&entity| self.parent(entity))
    }

    /// An entity and all below it, parents before children.
    pub fn subtree(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let mut pending = SmallVec::<[Entity; 16]>::from_elem(entity, 1);
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(self.children(Some(next)).iter().rev().copied());
            Some(next)
        })
    }

    /// Every entity of the scene, parents before children.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        let all = self.children(None).iter().flat_map(|&top| self.subtree(top));
        all.filter(|&entity| self.ecs.contains(entity))
    }

    /// A number that is greater for an entity named later; `None` for one that has no name.
    #[doc(hidden)]
    pub fn spawn_order(&self, entity: Entity) -> Option<u64> {
        self.hierarchy.node(entity).map(|node| node.serial)
    }

    /// A number that grows whenever an entity comes, goes, moves or is renamed.
    #[doc(hidden)]
    pub fn hierarchy_version(&self) -> u64 {
        self.hierarchy.version()
    }

    /// Moves the changes made since the last call into `changes`. Recording starts at the first
    /// call. There can be only one reader.
    #[doc(hidden)]
    pub fn take_scene_changes(&mut self, changes: &mut Vec<SceneChange>) {
        changes.append(self.hierarchy.changes.get_or_insert_default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_of_two_namesakes_is_found_as_they_come_move_and_go() {
        let mut world = World::new();
        let first = world.spawn("Twin", None, ());
        let second = world.spawn("Twin", None, ());
        assert_eq!(world.child_named(None, "Twin"), Some(second));
        world.place_before(second, first);
        assert_eq!(world.child_named(None, "Twin"), Some(first));
        world.despawn(first);
        assert_eq!(world.child_named(None, "Twin"), Some(second));
        world.set_name(second, "Only");
        assert_eq!(world.child_named(None, "Twin"), None);
    }

    #[test]
    fn a_name_is_sought_only_where_a_path_has_looked_for_it() {
        let mut world = World::new();
        let [hall, yard] = ["Hall", "Yard"].map(|name| world.spawn(name, None, ()));
        assert!(world.resolve(Some(hall), "Lamp").is_err());
        let mut changes = Vec::new();
        world.take_scene_changes(&mut changes);
        [hall, yard].into_iter().for_each(|parent| _ = world.spawn("Lamp", Some(parent), ()));
        world.take_scene_changes(&mut changes);
        assert_eq!(changes, [SceneChange::Children(Some(hall)), SceneChange::Unsought(Some(yard))]);
    }

    #[test]
    fn an_inactive_ancestor_disables_but_leaves_the_flag() {
        let mut world = World::new();
        let room = world.spawn("Room", None, ());
        let lamp = world.spawn("Lamp", Some(room), ());
        world.set_active(room, false);
        assert!(world.is_active(lamp) && !world.is_enabled(lamp));
    }

    #[test]
    fn an_entity_cannot_be_put_below_itself() {
        let mut world = World::new();
        let room = world.spawn("Room", None, ());
        let lamp = world.spawn("Lamp", Some(room), ());
        assert!(!world.set_parent(room, Some(lamp)));
        world.despawn(room);
        assert_eq!(world.ecs().len(), 0);
    }

    #[test]
    fn an_entity_despawned_behind_its_back_is_not_confused_with_the_next() {
        let mut world = World::new();
        let old = world.spawn("Old", None, ());
        world.ecs_mut().despawn(old).unwrap();
        let new = world.spawn("New", None, ());
        assert_eq!(world.child_named(None, "Old"), None);
        assert_eq!(world.children(None), [new]);
    }
}
