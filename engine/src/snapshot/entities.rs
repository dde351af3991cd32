//! Giving a hecs world the entities of a snapshot, under their old ids.

use std::collections::BTreeMap;

use hecs::{Entity, EntityBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::scene::{Origin, SavedNode};
use crate::{World, properties};

#[derive(Clone, Deserialize)]
pub(super) struct SavedEntity {
    pub id: Entity,
    pub node: Option<SavedNode>,
    pub origin: Option<Origin>,
    pub fields: BTreeMap<String, properties::Value>,
}

impl World {
    /// An entity that is still here is left where it is, with the components that it has.
    pub(super) fn restore_entities(&mut self, saved: Vec<SavedEntity>, free: &[Entity]) {
        self.ecs.flush();
        let is_here = |entity: &SavedEntity| {
            self.ecs.contains(entity.id)
                && self.spawn_order(entity.id) == entity.node.as_ref().map(|node| node.serial)
                && self.get::<Origin>(entity.id).as_deref() == entity.origin.as_ref()
        };
        let (here, absent): (Vec<_>, Vec<_>) = saved.iter().partition(|entity| is_here(entity));
        let here: FxHashSet<_> = here.iter().map(|entity| entity.id).collect();
        let mut others: Vec<_> = self.ecs.iter().map(|it| it.entity()).collect();
        let count = others.len() + self.ecs.freelist().len();
        others.retain(|entity| !here.contains(entity));

        let builders = self.rebuild(&absent, &others);
        others.into_iter().for_each(|entity| _ = self.ecs.despawn(entity));
        // With one id on the free list a spawn takes it, where `spawn_at` would search the list.
        for (entity, mut builder) in absent.into_iter().zip(builders) {
            self.ecs.set_freelist(&[entity.id]);
            self.ecs.spawn(builder.build());
        }
        // The ids that the snapshot's world had not reached are given out as it would give them.
        let unreached = (saved.len() + free.len()..count).rev().map(|id| 1 << 32 | id as u64);
        let free: Vec<_> =
            unreached.filter_map(Entity::from_bits).chain(free.iter().copied()).collect();
        self.ecs.set_freelist(&free);
        self.hierarchy
            .restore(saved.into_iter().filter_map(|entity| Some((entity.id, entity.node?))));
        self.notice_despawned();
    }

    /// The components of each `absent` entity. A patch may have given a scene's entity another id,
    /// and it then keeps what the game has added to it. Any other is built from its file.
    fn rebuild(&mut self, absent: &[&SavedEntity], others: &[Entity]) -> Vec<EntityBuilder> {
        let in_scene = |&entity: &Entity| {
            let origin = self.get::<Origin>(entity).filter(|it| it.scene().is_some())?;
            Some((Origin::clone(&origin), entity))
        };
        let mut renumbered: FxHashMap<_, _> = others.iter().filter_map(in_scene).collect();
        let twins: Vec<_> =
            absent.iter().map(|it| renumbered.remove(it.origin.as_ref()?)).collect();
        let pairs = absent.iter().zip(&twins);
        let origins: Vec<_> =
            pairs.map(|(it, twin)| it.origin.as_ref().filter(|_| twin.is_none())).collect();
        let mut builders = Origin::build_all(self, &origins);
        for ((builder, origin), twin) in builders.iter_mut().zip(origins).zip(twins) {
            if let Some(components) = twin.and_then(|twin| self.ecs.take(twin).ok()) {
                builder.get_or_insert_default().add_bundle(components);
            } else if let (None, Some(origin)) = (builder, origin) {
                self.diagnostics.report(origin.lost());
            }
        }
        builders.into_iter().map(Option::unwrap_or_default).collect()
    }
}
