//! What control clips do to emitters.

use cueline_engine::assets::Place;
use cueline_engine::particles::{Emitter, Run};
use cueline_engine::time::Clock;
use cueline_engine::{Diagnostic, Entity, Time};
use smallvec::SmallVec;

use crate::effects::{self, Effect};
use crate::tracks::{Passage, TrackContext};

/// One span's part in it.
pub(super) enum Part {
    /// The emitters of a prefab's instance age with its clip.
    Instance,
    /// From a particle clip's start onward, its target shows a run of that age. The span has no
    /// end, so that the particles drain after the clip however the playhead gets there.
    Run(ParticleClip),
    /// During the clip that run emits, even if a hold has made it older than the clip is long.
    Emission { tag: u64 },
}

pub(super) struct ParticleClip {
    pub start: Time,
    pub end: Option<Time>,
    pub seed: Option<u32>,
    pub place: Place,
}

impl ParticleClip {
    /// How long it emits, in a lap that goes no further than `last`.
    fn length(&self, last: Time) -> Option<Time> {
        self.end.map(|end| end.min(last) - self.start)
    }

    /// Lets the clip's two spans find the same run. Clips that share it emit alike.
    pub fn tag(&self) -> u64 {
        (self.start.flicks() ^ self.end.unwrap_or(Time::FOREVER).flicks().rotate_left(32)) as u64
    }
}

impl Part {
    pub fn begin(&self, context: &mut TrackContext<'_>) {
        let (key, age, last) = (context.key.into(), context.age, context.last_time);
        let found = self.each_emitter(context, |emitter, _| match self {
            Self::Instance if emitter.settings.autoplay => emitter.add_run(key, Run::new(age)),
            Self::Instance => {}
            Self::Run(clip) => {
                let run = Run::new(age).with_seed(clip.seed).with_length(clip.length(last));
                emitter.add_run(key, run.with_tag(clip.tag()));
            }
            Self::Emission { tag } => emitter.tagged_run(*tag).into_iter().for_each(Run::sustain),
        });
        if let (Self::Run(clip), Some(target), false) = (self, context.target, found) {
            let fault = format!("`{}` has no emitter to restart", context.world.path(target));
            context
                .world
                .diagnostics_mut()
                .report(Diagnostic::warning(fault).at(clip.place.clone()));
        }
    }

    pub fn follow(&self, context: &mut TrackContext<'_>) {
        let (key, age, passage) = (context.key.into(), context.age, context.passage);
        let last = context.last_time;
        self.each_emitter(context, |emitter, _| match emitter.run_mut(key) {
            Some(run) if passage == Passage::Played => run.follow(age),
            Some(run) => {
                run.jump(age);
                // It may have come to another lap, which an outer clip cuts short.
                if let Self::Run(clip) = self {
                    *run = run.clone().with_length(clip.length(last));
                }
            }
            None => {}
        });
    }

    pub fn end(&self, context: &mut TrackContext<'_>) {
        let (key, age, passage) = (context.key.into(), context.age, context.passage);
        self.each_emitter(context, |emitter, clock| match self {
            Self::Emission { tag } => {
                let is_played = passage == Passage::Played;
                let reached = if is_played { age.time_at(clock.now()) } else { Time::ZERO };
                emitter.tagged_run(*tag).into_iter().for_each(|run| run.release(reached));
            }
            _ if passage == Passage::Outlived => emitter.adopt_run(key, clock),
            _ => drop(emitter.remove_run(key)),
        });
        if let (Self::Run(_), Some(target)) = (self, context.target)
            && let Some(effect) = context.world.get_mut::<Effect>(target)
        {
            effect.is_taken_back = passage != Passage::Outlived;
        }
    }

    /// False if it has none.
    fn each_emitter(
        &self,
        context: &mut TrackContext<'_>,
        mut change: impl FnMut(&mut Emitter, &Clock),
    ) -> bool {
        let (world, Some(target)) = (&mut *context.world, context.target) else { return false };
        let entities: SmallVec<[Entity; 16]> = match self {
            Self::Instance => {
                world.subtree(target).filter(|&it| !effects::is_layer(world, it)).collect()
            }
            _ => SmallVec::from_elem(target, 1),
        };
        let (clock, mut found) = (world.clock().clone(), false);
        for entity in entities {
            if let Some(emitter) = world.get_mut(entity) {
                change(emitter, &clock);
                found = true;
            }
            if let Some(effect) = world.get_mut::<Effect>(entity) {
                change(&mut effect.timekeeper, &clock);
                effects::share_time(world, entity);
                // Has the sequencer look at which clip the effect now shows.
                world.ecs_mut();
                found = true;
            }
        }
        found
    }
}
