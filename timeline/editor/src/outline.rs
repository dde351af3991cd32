//! The entities that a scene's file lists, or an effect's layers.

use std::collections::HashMap;

use cueline_engine::{Entity, World};
use cueline_timeline::document::Document;
use serde_json::Value;

/// Where an effect's layers are in its preview scene.
pub const EFFECT_ROOT: &str = "Preview/Effect";

#[derive(Clone)]
pub struct Node {
    /// Its place in the file.
    pub pointer: String,
    pub name: String,
    pub path: String,
    pub depth: usize,
    pub has_children: bool,
    pub has_director: bool,
    /// `None` if it is too malformed to spawn.
    pub entity: Option<Entity>,
}

/// Parents come before their children.
#[derive(Default)]
pub struct Outline(Vec<Node>);

pub fn is_effect(scene: &Document) -> bool {
    !scene.timeline_pointer().is_empty()
}

/// The pointer of the list of the entities that have no parent.
pub fn top_list(scene: &Document) -> &'static str {
    if is_effect(scene) { "/layers" } else { "/entities" }
}

impl Outline {
    pub fn of(scene: &Document, world: &World) -> Self {
        let top = is_effect(scene).then(|| world.find(EFFECT_ROOT).ok()).flatten();
        let mut outline = Self::default();
        outline.add(scene.value(), top_list(scene), None, world.children(top), world);
        outline
    }

    fn add(
        &mut self,
        file: &Value,
        list: &str,
        parent: Option<&Node>,
        spawned: &[Entity],
        world: &World,
    ) {
        let mut namesakes = HashMap::<_, Vec<_>>::new();
        spawned.iter().rev().for_each(|&it| namesakes.entry(world.name(it)).or_default().push(it));
        let written = file.pointer(list).and_then(Value::as_array).into_iter().flatten();
        for (index, written) in written.enumerate().filter(|(_, it)| it.is_object()) {
            let name = written["name"].as_str().unwrap_or_default();
            let node = Node {
                pointer: format!("{list}/{index}"),
                name: name.into(),
                path: parent.map_or(name.into(), |parent| format!("{}/{name}", parent.path)),
                depth: parent.map_or(0, |parent| parent.depth + 1),
                has_children: written["children"].get(0).is_some(),
                has_director: written["director"].is_object(),
                entity: namesakes.get_mut(name).and_then(Vec::pop),
            };
            self.0.push(node.clone());
            let below = node.entity.map_or(&[][..], |it| world.children(Some(it)));
            self.add(file, &format!("{}/children", node.pointer), Some(&node), below, world);
        }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.0
    }

    pub fn at(&self, pointer: &str) -> Option<&Node> {
        self.0.iter().find(|node| node.pointer == pointer)
    }

    pub fn of_entity(&self, entity: Entity) -> Option<&Node> {
        self.0.iter().find(|node| node.entity == Some(entity))
    }

    /// What was at `pointer` in `old`, which may since have been renamed, or moved in its list.
    pub fn successor(&self, old: &Self, pointer: &str) -> Option<String> {
        let (path, in_place) = (&old.at(pointer)?.path, self.at(pointer));
        let moved = || self.0.iter().find(|node| node.path == *path);
        let renamed = in_place.filter(|_| old.0.len() == self.0.len());
        let node = in_place.filter(|node| node.path == *path).or_else(moved).or(renamed)?;
        Some(node.pointer.clone())
    }
}
