//! Sampling the transforms that copy curves, in batches.

use std::sync::Arc;

use cueline_engine::animation::{Curve, TransformCurves};
use cueline_engine::properties::BatchTarget;
use cueline_engine::{Entity, Time, World};
use rustc_hash::FxHashMap;

use crate::playback::Id;

/// An entity, and the player whose time it follows.
type Member = (Entity, Id);
/// The address of each part's curve, which its batch keeps alive; 0 for none.
type Curves = [usize; 3];

struct Batch {
    curves: TransformCurves,
    followers: Vec<BatchTarget>,
    members: Vec<Member>,
}

/// The transforms that copy curves, grouped so that each is found once for all three of its parts.
#[derive(Default)]
pub(super) struct Transforms {
    places: FxHashMap<Member, (Curves, u32)>,
    batches: FxHashMap<Curves, Batch>,
}

impl Transforms {
    /// Gives one part of a member's transform a curve, or takes its curve away.
    pub fn set(&mut self, member: Member, part: usize, curve: Option<Arc<Curve>>) {
        let mut parts = self.leave(member).unwrap_or_default();
        parts[part] = curve;
        let key =
            parts.each_ref().map(|part| part.as_ref().map_or(0, |curve| Arc::as_ptr(curve).addr()));
        if key == [0; 3] {
            return;
        }
        let batch = self.batches.entry(key).or_insert_with(|| Batch {
            curves: TransformCurves::new(parts),
            followers: Vec::new(),
            members: Vec::new(),
        });
        self.places.insert(member, (key, batch.members.len() as u32));
        batch.followers.push(BatchTarget::new(member.0, member.1.0));
        batch.members.push(member);
    }

    /// Takes a member out of its batch, and gives the curves that it followed.
    fn leave(&mut self, member: Member) -> Option<[Option<Arc<Curve>>; 3]> {
        let (key, index) = self.places.remove(&member)?;
        let batch = self.batches.get_mut(&key)?;
        let parts = batch.curves.parts().clone();
        batch.followers.swap_remove(index as usize);
        batch.members.swap_remove(index as usize);
        if let Some(&moved) = batch.members.get(index as usize) {
            self.places.insert(moved, (key, index));
        } else if batch.members.is_empty() {
            self.batches.remove(&key);
        }
        Some(parts)
    }

    pub fn sample(&mut self, world: &mut World, times: &[Time]) -> usize {
        let mut count = 0;
        for batch in self.batches.values_mut() {
            batch.curves.follow(world, &mut batch.followers, times);
            count += batch.followers.len() * batch.curves.parts().iter().flatten().count();
        }
        count
    }
}
