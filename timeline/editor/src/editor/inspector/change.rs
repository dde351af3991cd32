//! An edit of one field.

use std::path::PathBuf;

use cueline_engine::Diagnostic;
use cueline_timeline::document::{Document, ItemAt};
use cueline_timeline::schema::Shape;
use serde_json::Value;

use crate::Workbench;
use crate::editor::problems::{below, lane_of};

pub struct Change {
    pub file: PathBuf,
    pub pointer: String,
    /// The same field of the other items that are selected.
    pub twins: Vec<String>,
    pub kind: ChangeKind,
}

pub enum ChangeKind {
    Set(Value),
    /// Sets it unless it is there.
    Add(Value),
    Unset,
    Append(Value),
}

impl Change {
    pub fn apply(self, schema: &Value, bench: &mut Workbench) -> Result<(), Diagnostic> {
        if let ChangeKind::Set(value) = &self.kind
            && let Some(outcome) = self.set_with_others(value, bench)
        {
            return outcome;
        }
        let pointers = Vec::from_iter(self.twins.iter().chain([&self.pointer]));
        let timeline = bench.timeline().filter(|it| it.path() == self.file);
        let item = |pointer: &&String| {
            let (track, index) = lane_of(timeline?, pointer)?;
            let at = ItemAt { track, index: index? };
            Some((at, timeline?.item(at).ok()?.clone()))
        };
        let items = Vec::from_iter(pointers.iter().filter_map(item));
        bench.in_one_step(|bench| {
            bench.edit_file(&self.file, |file| {
                pointers.iter().try_for_each(|it| self.kind.apply(file, schema, it))
            })?;
            items.iter().try_for_each(|(at, was)| bench.complete_item(*at, was))
        })
    }

    /// Sets a field that other places depend on: a name, a label, or one that is keyed.
    fn set_with_others(
        &self,
        value: &Value,
        bench: &mut Workbench,
    ) -> Option<Result<(), Diagnostic>> {
        let (owner, field) = self.pointer.rsplit_once('/')?;
        let old = bench.files.get(&self.file)?.get(&self.pointer).unwrap_or_default();
        let is_scene = self.file == bench.scene().path();
        if is_scene && field == "name" && bench.outline.at(owner).is_some() {
            return Some(bench.rename_node(owner, value.as_str()?));
        } else if field == "label"
            && owner.contains("/items/")
            && self.twins.is_empty()
            && old != *value
        {
            return Some(bench.rename_label(old.as_str()?, value.as_str()?));
        }
        let field = below(&self.pointer, bench.selection.entity.as_ref()?).filter(|_| is_scene)?;
        let shown = bench.keyed_values().into_iter().find(|it| it.0 == self.pointer).map(|it| it.1);
        let old = shown.or(bench.is_recording.then_some(old))?;
        Some(bench.set_field(
            &field.get(1..)?.replace('/', "."),
            &old,
            value.clone(),
            value.clone(),
        ))
    }
}

impl ChangeKind {
    fn apply(&self, file: &mut Document, schema: &Value, pointer: &str) -> Result<(), Diagnostic> {
        match (self, file.value().pointer(pointer).is_some()) {
            (Self::Set(value), _) => set(file, schema, pointer, value.clone()),
            (Self::Unset, true) => file.remove(pointer),
            (Self::Add(value), false) => file.put(pointer, value.clone()),
            (Self::Unset, false) | (Self::Add(_), true) => Ok(()),
            (Self::Append(value), _) => file.push(pointer, value.clone()).map(drop),
        }
    }
}

/// The field's siblings follow: those that it rules out go, and a new action gets its own params.
fn set(file: &mut Document, schema: &Value, pointer: &str, value: Value) -> Result<(), Diagnostic> {
    if file.value().pointer(pointer) == Some(&value) {
        return Ok(());
    }
    file.put(pointer, value)?;
    let (parent, field) = pointer.rsplit_once('/').unwrap_or_default();
    let record = file.value().pointer(parent).unwrap_or(&Value::Null);
    let shape = Shape::at(schema, file.value(), parent).settle(record);
    let mut unwanted = shape.rivals(field);
    let params = shape.child("params");
    if field == "action" && params.kind() == "object" {
        match params.converted(&record["params"]) {
            Value::Object(fields) if fields.is_empty() => unwanted.push("params"),
            params => file.set(&format!("{parent}/params"), params)?,
        }
    }
    for sibling in unwanted.into_iter().map(|name| format!("{parent}/{name}")) {
        if file.value().pointer(&sibling).is_some() {
            file.remove(&sibling)?;
        }
    }
    Ok(())
}
