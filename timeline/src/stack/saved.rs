//! The property stack in a snapshot. Drivers are not saved: each writer's track is asked for its claim again.

use cueline_engine::properties::{ComponentMask, Value};
use cueline_engine::{Entity, World};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::channel::{Channel, HeldValue};
use super::writer::Writer;
use super::{Key, Owner, PropertyStack};
use crate::compile::{Claim, Claims};
use crate::playback::Players;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedChannel<O> {
    entity: Entity,
    property: String,
    baseline: Value,
    remains: Option<Box<HeldValue>>,
    held: ComponentMask,
    /// Lowest first, each with the components that it still has.
    writers: Vec<(O, ComponentMask)>,
}

impl<O> SavedChannel<O> {
    /// The same, less the writers whose owners `find` does not know.
    pub fn with_owners(self, find: impl Fn(O) -> Option<Owner>) -> SavedChannel<Owner> {
        let Self { entity, property, baseline, remains, held, writers } = self;
        let writers =
            writers.into_iter().filter_map(|(owner, lanes)| Some((find(owner)?, lanes))).collect();
        SavedChannel { entity, property, baseline, remains, held, writers }
    }
}

impl PropertyStack {
    pub fn save<O>(&self, name: impl Fn(Owner) -> O) -> Vec<SavedChannel<O>> {
        let save = |channel: &Channel| SavedChannel {
            entity: channel.entity,
            property: channel.property.field_name().to_owned(),
            baseline: channel.baseline.clone(),
            remains: channel.remains.clone(),
            held: channel.held,
            writers: channel.writers.iter().map(|it| (name(it.owner), it.claim.mask)).collect(),
        };
        let mut saved: Vec<_> = self.channels.values().map(save).collect();
        saved.sort_by(|one, other| {
            (one.entity, &one.property).cmp(&(other.entity, &other.property))
        });
        saved
    }

    /// Fills an empty stack from the `claims` that each owner now makes, and returns each writer's
    /// owner and key. It writes nothing, since the entities were saved as they stood.
    pub fn restore(
        &mut self,
        world: &mut World,
        players: &Players,
        saved: Vec<SavedChannel<Owner>>,
        mut claims: FxHashMap<Owner, Claims>,
    ) -> Vec<(Owner, Key)> {
        let mut owned = Vec::new();
        for SavedChannel { entity, property, mut baseline, mut remains, held, writers } in saved {
            let held_values = remains.iter_mut().flat_map(|it| [&mut it.folded, &mut it.left]);
            for value in held_values.chain([&mut baseline]) {
                if let Value::Pose(pose) = value {
                    world.renumber_saved_pose(entity, pose);
                }
            }
            let writers = writers.into_iter().filter_map(|(owner, mask)| {
                let claims = claims.get_mut(&owner)?;
                let is_here = |claim: &Claim| {
                    claim.entity == entity && claim.property.field_name() == property
                };
                let claim = claims.remove(claims.iter().position(is_here)?);
                Some(Writer::new(owner, Claim { mask, ..claim }))
            });
            let writers: smallvec::SmallVec<_> = writers.collect();
            let Some(first) = writers.first() else { continue };
            let ended =
                writers.iter().take_while(|it: &&Writer| !players[it.owner.0].is_live()).count();
            let empty = Channel::new(world, &first.claim);
            let mut channel = Channel { baseline, remains, held, writers, ended, ..empty };
            let key = (entity, channel.property.id());
            owned.extend(channel.writers.iter().map(|writer| (writer.owner, key)));
            let part = self.transform.iter().position(|&part| part == key.1);
            channel.slot = self.lists.take((world, players), key, &channel, part);
            self.channels.insert(key, channel);
        }
        let posed = self.channels.keys().filter(|key| key.1 == self.pose);
        for entity in posed.map(|key| key.0).collect::<Vec<_>>() {
            self.choose_carriers(players, entity);
        }
        owned
    }
}
