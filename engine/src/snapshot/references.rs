//! The assets that a snapshot names.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::assets::{ASSET, Severity, tidy};
use crate::{Diagnostic, World};

/// An asset's kind and path. Scenes sort first, since they say where ids are looked up.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Named<'a> {
    is_not_scene: bool,
    pub kind: &'a str,
    pub path: &'a str,
}

pub(super) fn named(state: &Value) -> BTreeSet<Named<'_>> {
    fn gather<'a>(json: &'a Value, found: &mut BTreeSet<Named<'a>>) {
        match json {
            // The keys are looked at first, since a lookup in every object is slow.
            Value::Object(fields)
                if fields.len() == 2
                    && fields.keys().any(|key| key == ASSET)
                    && let Some(Value::String(path)) = fields.get(ASSET)
                    && let Some(Value::String(kind)) = fields.get("kind") =>
            {
                found.insert(Named { is_not_scene: kind != "scene", kind, path });
            }
            Value::Object(fields) => fields.values().for_each(|value| gather(value, found)),
            Value::Array(list) => list.iter().for_each(|value| gather(value, found)),
            _ => {}
        }
    }
    let mut found = BTreeSet::new();
    gather(state, &mut found);
    found
}

/// Gives another path to each asset for which `moved` has one.
pub(super) fn rewrite(json: &mut Value, moved: &impl Fn(&Path) -> Option<PathBuf>) {
    match json {
        Value::Object(fields) => match fields.get_mut(ASSET) {
            Some(Value::String(path)) if let Some(new) = moved(Path::new(path)) => {
                *path = new.to_string_lossy().into_owned();
            }
            _ => fields.values_mut().for_each(|value| rewrite(value, moved)),
        },
        Value::Array(list) => list.iter_mut().for_each(|value| rewrite(value, moved)),
        _ => {}
    }
}

/// `state`, with its paths leading into `folder` where they led into the folder that it was taken in.
pub(super) fn moved_to<'a>(state: &'a Value, folder: Option<&Path>) -> Cow<'a, Value> {
    let mut moved = Cow::Borrowed(state);
    if let Some((from, to)) =
        state["folder"].as_str().map(Path::new).zip(folder).filter(|(from, to)| from != to)
    {
        rewrite(moved.to_mut(), &|path| {
            let below = |(ups, above)| Some((ups, path.strip_prefix(above).ok()?));
            let (ups, rest) = from.ancestors().enumerate().find_map(below)?;
            let ups: PathBuf = std::iter::repeat_n("..", ups).collect();
            Some(tidy(&to.join(ups).join(rest)))
        });
    }
    moved
}

/// Loads each of these assets, and gives a warning for each that cannot be.
pub(super) fn load_all(world: &mut World, assets: &BTreeSet<Named<'_>>) -> Vec<Diagnostic> {
    let faults = assets.iter().filter_map(|it| world.load_named(it.kind, Path::new(it.path)).err());
    faults
        .map(|fault| fault.with_severity(Severity::Warning).with_outcome("the snapshot names it"))
        .collect()
}
