//! Ties an effect's age to its director's playhead.

use cueline_engine::assets::{Fields, Loader};
use cueline_engine::time::Anchor;
use cueline_engine::{Diagnostic, Time};

use super::{Effect, share_time};
use crate::compile::{Passage, Schedule, Track, TrackContext};

/// The unwritten track of every effect's timeline, which gives the effect its director's time.
pub(super) struct Pace;

impl Track for Pace {
    fn read(
        _: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        schedule.span(Time::ZERO, None, 0);
        Ok(Self)
    }

    fn begin(&self, item: usize, context: &mut TrackContext<'_>) {
        self.follow(item, context);
    }

    fn follow(&self, _: usize, context: &mut TrackContext<'_>) {
        let (age, passage, clock) = (context.age, context.passage, context.world.clock().clone());
        change(context, |effect| {
            // Particles fly on across the end of a lap.
            let goes_on = effect.length.is_none()
                && effect.timekeeper.has_started(&clock)
                && matches!(passage, Passage::Played | Passage::Jumped);
            effect.timekeeper.set_age(match goes_on {
                true => Anchor::new(clock.now(), effect.timekeeper.age(&clock), age.rate()),
                false => age,
            });
        });
    }

    fn end(&self, _: usize, context: &mut TrackContext<'_>) {
        let (passage, clock) = (context.passage, context.world.clock().clone());
        change(context, |effect| {
            if effect.length.is_some() || passage == Passage::Stopped {
                effect.timekeeper.clear(&clock);
            }
        });
    }
}

fn change(context: &mut TrackContext<'_>, change: impl FnOnce(&mut Effect)) {
    let Some(entity) = context.world.parent(context.director) else { return };
    let effect = context.world.get_mut::<Effect>(entity);
    if let Some(effect) = effect.filter(|it| !it.is_led && it.root == Some(context.director)) {
        change(effect);
        share_time(context.world, entity);
    }
}
