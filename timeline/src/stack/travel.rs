//! Layers that pose one entity at the same time blend their root motion, so one writer gives the
//! travel of them all.

use std::sync::Arc;

use cueline_engine::Entity;
use cueline_engine::properties::ComponentMask;

use super::channel::Channel;
use super::writer::{self, Carries, Writer};
use super::{Key, Owner, PropertyStack};
use crate::compile::{Driver, Heading};
use crate::playback::Players;

/// A writer of an entity's pose.
pub(crate) struct PoseWriter<'a> {
    pub owner: Owner,
    pub driver: &'a Arc<dyn Driver>,
    /// Whether its root motion counts, and what that sets out from.
    pub travels: bool,
    pub origin: Option<Entity>,
}

/// The resource through which the animation track says what each of one director's writers carries.
#[derive(Clone, Copy)]
pub(crate) struct TravelBlender(pub fn(&Players, &[PoseWriter<'_>]) -> Carriers);

type Carriers = Vec<(Owner, Carries)>;

impl PropertyStack {
    /// Notes that the writers of a channel have changed.
    pub(super) fn note_layers(&mut self, key: Key) {
        if key.1 == self.pose && self.relayered.last() != Some(&key.0) {
            self.relayered.push(key.0);
        }
    }

    /// Brings root motion up to date wherever the layers of a pose have changed.
    pub(super) fn blend_travel(&mut self, players: &Players) {
        self.relayered.sort_unstable();
        self.relayered.dedup();
        while let Some(entity) = self.relayered.pop() {
            if self.choose_carriers(players, entity) {
                self.mark_dirty((entity, self.transform[0]));
                self.mark_dirty((entity, self.transform[1]));
            }
        }
    }

    /// Sets what each writer of an entity's root motion carries, and says whether any was or is
    /// part of a blend.
    pub(super) fn choose_carriers(&mut self, players: &Players, entity: Entity) -> bool {
        let [position, rotation, _] = self.transform[..] else { return false };
        let channel = |property| self.channels.get(&(entity, property));
        let travelling = channel(position).filter(|it| it.has_root_motion());
        let (Some(pose), Some(travelling)) = (channel(self.pose), travelling) else { return false };
        let mut writers: Vec<_> = pose.writers.iter().collect();
        writers.sort_by(|one, other| writer::compare_live(players, one, other));
        let mut chosen = Vec::new();
        let root = |writer: &Writer| players[writer.owner.0].root;
        for writers in writers.chunk_by(|one, other| root(one) == root(other)) {
            let writers =
                Vec::from_iter(writers.iter().map(|it| describe(players, it, travelling)));
            chosen.extend(self.blender.iter().flat_map(|blender| blender.0(players, &writers)));
        }
        // A later choice for one owner replaces the earlier.
        let chosen: rustc_hash::FxHashMap<_, _> = chosen.into_iter().collect();
        let mut is_blended = false;
        for property in [position, rotation] {
            let channel = self.channels.get_mut(&(entity, property));
            let writers = channel.into_iter().flat_map(|channel| &mut channel.writers);
            for writer in writers.filter(|writer| writer.claim.heading != Heading::Unused) {
                let Some(carries) = chosen.get(&writer.owner) else { continue };
                let before = std::mem::replace(&mut writer.carries, carries.clone());
                is_blended |= !matches!((before, carries), (Carries::Own, Carries::Own));
            }
        }
        is_blended
    }
}

/// `position` is the channel of the same entity.
fn describe<'a>(players: &Players, writer: &'a Writer, position: &Channel) -> PoseWriter<'a> {
    let is_own = |it: &&Writer| it.owner == writer.owner && it.claim.heading != Heading::Unused;
    let is_undone = |own: &Writer| {
        let is_restored = |above: &Writer| {
            above.claim.restores
                && above.claim.mask == ComponentMask::ALL
                && players.is_within(own.owner.0, above.owner.0)
        };
        !players[own.owner.0].is_live()
            && (own.claim.restores || position.writers[..position.ended].iter().any(is_restored))
    };
    let own = position.writers.iter().find(is_own);
    let (travels, origin) =
        (own.is_some_and(|own| !is_undone(own)), own.and_then(|it| it.claim.origin));
    PoseWriter { owner: writer.owner, driver: &writer.claim.driver, travels, origin }
}
