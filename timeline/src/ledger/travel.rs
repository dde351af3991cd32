//! Layers that pose one entity at the same time blend their root motion, so one writer gives the
//! travel of them all.

use std::sync::Arc;

use cueline_engine::Entity;
use cueline_engine::properties::Lanes;

use super::channel::{Channel, Writer};
use super::{Key, Ledger, Owner, order};
use crate::playback::{Id, Players};
use crate::tracks::{BlendedTravel, Heading, Nesting, PoseLayer};

/// Whose root motion a writer of a position or a rotation gives.
#[derive(Clone, Default)]
pub(super) enum Carries {
    #[default]
    Own,
    /// Its own is part of what another writer gives.
    Nothing,
    /// That of several layers, at the time of this player.
    Blend(Id, Arc<BlendedTravel>),
}

type Layers = Vec<(Owner, PoseLayer)>;

impl Ledger {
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
        let mut writers: Vec<_> = pose.writers().iter().collect();
        writers.sort_by(|one, other| order::live(players, one, other));
        let mut chosen = Vec::new();
        let root = |writer: &Writer| players[writer.owner.0].root;
        for writers in writers.chunk_by(|one, other| root(one) == root(other)) {
            let layers: Layers =
                writers.iter().filter_map(|writer| layer_of(players, writer, travelling)).collect();
            chosen.extend(layers.iter().map(|(owner, _)| (*owner, Carries::Own)));
            for group in groups(&layers) {
                chosen.extend(blend(players, &layers, &group));
            }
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

/// The layer that a writer of the pose is. `position` is the same entity's.
fn layer_of(players: &Players, writer: &Writer, position: &Channel) -> Option<(Owner, PoseLayer)> {
    let mut layer = PoseLayer::of(&writer.claim.driver)?;
    for id in players.lineage(writer.owner.0) {
        let Some(link) = &players[id].link else { break };
        let end = link.window.end.min(players[link.parent].timeline.duration());
        let duration = players[id].timeline.duration();
        layer.path.insert(0, Nesting { span: link.span, window: link.window, duration, end });
    }
    let is_own = |it: &&Writer| it.owner == writer.owner && it.claim.heading != Heading::Unused;
    if let Some(own) = position.writers().iter().find(is_own) {
        let is_restored = |above: &Writer| {
            above.claim.restores
                && above.claim.lanes == Lanes::ALL
                && players.lineage(own.owner.0).skip(1).any(|outer| outer == above.owner.0)
        };
        let is_undone = !players[own.owner.0].is_live()
            && (own.claim.restores || position.writers()[..position.ended].iter().any(is_restored));
        (layer.travels, layer.origin) = (!is_undone, own.claim.origin);
    }
    Some((writer.owner, layer))
}

/// The indices of the layers that travel, in runs of those that play at the same time. Each run
/// sets out from wherever the writers before it left the entity.
fn groups(layers: &Layers) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, (_, layer)) in layers.iter().enumerate().filter(|(_, (_, layer))| layer.travels) {
        match groups.last_mut() {
            Some(last) if last.iter().any(|&it| layers[it].1.overlaps(layer)) => last.push(index),
            _ => groups.push(vec![index]),
        }
    }
    groups
}

/// What each writer of a group carries; nothing at all for a lone layer that none can hide.
fn blend(players: &Players, layers: &Layers, group: &[usize]) -> Vec<(Owner, Carries)> {
    let mut members = Vec::new();
    for (index, (_, layer)) in layers.iter().enumerate().skip(group[0]) {
        let travels = group.binary_search(&index).is_ok();
        let mut lower = group.iter().take_while(|&&it| it < index).map(|&it| &layers[it].1);
        if travels || lower.any(|lower| layer.overlaps(lower) && layer.can_hide(lower)) {
            let mut member = layer.clone();
            member.travels = travels;
            members.push(member);
        }
    }
    if members.len() == 1 {
        return Vec::new();
    }
    let owners = || group.iter().map(|&index| layers[index].0);
    let lowest = layers[group[0]].0;
    let first = &layers[group[0]].1.path;
    let common = |it: &PoseLayer| it.path.iter().zip(first).take_while(|(a, b)| a == b).count();
    let depth = members.iter().map(common).min().unwrap_or(0);
    members.iter_mut().for_each(|member| drop(member.path.drain(..depth)));
    let clock = players.lineage(lowest.0).nth(first.len() - depth).unwrap_or(lowest.0);
    let Some(travel) = BlendedTravel::new(members, players[clock].timeline.duration()) else {
        return Vec::new();
    };
    // Only a live writer is sampled. The lowest is beneath the property tracks of them all.
    let end = |owner: &Owner| players.outermost_time(owner.0, players[owner.0].time);
    let live = owners().find(|owner| players[owner.0].is_live());
    let carrier = live.or_else(|| owners().rev().max_by_key(end)).unwrap_or(lowest);
    let carried = owners().map(|owner| (owner, Carries::Nothing));
    carried.chain([(carrier, Carries::Blend(clock, Arc::new(travel)))]).collect()
}
