//! From Modoki's flat list of entities, each naming its parent, to trees.

use std::collections::BTreeMap;

use cueline_engine::Diagnostic;
use cueline_engine::assets::Json;
use serde_json::{Value, json};

use super::project::Project;
use super::{heading, traits};
use crate::lookup::{field, value};

/// Each level takes two of the 512 that a JSON file may have.
const MAX_DEPTH: usize = 200;

struct Node<'a> {
    written: Json<'a>,
    /// Taken when it is put in its tree.
    entity: Option<Value>,
    parent: Option<usize>,
    children: Vec<usize>,
}

/// The entities at the top, with all below them.
pub(super) fn read(root: Json<'_>, project: &mut Project<'_>) -> Result<Vec<Value>, Diagnostic> {
    let list = field(root, "entities").ok_or_else(|| root.fault("`entities` is missing"))?;
    let mut nodes = Vec::new();
    for written in list.list()? {
        match traits::read_entity(written, project) {
            Ok(entity) => {
                nodes.push(Node {
                    written,
                    entity: Some(entity),
                    parent: None,
                    children: Vec::new(),
                });
            }
            Err(fault) => written.report(fault.with_outcome("the entity is left out")),
        }
    }
    link(&mut nodes);
    let mut order: Vec<_> = (0..nodes.len()).collect();
    order.sort_by_key(|&index| nodes[index].parent.is_some());
    let mut trees = Vec::new();
    for index in order {
        let Node { written, parent, .. } = nodes[index];
        let Some(tree) = take_tree(&mut nodes, index, 0)? else { continue };
        if parent.is_some() {
            written.report(
                written.fault("this entity's parents go round in a circle; it is put at the top"),
            );
        }
        trees.push(tree);
    }
    Ok(trees)
}

pub(super) fn read_prefab(root: Json<'_>, project: &mut Project<'_>) -> Result<Value, Diagnostic> {
    let mut prefab = heading(root, &["id", "name"]);
    prefab["root"] = match <[Value; 1]>::try_from(read(root, project)?) {
        Ok([only]) => only,
        Err(trees) => {
            let name = value(root, "name").unwrap_or("Prefab").replace(['/', '\\'], "_");
            json!({ "name": name, "children": trees })
        }
    };
    Ok(prefab)
}

/// A `guid` or a number, which is the same whether it is written `2` or `2.0`.
fn read_key(json: Json<'_>) -> Option<&str> {
    json.read::<&str>().ok().map(|key| key.strip_suffix(".0").unwrap_or(key))
}

/// A scene names a parent by its `guid`, and a prefab or an early scene by a number.
fn link(nodes: &mut [Node<'_>]) {
    let mut by_key = BTreeMap::new();
    for (index, node) in nodes.iter().enumerate() {
        let numbers = ["localId", "id"].map(|key| field(node.written, key));
        let keys = numbers.into_iter().chain([attribute(node.written, "guid")]).flatten();
        for key in keys.filter_map(read_key) {
            by_key.entry(key).or_insert(index);
        }
    }
    for index in 0..nodes.len() {
        let Some(written) = attribute(nodes[index].written, "parentId") else { continue };
        match read_key(written).map(|key| (key, by_key.get(key))) {
            Some(("" | "0", _)) => {}
            Some((_, Some(&parent))) => {
                nodes[index].parent = Some(parent);
                nodes[parent].children.push(index);
            }
            _ => written
                .report(written.fault("there is no such parent; the entity is put at the top")),
        }
    }
}

fn attribute<'a>(entity: Json<'a>, key: &str) -> Option<Json<'a>> {
    field(field(field(entity, "traits")?, "EntityAttributes")?, key)
}

/// `None` if it is in a tree already.
fn take_tree(
    nodes: &mut [Node<'_>],
    index: usize,
    depth: usize,
) -> Result<Option<Value>, Diagnostic> {
    let Some(mut entity) = nodes[index].entity.take() else { return Ok(None) };
    if depth >= MAX_DEPTH {
        let message = format!("entities are nested deeper than the limit of {MAX_DEPTH} levels");
        return Err(nodes[index].written.fault(message));
    }
    let mut children = Vec::new();
    for child in std::mem::take(&mut nodes[index].children) {
        children.extend(take_tree(nodes, child, depth + 1)?);
    }
    if !children.is_empty() {
        entity["children"] = children.into();
    }
    Ok(Some(entity))
}
