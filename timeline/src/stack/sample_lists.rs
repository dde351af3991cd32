//! The lists of channels that each step writes.

use std::sync::Arc;

use cueline_engine::animation::{Animator, Curve};
use cueline_engine::properties::{BatchTarget, Property};
use cueline_engine::{Entity, Time, World};
use rustc_hash::FxHashMap;

use super::Key;
use super::channel::{BatchKey, Channel, SampleSlot};
use super::transforms::Transforms;
use crate::playback::Players;

/// Channels whose value is one curve's, whatever lies beneath.
struct Batch {
    curve: Arc<Curve>,
    property: Property,
    followers: Vec<BatchTarget>,
    keys: Vec<Key>,
}

/// A channel whose drivers have to be asked.
#[derive(Clone, Copy)]
pub(super) struct Single {
    pub key: Key,
    /// Whether it reads an origin, a heading or a pose.
    pub reads_others: bool,
    /// Where it last was among the channels, which spares a search.
    pub last_seen: u32,
}

#[derive(Default)]
pub(super) struct SampleLists {
    pub globals: Vec<Key>,
    pub singles: Vec<Single>,
    batches: FxHashMap<BatchKey, Batch>,
    transforms: Transforms,
}

impl SampleLists {
    /// Gives a channel its sample slot. `part` says which part of a transform it is, if any.
    pub fn take(
        &mut self,
        (world, players): (&World, &Players),
        key: Key,
        channel: &Channel,
        part: Option<usize>,
    ) -> SampleSlot {
        let varies = channel.live().iter().any(|writer| !writer.claim.driver.is_constant());
        let Some(top) = channel.live().last().filter(|_| varies) else {
            return SampleSlot::None;
        };
        if channel.property.is_global() {
            self.globals.push(key);
            return SampleSlot::Global(self.globals.len() as u32 - 1);
        }
        let stands = players.stands_still(top.owner.0);
        if stands && top.curve().is_some() && !has_own_clip(world, key.0) {
            return SampleSlot::Standing;
        }
        let Some(curve) = top.curve().filter(|_| !stands) else {
            self.singles.push(Single { key, reads_others: channel.reads_others(), last_seen: 0 });
            return SampleSlot::Single(self.singles.len() as u32 - 1);
        };
        if let Some(part) = part {
            self.transforms.set((key.0, top.owner.0), part, Some(curve.clone()));
            return SampleSlot::Transform(part as u8, top.owner.0);
        }
        let batch_key = (Arc::as_ptr(curve).addr(), key.1);
        let batch = self.batches.entry(batch_key).or_insert_with(|| Batch {
            curve: curve.clone(),
            property: channel.property.clone(),
            followers: Vec::new(),
            keys: Vec::new(),
        });
        batch.followers.push(BatchTarget::new(key.0, top.owner.0.0));
        batch.keys.push(key);
        SampleSlot::Batch(batch_key, batch.keys.len() as u32 - 1)
    }

    /// Frees a sample slot. If another channel is moved into it, returns that channel and the slot.
    pub fn leave(&mut self, key: Key, slot: SampleSlot) -> Option<(Key, SampleSlot)> {
        let moved = match slot {
            SampleSlot::None | SampleSlot::Standing => None,
            SampleSlot::Transform(part, player) => {
                self.transforms.set((key.0, player), part.into(), None);
                None
            }
            SampleSlot::Single(index) => {
                self.singles.swap_remove(index as usize);
                self.singles.get(index as usize).map(|single| single.key)
            }
            SampleSlot::Global(index) => {
                self.globals.swap_remove(index as usize);
                self.globals.get(index as usize).copied()
            }
            SampleSlot::Batch(batch_key, index) => {
                let batch = self.batches.get_mut(&batch_key)?;
                batch.followers.swap_remove(index as usize);
                batch.keys.swap_remove(index as usize);
                let moved = batch.keys.get(index as usize).copied();
                if batch.keys.is_empty() {
                    self.batches.remove(&batch_key);
                }
                moved
            }
        };
        moved.map(|moved| (moved, slot))
    }

    pub fn sample_batches(&mut self, world: &mut World, times: &[Time]) -> usize {
        let mut count = self.transforms.sample(world, times);
        for batch in self.batches.values_mut() {
            batch.property.follow(world, &batch.curve, &mut batch.followers, times);
            count += batch.followers.len();
        }
        count
    }
}

/// Whether an animator may write to `entity` on every step, and so has to be written over.
fn has_own_clip(world: &World, entity: Entity) -> bool {
    let plays = |above| world.get::<Animator>(above).is_some_and(|it| it.playing().is_some());
    world.lineage(entity).any(plays)
}
