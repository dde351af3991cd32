//! What tracks find wrong with their items once the scene is put as it is at their times.

use std::ops::Range;

use cueline_engine::{Diagnostic, Time};

use super::{Context, Extent};
use crate::compile::{Check, Drives};
use crate::sequencer::Rehearsal;

/// At how many times an item is looked at.
const LOOKS: u32 = 5;

pub(super) fn check(context: &mut Context<'_>) {
    let (stage, world) = (context.stage, &mut *context.world);
    for tree in stage.trees.iter().filter(|tree| !tree.is_bare && context.extent == Extent::Scene) {
        let top = &tree.playings[0];
        let mut rehearsal = Rehearsal::new(top.timeline.clone(), top.entity, top.cast.clone());
        for (index, playing) in tree.playings.iter().enumerate() {
            for number in 0..playing.timeline.tracks.len() as u32 {
                let Some((track, Some(target))) = playing.track(number) else { continue };
                let mut declared = Check::default();
                track.kind.check(&mut declared);
                for (range, item) in declared.reviews {
                    let Some(range) = tree.known_time(index, range) else { continue };
                    let mut look = |time| {
                        rehearsal.at(world, time, |world, take| {
                            let mut drives =
                                Drives::new(world, playing.entity, &playing.cast, target);
                            drives.samples =
                                take.samples((playing.entity, &playing.timeline), number, item);
                            track.kind.review(item, &mut drives);
                            drives.faults
                        })
                    };
                    let mut faults: Vec<Diagnostic> = look(range.start);
                    for time in later_times(range) {
                        let then = if faults.is_empty() { break } else { look(time) };
                        faults.retain(|fault| then.iter().any(|it| it.code() == fault.code()));
                    }
                    context.faults.extend(faults);
                }
            }
        }
    }
}

fn later_times(range: Range<Time>) -> impl Iterator<Item = Time> {
    let length = range.end - range.start;
    (1..LOOKS).filter(move |_| length > Time::ZERO).map(move |at| {
        range.start + (length - Time::FLICK).scaled(f64::from(at) / f64::from(LOOKS - 1))
    })
}
