//! Of the layers that pose one entity at the same time, choosing the one whose writer gives the
//! travel of them all.

use std::sync::Arc;

use super::nesting::Nesting;
use super::stack::{BlendedTravel, PoseLayer};
use crate::playback::Players;
use crate::stack::{Carries, Owner, PoseWriter, TravelBlender};

type Layers = Vec<(Owner, PoseLayer)>;

pub(in crate::tracks) const BLENDER: TravelBlender = TravelBlender(|players, writers| {
    let layers: Layers = writers.iter().filter_map(|writer| layer_of(players, writer)).collect();
    let own = layers.iter().map(|(owner, _)| (*owner, Carries::Own));
    own.chain(groups(&layers).iter().flat_map(|group| blend(players, &layers, group))).collect()
});

fn layer_of(players: &Players, writer: &PoseWriter<'_>) -> Option<(Owner, PoseLayer)> {
    let mut layer = PoseLayer::of(writer.driver)?;
    for id in players.lineage(writer.owner.0) {
        let Some(link) = &players[id].link else { break };
        let end = link.window.end.min(players[link.parent].timeline.duration());
        let duration = players[id].timeline.duration();
        layer.path.insert(0, Nesting { span: link.span, window: link.window, duration, end });
    }
    (layer.travels, layer.origin) = (writer.travels, writer.origin);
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
    let end = |owner: &Owner| players.end_time(owner.0);
    let live = owners().find(|owner| players[owner.0].is_live());
    let carrier = live.or_else(|| owners().rev().max_by_key(end)).unwrap_or(lowest);
    let carried = owners().map(|owner| (owner, Carries::Nothing));
    carried.chain([(carrier, Carries::Blend(clock, Arc::new(travel)))]).collect()
}
