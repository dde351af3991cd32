//! Finding the game's entities again for the twins of a save. Bevy's ids do not last from one run to
//! the next, so they are found by their paths of names.

use bevy_camera::visibility::Visibility;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::engine::serde_json::{self, Value};
use crate::engine::snapshot::{Commit, Part};
use crate::engine::{self, Diagnostic};
use crate::host::both;
use crate::mirror::{self, Link, Mirrored, Spawned};
use crate::{Director, camera, director, timeline};

pub(super) struct Adopted;

#[derive(Serialize, Deserialize)]
struct Record {
    twin: engine::Entity,
    /// Its original's bits, which still tell it from namesakes within one run.
    original: u64,
    open: bool,
    /// Whether it had a director. The entity of one that is missing is made anew without a word.
    director: bool,
}

fn read(saved: &Value) -> Result<Vec<Record>, String> {
    Option::deserialize(saved).map(Option::unwrap_or_default).map_err(|why| why.to_string())
}

impl Part for Adopted {
    /// Parents come first.
    fn save(&self, engine: &mut engine::World) -> Result<Value, String> {
        let records = engine.entities().filter_map(|twin| {
            let link = engine.get::<Link>(twin).filter(|link| link.is_adopted)?;
            let director = engine.get::<timeline::Director>(twin).is_some();
            Some(Record { twin, original: link.original.to_bits(), open: link.is_open, director })
        });
        serde_json::to_value(Vec::from_iter(records)).map_err(|why| why.to_string())
    }

    fn load(&self, _: &mut engine::World, saved: &Value) -> Result<Commit, String> {
        read(saved)?;
        Ok(Box::new(|engine| engine.insert_resource(JustRestored)))
    }

    fn entities_restored(&self, engine: &mut engine::World, saved: &Value) {
        both(engine, |engine, bevy| {
            camera::give_back(bevy);
            relink(engine, bevy, read(saved).unwrap_or_default());
            mirror::dress_actors(engine, bevy);
        });
    }

    fn settle(&self, engine: &mut engine::World) {
        if engine.remove_resource::<JustRestored>().is_some() {
            both(engine, |engine, bevy| director::keep_to_save(engine, bevy));
        }
    }
}

struct JustRestored;

fn relink(engine: &mut engine::World, bevy: &mut World, records: Vec<Record>) {
    // A twin of this run may have the very id that the save has for another entity.
    let saved = FxHashMap::from_iter(records.iter().map(|it| (it.twin, it.original)));
    let mut links = engine.ecs().query::<(engine::Entity, &Link)>();
    let is_other = |(twin, link): &(_, &Link)| {
        saved.get(twin).copied() != link.is_adopted.then_some(link.original.to_bits())
            || link.is_adopted && !answers_to(bevy, link.original, engine.name(*twin))
    };
    let others = Vec::from_iter(links.iter().filter(is_other).map(|it| it.0));
    drop(links);
    others.into_iter().for_each(|twin| clear(engine, twin));
    mirror::rejoin(engine, bevy);

    let mut namesakes = namesakes(engine, bevy);
    for record in records {
        let (twin, name) = (record.twin, engine.name(record.twin).to_owned());
        let parent = engine.parent(twin).and_then(|it| mirror::show(engine, bevy, it));
        let found = mirror::original(engine, twin).or_else(|| {
            let all = namesakes.get_mut(&(parent, name.clone()))?;
            let same = all.iter().rposition(|it| it.to_bits() == record.original);
            Some(all.remove(same.or(all.len().checked_sub(1))?))
        });
        let anew =
            || bevy.spawn((Name::new(name), Transform::IDENTITY, Visibility::default())).id();
        match found.or_else(|| record.director.then(anew)) {
            Some(entity) => mirror::readopt(engine, bevy, (twin, record.open), entity),
            None => {
                let fault = format!("the save has `{}`, and the game has not", engine.path(twin));
                let fault = Diagnostic::warning(fault).with_outcome("an empty entity stands in");
                let help = "spawn it before the restore, with a `Name` on it and all above it";
                engine.diagnostics_mut().report(fault.with_help(help));
            }
        }
    }
}

/// One with no `Name` is called after its timeline, which may have changed.
fn answers_to(bevy: &World, entity: Entity, name: &str) -> bool {
    let fits = |it: EntityRef| it.get::<Name>().map_or(name.starts_with('@'), |it| **it == *name);
    bevy.get_entity(entity).is_ok_and(fits)
}

/// Takes from a twin all that it had of its original.
fn clear(engine: &mut engine::World, twin: engine::Entity) {
    engine.ecs_mut().spawn_at(twin, ());
    engine.notice_despawned();
}

/// The game's entities that have no twin, by parent and name, the oldest last.
fn namesakes(
    engine: &engine::World,
    bevy: &mut World,
) -> FxHashMap<(Option<Entity>, String), Vec<Entity>> {
    type Known = Or<(With<Name>, With<Mirrored>, With<Director>)>;
    let mut query = bevy.query_filtered::<EntityRef, (Known, Without<Spawned>, Allow<Disabled>)>();
    let mut all = FxHashMap::<_, Vec<_>>::default();
    for entity in query.iter(bevy).filter(|it| mirror::twin(engine, it.id()).is_none()) {
        let key = (entity.get().map(ChildOf::parent), mirror::name_of(entity).into_owned());
        all.entry(key).or_default().push(entity.id());
    }
    all.values_mut().for_each(|it| it.sort_unstable_by_key(|it| std::cmp::Reverse(it.index_u32())));
    all
}
