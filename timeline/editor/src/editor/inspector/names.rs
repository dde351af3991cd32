//! What pickers offer.

use std::collections::HashSet;

use cueline_engine::Entity;
use cueline_engine::animation::Animator;
use cueline_timeline::document::Document;
use cueline_timeline::schema::Shape;
use serde_json::Value;

use crate::Workbench;

pub struct Names<'a> {
    pub bench: &'a Workbench,
    pub file: &'a Document,
    /// The entity whose clips are offered.
    pub entity: Option<Entity>,
}

impl Names<'_> {
    pub fn values(&self, shape: &Shape<'_>) -> Vec<String> {
        let (bench, world) = (self.bench, self.bench.world());
        let nodes = bench.outline.nodes().iter();
        let mut names: Vec<String> = match shape.get("x-names").as_str().unwrap_or_default() {
            "target" => {
                let target = |entity| bench.levels.last()?.target_of(world, entity);
                nodes.filter_map(|node| target(node.entity?)).collect()
            }
            "entity" => nodes.map(|node| node.path.clone()).collect(),
            "clip" => {
                let animator = self.entity.and_then(|it| world.get::<Animator>(it));
                animator
                    .iter()
                    .flat_map(|it| it.clips().clips())
                    .map(|it| it.name().into())
                    .collect()
            }
            "label" => {
                let items = bench
                    .timeline()
                    .into_iter()
                    .flat_map(Document::tracks)
                    .flat_map(|it| it.items());
                strings(items.map(|item| &item["label"]))
            }
            "variable" => world.variables().iter().map(|(name, _)| name.into()).collect(),
            _ => Vec::new(),
        };
        let asset = shape.get("x-asset").as_str().unwrap_or_default();
        names.extend(bench.library.references(asset, self.file.path()));
        names.extend(strings(shape.list("examples")));
        names.extend(strings(shape.get("anyOf")[0]["enum"].as_array().into_iter().flatten()));
        let mut seen = HashSet::new();
        names.retain(|name| !name.is_empty() && seen.insert(name.clone()));
        names
    }

    /// The names that a new entry of the map at `pointer` is likely to have.
    pub fn keys(&self, pointer: &str) -> Vec<String> {
        let timeline = self.bench.timeline().filter(|_| pointer.ends_with("/bindings"));
        let slots = timeline.and_then(|it| it.timeline()["slots"].as_array());
        strings(slots.into_iter().flatten().map(|slot| &slot["name"]))
    }
}

fn strings<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    values.into_iter().filter_map(|it| Some(it.as_str()?.into())).collect()
}
