//! What the laws compare.

use std::collections::BTreeMap;

use cueline_engine::particles::Emitter;
use cueline_engine::properties::{self, Property};
use cueline_engine::{Diagnostic, World};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Map, Value};

use super::difference::without;
use crate::Sequencing;
use crate::tracks::ItemKey;
use crate::unattended::{EntityState, outline};

/// All that can be seen of a world.
pub(super) struct Observation {
    /// All but the entities.
    pub outline: Value,
    /// How often the game's state has the key of an item that is over.
    pub ended_keys: usize,
    /// By path, with a number after it for a namesake.
    pub entities: IndexMap<String, Seen, FxBuildHasher>,
}

pub(super) struct Seen {
    state: EntityState,
    components: Value,
    fields: Vec<(Property, properties::Value)>,
    emitter_age: Option<f64>,
}

impl Observation {
    pub fn of(world: &mut World) -> Result<Self, Diagnostic> {
        let names = world.playheads().into_iter().flat_map(|it| it.item_names(world)).collect();
        // A joint gets an entity whenever a path first names it. Its pose is among the `nodes`.
        let all = Vec::from_iter(world.entities().filter(|&it| !world.is_socket(it)));
        let (mut entities, mut counts) = (IndexMap::default(), FxHashMap::default());
        let mut ended_keys = 0;
        for (&entity, fields) in all.iter().zip(world.saved_fields(&all)) {
            let is_wanted =
                |key: &str| !key.starts_with('@') && !["transform", "values"].contains(&key);
            let saved = world.saved_components(entity, is_wanted).map_err(Diagnostic::error)?;
            let (state, mut components) = (EntityState::of(world, entity), saved.into());
            ended_keys += name_items(&mut components, &names);
            let mut key = state.path.clone();
            if entities.contains_key(&key) {
                key = format!(
                    "{key} #{}",
                    counts.entry(key.clone()).and_modify(|it| *it += 1).or_insert(2)
                );
            }
            let emitter_age =
                world.get::<Emitter>(entity).map(|it| it.age(world.clock()).as_seconds());
            entities.insert(key, Seen { state, components, fields, emitter_age });
        }
        let mut outline = without(outline(world), &["tick"]);
        outline["resources"] = world.saved_resources()?.into();
        ended_keys += name_items(&mut outline, &names);
        Ok(Self { outline, ended_keys, entities })
    }

    pub fn to_json(&self) -> Value {
        self.with_entities(|_, _| true)
    }

    /// Both as JSON, without the entities that are exactly alike in the two.
    pub fn beside(&self, other: &Self) -> [Value; 2] {
        [(self, other), (other, self)].map(|(one, other)| {
            one.with_entities(|key, seen| {
                other.entities.get(key).is_none_or(|it| !it.is_same(seen))
            })
        })
    }

    fn with_entities(&self, is_wanted: impl Fn(&str, &Seen) -> bool) -> Value {
        let wanted = self.entities.iter().filter(|(key, seen)| is_wanted(key, seen));
        let mut json = self.outline.clone();
        json["entities"] =
            Map::from_iter(wanted.map(|(key, it)| (key.clone(), it.to_json()))).into();
        json
    }
}

impl Seen {
    fn is_same(&self, other: &Self) -> bool {
        let fields = |it: &Self| it.fields.len();
        (&self.state, &self.components, self.emitter_age, fields(self))
            == (&other.state, &other.components, other.emitter_age, fields(other))
            && self.fields.iter().zip(&other.fields).all(|(one, other)| {
                (one.0.field_name(), &one.1) == (other.0.field_name(), &other.1)
            })
    }

    fn to_json(&self) -> Value {
        let mut json = self.state.to_json();
        (json["components"], json["emitterAge"]) =
            (self.components.clone(), self.emitter_age.into());
        for (property, value) in &self.fields {
            json["components"][property.field_name()] = value.to_json();
        }
        json
    }
}

/// An item gets a new key at each passing, so a game's state is compared by what its keys stand for.
/// It counts the keys that stand for nothing.
fn name_items(state: &mut Value, names: &BTreeMap<String, String>) -> usize {
    let name = |text: &String| names.get(text).unwrap_or(text).clone();
    let is_ended = |text: &String| text.starts_with(ItemKey::MARK) && !names.contains_key(text);
    match state {
        Value::String(text) if is_ended(text) => 1,
        Value::String(text) => {
            names.get(text).into_iter().for_each(|name| text.clone_from(name));
            0
        }
        Value::Array(list) => list.iter_mut().map(|it| name_items(it, names)).sum(),
        Value::Object(fields) => {
            let within: usize = fields.values_mut().map(|it| name_items(it, names)).sum();
            let own = fields.keys().filter(|key| is_ended(key)).count();
            if fields.keys().any(|key| names.contains_key(key)) {
                *fields =
                    std::mem::take(fields).into_iter().map(|(key, it)| (name(&key), it)).collect();
            }
            within + own
        }
        _ => 0,
    }
}
