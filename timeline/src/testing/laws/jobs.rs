//! Splitting the trials into jobs that can run side by side, and gathering what they find.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use cueline_engine::{Diagnostic, Entity};
use rayon::prelude::*;

use super::playthrough::Ending;
use super::solo_laws::Part;
use super::viewing::Viewing;
use super::world_laws::STEP_SIZES;
use super::{Law, Laws, Picks, Trial, Verdict, with_pick};

/// A job has to make the game anew. So the directors that have no more edges than this share jobs,
/// while each of the others is split in parts.
const FEW_EDGES: usize = 16;
const DIRECTORS_A_JOB: usize = 8;

#[derive(Clone)]
enum Job {
    /// Playing the game, which leads to the next three.
    View,
    StepSize(Arc<Viewing>, usize),
    Saving(Arc<Viewing>),
    Directors(Arc<Viewing>, Vec<Entity>, &'static [Part]),
    Patch(Arc<[Ending]>),
}

impl Job {
    /// Gives the jobs that follow from it.
    fn run(&self, trial: &mut Trial<'_>) -> Result<Vec<Self>, Diagnostic> {
        match self {
            Self::View => return Ok(Self::after(&Arc::new(Viewing::record(trial)?), trial)),
            Self::StepSize(viewing, size) => trial.try_step_size(viewing, STEP_SIZES[*size]),
            Self::Saving(viewing) => trial.try_saving(viewing),
            Self::Directors(viewing, all, parts) => trial.try_directors(viewing, all, parts),
            Self::Patch(endings) => trial.try_patch(endings),
        }
        .map(|()| Vec::new())
    }

    fn after(viewing: &Arc<Viewing>, trial: &Trial<'_>) -> Vec<Self> {
        const PARTS: &[Part] = &[Part::Skipping, Part::Before, Part::After];
        let (long, short): (Vec<_>, Vec<_>) =
            viewing.directors.keys().partition(|it| viewing.directors[*it].edges > FEW_EDGES);
        let split = long.chunks(1).flat_map(|one| PARTS.chunks(1).map(move |part| (one, part)));
        let shares = split.chain(short.chunks(DIRECTORS_A_JOB).map(|some| (some, PARTS)));
        let directors =
            shares.map(|(some, parts)| Self::Directors(viewing.clone(), some.into(), parts));
        let sizes = (0..STEP_SIZES.len()).map(|size| Self::StepSize(viewing.clone(), size));
        let mut jobs =
            Vec::from_iter(sizes.chain([Self::Saving(viewing.clone())]).chain(directors));
        jobs.retain(|job| match job {
            Self::StepSize(..) => trial.wants(Law::AnyStepSize),
            Self::Saving(_) => trial.wants(Law::SaveAnywhere),
            _ => [Law::ScrubIsPlay, Law::SkipIsWatching, Law::NothingLeftBehind]
                .into_iter()
                .any(|it| trial.wants(it)),
        });
        jobs
    }

    /// A choice that a director meets only by itself is tried again in that job alone.
    fn scope(&self) -> Option<(Entity, Part)> {
        if let Self::Directors(_, all, parts) = self { Some((all[0], parts[0])) } else { None }
    }
}

/// Runs the jobs round by round. The verdict is the same in whatever order those of a round end.
pub(super) fn run(laws: &Laws<'_>) -> Result<Verdict, Diagnostic> {
    let (mut verdict, mut tried, mut rules) =
        (Verdict::default(), BTreeSet::new(), laws.rules.clone());
    let (make, make_old) = (&*laws.make, laws.make_old.as_deref());
    let first = match make_old {
        Some(_) => Job::Patch(Trial::new(&rules, make, make_old, Picks::new()).endings()?.into()),
        None => Job::View,
    };
    let (mut round, done, progress) =
        (vec![(first, Picks::new())], AtomicUsize::new(0), &laws.progress);
    while !round.is_empty() {
        let known = done.load(Ordering::Relaxed) + round.len();
        progress(known - round.len(), known);
        let work = |(job, picks): &(Job, Picks),
                    make: &super::Make<'_>,
                    make_old: Option<&super::Make<'_>>| {
            let mut trial = Trial::new(&rules, make, make_old, picks.clone());
            let more = job.run(&mut trial)?;
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, known + more.len());
            Ok::<_, Diagnostic>((trial.verdict, trial.offered, more))
        };
        let results: Vec<_> = match laws.make_anywhere.as_deref().filter(|_| make_old.is_none()) {
            Some(make) => round.par_iter().with_max_len(1).map(|it| work(it, make, None)).collect(),
            None => round.iter().map(|it| work(it, make, make_old)).collect(),
        };
        for ((job, picks), result) in std::mem::take(&mut round).into_iter().zip(results) {
            let (found, offered, more) = result?;
            verdict.add(found, make_old.is_some());
            round.extend(more.into_iter().map(|it| (it, picks.clone())));
            for (question, count) in offered {
                tried.insert((
                    job.scope(),
                    question.clone(),
                    picks.get(&question).copied().unwrap_or(0),
                ));
                for option in 0..count {
                    if !tried.contains(&(None, question.clone(), option))
                        && tried.insert((job.scope(), question.clone(), option))
                    {
                        round.push((job.clone(), with_pick(&picks, &question, option)));
                    }
                }
            }
        }
        rules
            .laws
            .retain(|&law| make_old.is_some() || verdict.breaches.iter().all(|it| it.law != law));
    }
    verdict.breaches.sort_by_key(|breach| breach.law);
    Ok(verdict)
}

impl Verdict {
    /// A law keeps its first breach, and a patch the first for each field.
    fn add(&mut self, other: Self, is_of_patch: bool) {
        for new in other.breaches {
            if self
                .breaches
                .iter()
                .all(|it| it.law != new.law || is_of_patch && it.field != new.field)
            {
                self.breaches.push(new);
            }
        }
        self.trials.iter_mut().zip(other.trials).for_each(|(count, more)| *count += more);
        self.notes.extend(other.notes);
    }
}
