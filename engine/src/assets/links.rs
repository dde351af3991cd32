//! The assets and entities that a value read with serde names.
//!
//! serde gives a type no context to look a name up in. So a first reading only notes where the names
//! are. Each is then replaced by what it stands for, in the form that its type serializes to.

use std::cell::RefCell;

use hecs::Entity;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{ASSET, Diagnostic, Json, Loader, Loose, Place};

/// What serde is told that a [`Target`](crate::actions::Target) is, and its one field.
pub(crate) const ENTITY: &str = "$entity";
/// The one field of what replaces a name that led nowhere. It says why.
const FAULT: &str = "$fault";

#[derive(Clone)]
pub(crate) enum Wanted {
    /// With the noun of its kind.
    Asset(&'static str),
    /// As `Asset`, but the kind may be one that only the game can read.
    File(String),
    Entity,
}

/// The names met while a value is read, by their addresses within it.
#[derive(Default)]
pub(crate) struct Mentions(RefCell<FxHashMap<*const Value, Wanted>>);

impl Mentions {
    pub fn note(&self, written: &Value, wanted: Wanted) -> Result<(), String> {
        if !(written.is_string() || written.is_number()) {
            return Err(match wanted {
                Wanted::Entity => "expected a target, such as \"$hero\" or \"Gate\"",
                _ => "expected the path or id of an asset",
            }
            .to_owned());
        }
        self.0.borrow_mut().insert(written, wanted);
        Ok(())
    }

    /// Notes a name, and gives what lets the reading go on past it.
    pub(super) fn placeholder(&self, written: &Value, wanted: Wanted) -> Result<Value, String> {
        let placeholder = match wanted {
            Wanted::Entity => json!({ ENTITY: Entity::DANGLING }),
            _ => json!({ ASSET: written.as_str().unwrap_or_default() }),
        };
        self.note(written, wanted).map(|()| placeholder)
    }

    /// Adds to `found` each name within `value`, with its JSON pointer.
    fn locate<'a>(
        &self,
        (value, json): (&Value, Json<'a>),
        pointer: String,
        found: &mut Vec<(String, Json<'a>, Wanted)>,
    ) {
        if let Some(wanted) = self.0.borrow().get(&std::ptr::from_ref(value)) {
            return found.push((pointer, json, wanted.clone()));
        }
        if let Value::Array(list) = value {
            for (index, pair) in list.iter().zip(json.list().into_iter().flatten()).enumerate() {
                self.locate(pair, format!("{pointer}/{index}"), found);
            }
        } else if let Value::Object(fields) = value {
            let written: FxHashMap<_, _> = json.entries().into_iter().flatten().collect();
            for (key, value) in fields {
                let Some(&json) = written.get(key.as_str()) else { continue };
                let key = key.replace('~', "~0").replace('/', "~1");
                self.locate((value, json), format!("{pointer}/{key}"), found);
            }
        }
    }
}

/// Says why `value` cannot be read as a handle or an entity, unless it has been looked up and found.
pub(crate) fn check_linked(value: &Value) -> Result<(), String> {
    match value.get(FAULT).and_then(Value::as_str) {
        Some(why) => Err(why.to_owned()),
        None if value.is_object() => Ok(()),
        None => Err(format!(
            "{value} was not looked up when its file was loaded; an action must be registered \
             before that, and its params must fit"
        )),
    }
}

/// An action's params, with the assets that they name found, and the entities still to be.
#[doc(hidden)]
pub struct LinkedParams {
    params: Value,
    /// Each one's JSON pointer, its text and its place.
    targets: Vec<(String, String, Place)>,
    faults: Vec<Diagnostic>,
}

impl LinkedParams {
    /// Has the assets among the `mentions` in `params`, a copy of `json`, loaded with the file.
    /// `None` if there are no mentions.
    pub(crate) fn new(
        (params, json): (&Value, Json<'_>),
        mentions: &Mentions,
        loader: &mut Loader<'_>,
    ) -> Option<Self> {
        if mentions.0.borrow().is_empty() {
            return None;
        }
        let mut found = Vec::new();
        mentions.locate((params, json), String::new(), &mut found);
        let mut linked = Self { params: params.clone(), targets: Vec::new(), faults: Vec::new() };
        for (pointer, name, wanted) in found {
            let path = match wanted {
                Wanted::Asset(noun) => loader.refer_by_noun(noun, name, true),
                Wanted::File(noun) => loader.refer_by_noun(&noun, name, false),
                Wanted::Entity => {
                    linked.targets.push((pointer, name.read().unwrap_or_default(), name.place()));
                    continue;
                }
            };
            let path = path.and_then(|path| {
                serde_json::to_value(path).map_err(|why| name.fault(why.to_string()))
            });
            let link = path
                .map(|path| json!({ ASSET: path }))
                .unwrap_or_else(|fault| json!({ FAULT: linked.faults.push_mut(fault).message() }));
            put(&mut linked.params, &pointer, link);
        }
        Some(linked)
    }

    pub(crate) fn report_faults(&mut self, json: Json<'_>) {
        self.faults.drain(..).for_each(|fault| json.report(fault));
    }

    /// Each entity that is named, as written, with its place.
    pub fn targets(&self) -> impl Iterator<Item = (&str, &Place)> {
        self.targets.iter().map(|(_, target, place)| (target.as_str(), place))
    }

    /// The params to give [`World::run_action`](crate::World::run_action). `find` gives the entity
    /// for each target, or the reason for which the action will fail.
    pub fn resolve(&self, mut find: impl FnMut(&str) -> Result<Entity, String>) -> Value {
        let mut params = self.params.clone();
        for (pointer, target, _) in &self.targets {
            let link = match find(target) {
                Ok(entity) => json!({ ENTITY: entity }),
                Err(why) => json!({ FAULT: why }),
            };
            put(&mut params, pointer, link);
        }
        params
    }
}

fn put(params: &mut Value, pointer: &str, link: Value) {
    if let Some(name) = params.pointer_mut(pointer) {
        *name = link;
    }
}

impl Loader<'_> {
    /// As [`Json::deserialize`], but a `T` may hold [`Handle`](super::Handle)s, written as
    /// references. Their assets are loaded with this one; one that cannot be found is a fault.
    pub fn deserialize<T: DeserializeOwned>(&mut self, json: Json<'_>) -> Result<T, Diagnostic> {
        let (value, mentions) = (json.to_value(), Mentions::default());
        let first = Loose::noting(&value, Some(&mentions)).read().map_err(|why| json.fault(why))?;
        let Some(mut linked) = LinkedParams::new((&value, json), &mentions, self) else {
            return Ok(first);
        };
        if let Some((_, place)) = linked.targets().next() {
            let fault = Diagnostic::warning("only an action's params can hold a `Target`");
            return Err(fault.at(place.clone()));
        }
        let last = linked.faults.pop();
        linked.report_faults(json);
        last.map_or_else(|| Loose::new(&linked.params).read().map_err(|why| json.fault(why)), Err)
    }
}
