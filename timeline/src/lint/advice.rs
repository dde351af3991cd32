//! What tracks advise on their items, with the scene put as it is at their times.

use cueline_engine::Time;
use rustc_hash::FxHashMap;

use super::{Context, Extent};
use crate::compile::{Drives, Look, Span, Staging};
use crate::sequencer::Rehearsal;

/// The codes of what fails a check only on request.
pub(super) const CODES: [&str; 7] = [
    "camera-inside",
    "crosses-line",
    "jump-cut",
    "short-shot",
    "shot-gap",
    "subject-hidden",
    "subject-outside",
];

pub(super) fn check(context: &mut Context<'_>) {
    let (stage, world) = (context.stage, &mut *context.world);
    let playings = stage.trees.iter().flat_map(|tree| &tree.playings);
    let tracks = playings.flat_map(|it| it.timeline.tracks.iter().zip(&it.targets));
    let switched =
        Vec::from_iter(tracks.filter(|it| &*it.0.type_name == "activation").filter_map(|it| *it.1));
    for tree in &stage.trees {
        let top = &tree.playings[0];
        let mut rehearsal = Rehearsal::new(top.timeline.clone(), top.entity, top.cast.clone());
        let mut counts = FxHashMap::<_, usize>::default();
        tree.playings
            .iter()
            .flat_map(|it| &it.timeline.tracks)
            .for_each(|it| *counts.entry(it.statics.id).or_default() += 1);
        let is_staged = !tree.is_bare && context.extent == Extent::Scene;
        for (index, playing) in tree.playings.iter().enumerate() {
            let is_scene =
                |it: &&Span| &*playing.timeline.tracks[it.track as usize].type_name == "screen";
            let mut scene_starts =
                Vec::from_iter(playing.timeline.spans.iter().filter(is_scene).map(|it| it.start));
            scene_starts.sort_unstable();
            for (track, _) in
                (0..playing.timeline.tracks.len() as u32).filter_map(|it| playing.track(it))
            {
                let mut at = |time: Time, look: Look<'_>| {
                    let known = tree.known_time(index, time..time).filter(|_| is_staged);
                    known.into_iter().for_each(|time| {
                        rehearsal.at(world, time.start, |world, _| {
                            look(&mut Drives::new(
                                world,
                                playing.entity,
                                &playing.cast,
                                playing.entity,
                            ))
                        })
                    });
                };
                let is_alone =
                    counts[&track.statics.id] == 1 && playing.timeline.forward_jumps.is_empty();
                context.faults.extend(track.kind.advise(&mut Staging {
                    at: &mut at,
                    switched: &switched,
                    is_alone,
                    scene_starts: &scene_starts,
                }));
            }
        }
    }
}
