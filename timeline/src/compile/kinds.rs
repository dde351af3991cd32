//! Finding a kind of track by its `type`.

use std::any::TypeId;

use cueline_engine::assets::{Fields, Json, Loader, Place};
use cueline_engine::format::Definitions;
use cueline_engine::{Diagnostic, Entity, World};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Check, Interruption, Playhead, Playheads, Schedule, Track};

type Read =
    fn(&mut Fields<'_>, &mut Schedule, &mut Loader<'_>) -> Result<Box<dyn Track>, Diagnostic>;

/// The functions of a [`Track`] that take no track.
#[derive(Clone, Copy)]
pub(crate) struct TrackKind {
    pub id: TypeId,
    /// Its place among the kinds, in the order of their registering.
    pub order: usize,
    pub read: Read,
    pub describe: fn(&mut Definitions) -> Value,
    pub present: fn(Playheads<'_>, &mut World),
    pub forget: fn(Option<Entity>, &mut World),
    pub interrupt: fn(Playhead<'_>, Interruption, &mut World),
}

impl TrackKind {
    pub fn of<T: Track>(order: usize) -> Self {
        let read: Read = |track, schedule, loader| Ok(Box::new(T::read(track, schedule, loader)?));
        Self {
            id: TypeId::of::<T>(),
            order,
            read,
            describe: T::describe,
            present: T::present,
            forget: T::forget,
            interrupt: T::interrupt,
        }
    }
}

/// The kinds of track that a world knows, by their `type`.
#[derive(Default)]
pub(crate) struct TrackKinds {
    known: Vec<(Box<str>, TrackKind)>,
    /// The schemas of the kinds whose code is not here, by their names in lower case.
    stand_ins: FxHashMap<String, Value>,
}

impl TrackKinds {
    pub fn add<T: Track>(&mut self, name: &str) {
        self.put(name, TrackKind::of::<T>(0));
    }

    /// Adds all of `others`.
    pub fn append(&mut self, others: Self) {
        others.known.into_iter().for_each(|(name, kind)| self.put(&name, kind));
    }

    /// One that replaces another takes its place in the order.
    fn put(&mut self, name: &str, kind: TrackKind) {
        let order =
            self.known.iter().position(|(other, _)| **other == *name).unwrap_or(self.known.len());
        self.known.splice(
            order..self.known.len().min(order + 1),
            [(name.into(), TrackKind { order, ..kind })],
        );
    }

    /// Accepts tracks of a kind whose code is not here, unless it is. They do nothing.
    pub fn add_stand_in(&mut self, name: &str, schema: &Value) {
        if !self.has(name) {
            self.stand_ins.insert(name.to_lowercase(), schema.clone());
            self.add::<StandIn>(name);
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.known.iter().map(|(name, _)| &**name)
    }

    /// The schema of a kind's own fields, or null.
    pub fn describe(&self, name: &str, definitions: &mut Definitions) -> Value {
        let kind = self.known.iter().find(|(other, _)| **other == *name);
        let own = kind.map(|(_, kind)| (kind.describe)(definitions)).filter(|it| !it.is_null());
        own.or_else(|| self.stand_ins.get(&name.to_lowercase()).cloned()).unwrap_or_default()
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, TrackKind)> {
        self.known.iter().map(|(name, kind)| (&**name, *kind))
    }

    pub fn ids(&self) -> impl Iterator<Item = TypeId> {
        self.known.iter().map(|(_, kind)| kind.id)
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|other| other.eq_ignore_ascii_case(name))
    }

    pub fn find(&self, written: Json<'_>) -> Result<TrackKind, Diagnostic> {
        let name = written.read::<&str>()?.trim();
        let found = self.known.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        found.map(|(_, kind)| *kind).ok_or_else(|| {
            let known: Vec<_> = self.names().collect();
            let fault = written.fault(format!("unknown track type `{name}`"));
            fault
                .with_code("unknown-track")
                .with_help(format!("the types are `{}`", known.join("`, `")))
                .with_suggestion(name, known)
        })
    }
}

/// A track whose code is not here. It only checks its fields against its kind's schema.
struct StandIn {
    targets: Vec<(String, Place)>,
}

impl Track for StandIn {
    fn read(
        track: &mut Fields<'_>,
        _: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let (name, mut targets) = (track.need::<&str>("type")?.trim().to_lowercase(), Vec::new());
        let kinds = loader.world().resource_or_default::<TrackKinds>();
        let schema = kinds.stand_ins.get(&name).cloned().unwrap_or_default();
        if schema["additionalProperties"] != false {
            track.allow_any();
        }
        for (key, json) in track.whole().entries()? {
            let Some(field) = schema["properties"].get(key).filter(|_| track.allow_named(key))
            else {
                continue;
            };
            // Each item is checked alone, so that its faults have its place.
            let (field, values) = match (field.get("items"), json.list()) {
                (Some(item), Ok(items)) => (item, items.collect()),
                _ => (field, vec![json]),
            };
            for linked in values.into_iter().filter_map(|json| loader.link(field, json)) {
                targets.extend(linked.targets().map(|(it, place)| (it.to_owned(), place.clone())));
            }
        }
        Ok(Self { targets })
    }

    fn check(&self, check: &mut Check<'_>) {
        self.targets.iter().for_each(|(target, place)| check.target(target, place));
    }
}
