//! The assets that a snapshot names.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::assets::{ASSET, Severity, tidy};
use crate::{Diagnostic, World};

/// `state`, with its paths leading into `folder` where they led into the folder that it was taken in.
pub(super) fn moved_to<'a>(state: &'a Value, folder: Option<&Path>) -> Cow<'a, Value> {
    fn rebase(json: &mut Value, from: &Path, to: &Path) {
        match json {
            Value::Object(fields) if fields.contains_key(ASSET) => {
                let Some(Value::String(path)) = fields.get_mut(ASSET) else { return };
                let below = |(ups, above)| Some((ups, Path::new(path).strip_prefix(above).ok()?));
                if let Some((ups, rest)) = from.ancestors().enumerate().find_map(below) {
                    let ups: PathBuf = std::iter::repeat_n("..", ups).collect();
                    *path = tidy(&to.join(ups).join(rest)).to_string_lossy().into_owned();
                }
            }
            Value::Object(fields) => fields.values_mut().for_each(|value| rebase(value, from, to)),
            Value::Array(list) => list.iter_mut().for_each(|value| rebase(value, from, to)),
            _ => {}
        }
    }
    let mut moved = Cow::Borrowed(state);
    if let Some((from, to)) =
        state["folder"].as_str().map(Path::new).zip(folder).filter(|(from, to)| from != to)
    {
        rebase(moved.to_mut(), from, to);
    }
    moved
}

/// Loads each asset that `state` names, and gives a warning for each that cannot be.
pub(super) fn load_all(world: &mut World, state: &Value) -> Vec<Diagnostic> {
    fn gather<'a>(json: &'a Value, found: &mut BTreeSet<(bool, &'a str, &'a str)>) {
        match json {
            Value::Object(fields) => match (fields.get(ASSET), fields.get("kind")) {
                // Scenes go first, since they say where ids are looked up.
                (Some(Value::String(path)), Some(Value::String(kind))) => {
                    _ = found.insert((kind != "scene", kind, path))
                }
                _ => fields.values().for_each(|value| gather(value, found)),
            },
            Value::Array(list) => list.iter().for_each(|value| gather(value, found)),
            _ => {}
        }
    }
    if world.assets.project_folder().is_none() {
        world.assets.scene_folder = state["folder"].as_str().map(Into::into);
    }
    let mut found = BTreeSet::new();
    gather(state, &mut found);
    let faults = found
        .into_iter()
        .filter_map(|(_, kind, path)| world.load_named(kind, Path::new(path)).err());
    faults
        .map(|fault| fault.with_severity(Severity::Warning).with_outcome("the snapshot names it"))
        .collect()
}
