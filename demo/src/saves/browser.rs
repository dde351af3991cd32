//! A save in the browser's local storage, under the name of its file.

use std::path::Path;

use cueline_engine::snapshot::Snapshot;
use cueline_engine::{Diagnostic, serde_json};

pub fn write(file: &Path, snapshot: &Snapshot) -> Result<(), Diagnostic> {
    let text = serde_json::to_string(snapshot).map_err(|why| Diagnostic::error(why.to_string()))?;
    let written = storage()?.set_item(&file.to_string_lossy(), &text);
    written.map_err(|_| Diagnostic::error("the browser's storage is full"))
}

pub fn read(file: &Path) -> Result<Option<Snapshot>, Diagnostic> {
    let text = storage()?.get_item(&file.to_string_lossy()).unwrap_or_default();
    let snapshot = text.map(|text| serde_json::from_str(&text)).transpose();
    snapshot.map_err(|why| Diagnostic::error(why.to_string()))
}

fn storage() -> Result<web_sys::Storage, Diagnostic> {
    let storage = web_sys::window().and_then(|page| page.local_storage().ok()?);
    storage.ok_or_else(|| Diagnostic::error("the browser allows this page no storage"))
}
