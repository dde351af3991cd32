//! Tries the five laws on a game.

mod difference;
mod jobs;
mod observation;
mod patch_law;
mod playthrough;
mod solo;
mod solo_laws;
mod viewing;
mod world_laws;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use cueline_engine::assets::{Place, Printable};
use cueline_engine::{Diagnostic, Time};
use serde_json::Value;

use super::{Headless, Script};
use crate::Status;

/// One of the five promises that playback makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Law {
    /// The same commands at the same instants give the same journal and state at any step size.
    AnyStepSize,
    /// A scrub to a time shows what playing to it does, apart from what actions did.
    ScrubIsPlay,
    /// A skip ends in the state that watching does, with the same lasting markers.
    SkipIsWatching,
    /// A snapshot taken at any instant goes on with the same journal and state. After a patch it
    /// goes on from the same place in the story: see [`Laws::against`].
    SaveAnywhere,
    /// However a timeline stops, what it held is given back.
    NothingLeftBehind,
}

impl Law {
    /// All five, in order.
    pub const ALL: &[Self] = &[
        Self::AnyStepSize,
        Self::ScrubIsPlay,
        Self::SkipIsWatching,
        Self::SaveAnywhere,
        Self::NothingLeftBehind,
    ];
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [
            "any step size",
            "scrub is play",
            "skip is watching",
            "save anywhere",
            "nothing is left behind",
        ];
        write!(f, "law {} ({})", *self as usize + 1, names[*self as usize])
    }
}

/// The first place at which a law was found not to hold. It prints as a short report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Breach {
    /// Which law.
    pub law: Law,
    /// What was tried, and when: "`Ruin` skipped from 1.5 s".
    pub trial: String,
    /// The first field that differs: `variables.open`.
    pub field: String,
    /// What the field should have held.
    pub expected: Value,
    /// What it held.
    pub found: Value,
    /// For a save that a patch spoils: the item that is lost, or else where the player resumes.
    pub place: Option<Place>,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { law, trial, field, expected, found, place } = self;
        write!(f, "{law} does not hold: {}\n  field:    {}", Printable(trial), Printable(field))?;
        write!(f, "\n  expected: {expected}\n  found:    {found}")?;
        let help = match (place, law) {
            (Some(place), _) => return write!(f, "\n  place:    {place}"),
            _ if field == "keysOfEndedItems" => "`Track::end` must drop what its item has kept",
            (_, Law::AnyStepSize) => "a system may depend on the length of a step",
            (_, Law::SkipIsWatching) => "a marker that changes the game must be `lasting`",
            (_, Law::SaveAnywhere) => {
                "opt the game's state in with `save_component` or `save_resource`"
            }
            _ => return Ok(()),
        };
        write!(f, "\n  help: {help}")
    }
}

/// What [`Laws::check`] found.
#[derive(Clone, Debug, Default)]
#[must_use = "a breach is in the verdict, not an error"]
pub struct Verdict {
    breaches: Vec<Breach>,
    trials: [usize; 5],
    notes: BTreeSet<String>,
}

impl Verdict {
    /// The first breach of each law that has one. [Against](Laws::against) old content, the first
    /// for each thing that is lost.
    pub fn breaches(&self) -> &[Breach] {
        &self.breaches
    }

    /// How many times a law was tried.
    pub fn trials(&self, law: Law) -> usize {
        self.trials[law as usize]
    }

    /// What was not tried, and why.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// Passes only if every law held.
    ///
    /// # Panics
    /// If there is a breach, with its report.
    #[track_caller]
    pub fn assert_kept(&self) {
        let reports: Vec<_> = self.breaches.iter().map(Breach::to_string).collect();
        assert!(reports.is_empty(), "{}", reports.join("\n"));
    }
}

/// Tries the laws on a game, with its own actions and systems.
///
/// ```no_run
/// # use cueline_timeline::testing::{Headless, Laws};
/// Laws::of(|| Headless::load("assets/ruin.scene.json")).check()?.assert_kept();
/// # Ok::<(), cueline_timeline::Diagnostic>(())
/// ```
///
/// It saves, skips, scrubs and stops on every edge and between each two, for every option of each
/// choice. The state compared is [`state`](super::state), with all that snapshots keep of the game.
pub struct Laws<'a> {
    make: Box<Make<'a>>,
    /// The same, if any thread may call it.
    make_anywhere: Option<Arc<dyn Fn() -> Result<Headless, Diagnostic> + Send + Sync + 'a>>,
    make_old: Option<Box<Make<'a>>>,
    progress: Box<dyn Fn(usize, usize) + Sync + 'a>,
    rules: Rules,
}

type Make<'a> = dyn Fn() -> Result<Headless, Diagnostic> + 'a;

#[derive(Clone)]
struct Rules {
    script: Option<Script>,
    until: Option<Time>,
    laws: Vec<Law>,
}

impl<'a> Laws<'a> {
    /// `make` gives the game before its first step. It is called many times.
    pub fn of(make: impl Fn() -> Result<Headless, Diagnostic> + 'a) -> Self {
        let rules = Rules { script: None, until: None, laws: Law::ALL.to_vec() };
        Self {
            make: Box::new(make),
            make_anywhere: None,
            make_old: None,
            progress: Box::new(|_, _| {}),
            rules,
        }
    }

    /// As [`of`](Self::of), with the trials shared among all cores. The verdict is the same.
    pub fn in_parallel(make: impl Fn() -> Result<Headless, Diagnostic> + Send + Sync + 'a) -> Self {
        let make = Arc::new(make);
        Self { make_anywhere: Some(make.clone()), ..Self::of(move || make()) }
    }

    /// Tells `report` how many jobs are done, and how many are known. Each choice adds some.
    #[must_use]
    pub fn with_progress(self, report: impl Fn(usize, usize) + Sync + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Tries a patch, in place of the laws: saves all through the game that `make_old` gives, and
    /// resumes each save in the new one. It is a breach if the player then loses a choice or a
    /// lasting marker, or ends in a state that no playthrough of the new game reaches.
    #[must_use]
    pub fn against(self, make_old: impl Fn() -> Result<Headless, Diagnostic> + 'a) -> Self {
        Self { make_old: Some(Box::new(make_old)), ..self }.only(Law::SaveAnywhere)
    }

    /// Gives the commands of `script` on the way. Without one, each hold is released after a second.
    #[must_use]
    pub fn with_script(self, script: Script) -> Self {
        Self { rules: Rules { script: Some(script.without_output()), ..self.rules }, ..self }
    }

    /// Runs the world until this instant. By default it runs until each director has finished,
    /// cannot move, or has gone round once.
    #[must_use]
    pub fn until(self, instant: Time) -> Self {
        Self { rules: Rules { until: Some(instant), ..self.rules }, ..self }
    }

    /// Tries this law alone.
    #[must_use]
    pub fn only(self, law: Law) -> Self {
        Self { rules: Rules { laws: vec![law], ..self.rules }, ..self }
    }

    /// Tries the laws. It is an error only if the game cannot be made or saved.
    pub fn check(&self) -> Result<Verdict, Diagnostic> {
        jobs::run(self)
    }
}

/// A timeline's name, and that of a hold that its director has come to.
type Question = (String, Arc<str>);

/// The option to take at each hold; the first, if none is named.
type Picks = BTreeMap<Question, usize>;

fn with_pick(picks: &Picks, question: &Question, pick: usize) -> Picks {
    picks.clone().into_iter().chain([(question.clone(), pick)]).collect()
}

/// The laws, tried on one way of answering the game's choices.
struct Trial<'a> {
    rules: &'a Rules,
    make_new: &'a Make<'a>,
    make_old: Option<&'a Make<'a>>,
    verdict: Verdict,
    picks: Picks,
    /// How many options each hold that was met has.
    offered: BTreeMap<Question, usize>,
}

impl<'a> Trial<'a> {
    fn new(
        rules: &'a Rules,
        make_new: &'a Make<'a>,
        make_old: Option<&'a Make<'a>>,
        picks: Picks,
    ) -> Self {
        Self {
            rules,
            make_new,
            make_old,
            verdict: Verdict::default(),
            picks,
            offered: BTreeMap::new(),
        }
    }

    /// The game that is watched: the old one, if a patch is being tried.
    fn make(&self) -> Result<Headless, Diagnostic> {
        self.make_old.unwrap_or(self.make_new)()
    }

    /// Whether a law is to be tried, and has not been broken already.
    fn wants(&self, law: Law) -> bool {
        self.rules.laws.contains(&law)
            && self.verdict.breaches.iter().all(|breach| breach.law != law)
    }

    fn note(&mut self, law: Law, what: &str) {
        if self.wants(law) {
            self.verdict.notes.insert(format!("{law}: {what}"));
        }
    }

    /// What to release a held director with.
    fn answer(&mut self, status: &Status) -> Option<Value> {
        let question = (status.timeline.name().to_owned(), status.hold.clone()?);
        let pick = self.picks.get(&question).copied().unwrap_or(0);
        let most = self.offered.entry(question).or_default();
        *most = status.options.len().max(*most);
        status.options.get(pick).or(status.options.first()).map(|option| option.value.clone())
    }

    /// Records a breach if they differ. `trial` describes what was done.
    fn compare(&mut self, law: Law, expected: &Value, found: &Value, trial: &str) {
        if !self.wants(law) {
            return;
        }
        self.verdict.trials[law as usize] += 1;
        if let Some((field, expected, found)) = difference::first(expected, found) {
            let trial = trial.to_owned() + &self.answers_in_words();
            self.verdict.breaches.push(Breach { law, trial, field, expected, found, place: None });
        }
    }

    fn answers_in_words(&self) -> String {
        let picks = self.picks.iter();
        picks.map(|((_, hold), pick)| format!(", with option {} of `{hold}`", pick + 1)).collect()
    }
}
