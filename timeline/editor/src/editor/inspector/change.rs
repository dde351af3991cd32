//! An edit of one field.

use std::path::PathBuf;

use cueline_engine::Diagnostic;
use cueline_timeline::document::Document;
use serde_json::Value;

use super::shape::Shape;
use crate::Workbench;

pub struct Change {
    pub file: PathBuf,
    pub pointer: String,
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
        let Self { file, pointer, kind } = self;
        bench.edit_file(&file, |file| match kind {
            ChangeKind::Set(value) => set(file, schema, &pointer, value),
            ChangeKind::Unset if file.value().pointer(&pointer).is_some() => file.remove(&pointer),
            ChangeKind::Add(value) if file.value().pointer(&pointer).is_none() => {
                file.put(&pointer, value)
            }
            ChangeKind::Unset | ChangeKind::Add(_) => Ok(()),
            ChangeKind::Append(value) if file.value().pointer(&pointer).is_some() => {
                file.push(&pointer, value).map(drop)
            }
            ChangeKind::Append(value) => file.put(&pointer, vec![value]),
        })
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
