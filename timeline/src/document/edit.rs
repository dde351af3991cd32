//! Turns edits at JSON Pointers into changes of just the characters concerned.

use std::collections::BTreeMap;

use cueline_engine::assets::parse_tree;
use jsonc_parser::ast::Value as Ast;
use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::container::{Change, Container, range_of};
use super::layout::Layout;

#[derive(Clone)]
pub(super) enum Edit {
    Set(Value),
    Insert(Value),
    /// Inserts a copy of the text at another pointer, with the comments in it.
    Copy(String),
    Remove,
}

/// Each edit with the pointer that it applies to.
pub(super) type Edits = Vec<(String, Edit)>;

/// `text` with all of `edits` made at once: each pointer is read against `text` as it is.
/// The error is the pointer of the edit that failed, and the reason.
pub(super) fn apply(text: &str, edits: Edits) -> Result<String, (String, String)> {
    let root = parse_tree(text).map_err(|error| (String::new(), error.message))?;
    let mut batch = Batch { text, root: &root, containers: BTreeMap::new(), changes: Vec::new() };
    for (pointer, edit) in edits {
        batch.add(&pointer, edit).map_err(|why| (pointer, why))?;
    }
    let Batch { containers, mut changes, .. } = batch;
    containers.into_values().for_each(|container| container.write_changes(&mut changes));
    changes.sort_by_key(|change| (change.range.start, change.range.end));

    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for Change { range, text: new } in changes {
        let Some(kept) = text.get(done..range.start) else {
            return Err((String::new(), "two of the edits overlap".to_owned()));
        };
        edited.extend([kept, &new]);
        done = range.end;
    }
    Ok(edited + &text[done..])
}

pub(super) fn unescape(key: &str) -> String {
    key.replace("~1", "/").replace("~0", "~")
}

struct Batch<'a> {
    text: &'a str,
    root: &'a Ast<'a>,
    /// Those that gain or lose something, by where they start.
    containers: BTreeMap<usize, Container<'a>>,
    changes: Vec<Change>,
}

impl<'a> Batch<'a> {
    fn add(&mut self, pointer: &str, edit: Edit) -> Result<(), String> {
        let (parent, key) = self.parent_of(pointer)?;
        let found = child(parent, &key);
        match (edit, parent, found) {
            (Edit::Set(value), _, Some(old)) => {
                let text = Layout::at(self.text, old.start()).write(&value);
                self.changes.push(Change { range: range_of(old), text });
            }
            (Edit::Set(value), Ast::Object(_), None) => {
                self.container(parent).append_field(&key, &value);
            }
            (Edit::Remove, Ast::Object(object), Some(_)) => {
                let fields = object.properties.iter().enumerate();
                for (index, _) in fields.filter(|(_, field)| field.name.as_str() == key) {
                    self.container(parent).remove(index);
                }
            }
            (Edit::Remove, _, Some(_)) => self.container(parent).remove(slot(parent, &key)?),
            (Edit::Insert(value), ..) => {
                let index = slot(parent, &key)?;
                self.container(parent).insert_value(index, &value);
            }
            (Edit::Copy(from), ..) => {
                let (index, (holder, name)) = (slot(parent, &key)?, self.parent_of(&from)?);
                let source = child(holder, &name).ok_or_else(|| missing(&name))?;
                let text = self.text[range_of(source)].to_owned();
                self.container(parent).insert_text(index, text);
            }
            (_, Ast::Object(_) | Ast::Array(_), _) => return Err(missing(&key)),
            _ => return Err("it is in neither an object nor a list".to_owned()),
        }
        Ok(())
    }

    fn container(&mut self, node: &Ast<'_>) -> &mut Container<'a> {
        self.containers.entry(node.start()).or_insert_with(|| Container::new(self.text, node))
    }

    /// What holds the value at `pointer`, and that value's key.
    fn parent_of(&self, pointer: &str) -> Result<(&'a Ast<'a>, String), String> {
        let keys = pointer.strip_prefix('/').ok_or("a pointer begins with `/`")?.split('/');
        let mut keys: Vec<_> = keys.map(unescape).collect();
        let last = keys.pop().unwrap_or_default();
        let descend = |node, key: &String| child(node, key).ok_or_else(|| missing(key));
        Ok((keys.iter().try_fold(self.root, descend)?, last))
    }
}

fn missing(key: &str) -> String {
    format!("there is no `{key}`")
}

/// The place in a list that `key` names, which may be its end.
fn slot(list: &Ast<'_>, key: &str) -> Result<usize, String> {
    let length = list.as_array().ok_or("it is not in a list")?.elements.len();
    let index = if key == "-" { Some(length) } else { key.parse().ok() };
    index.filter(|&index| index <= length).ok_or_else(|| missing(key))
}

/// Of several fields with one name, the last is the one that counts.
pub(super) fn child<'a>(node: &'a Ast<'a>, key: &str) -> Option<&'a Ast<'a>> {
    match node {
        Ast::Object(object) => {
            let field = object.properties.iter().rfind(|field| field.name.as_str() == key);
            field.map(|field| &field.value)
        }
        Ast::Array(list) => list.elements.get(key.parse::<usize>().ok()?),
        _ => None,
    }
}
