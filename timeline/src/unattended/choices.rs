//! Answers to holds, given by name before a run.

use std::collections::BTreeSet;

use cueline_engine::{Diagnostic, World};
use serde_json::Value;

use crate::{Choice, Status, Timeline};

/// The answers of a run. Several for one hold are used in turn, and the last from then on.
#[derive(Clone, Debug, Default)]
pub(super) struct Answers {
    given: Vec<Answer>,
    /// Whether a hold with no answer takes its first option.
    pub has_default: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Answer {
    /// The names of the holds that it is for.
    holds: BTreeSet<String>,
    name: String,
    value: String,
    is_used: bool,
}

impl Answers {
    /// Adds an answer for the hold called `name`, or else for those that set that variable.
    pub fn add(&mut self, world: &World, name: &str, value: &str) -> Result<(), Diagnostic> {
        let timelines: Vec<_> = world.assets().all::<Timeline>().collect();
        let items = timelines.iter().flat_map(|timeline| &timeline.flow);
        let all: Vec<_> = items
            .filter_map(|item| Some((&*item.name, item.hold().filter(|it| it.awaited.is_none())?)))
            .collect();
        let mut meant: Vec<_> = all.iter().filter(|(own, _)| *own == name).collect();
        if meant.is_empty() {
            meant.extend(all.iter().filter(|(_, hold)| hold.variable.as_deref() == Some(name)));
        }
        if meant.is_empty() {
            let names: BTreeSet<_> = all.iter().map(|&(name, _)| name.to_owned()).collect();
            let help = match names.is_empty() {
                true => "the scene has no holds".to_owned(),
                false => format!("the holds are {}", listed(names)),
            };
            return Err(Diagnostic::error(format!("there is no hold `{name}`")).with_help(help));
        }
        let options = || meant.iter().flat_map(|(_, hold)| &hold.options).map(|(it, _)| it);
        if meant.iter().all(|(_, hold)| !hold.options.is_empty())
            && find(options(), value).is_none()
        {
            let values: BTreeSet<_> = options().map(spelled).collect();
            return Err(Diagnostic::error(format!("`{name}` has no option `{value}`"))
                .with_help(format!("its options are {}", listed(values))));
        }
        let holds = meant.iter().map(|&&(name, _)| name.to_owned()).collect();
        let (name, value) = (name.to_owned(), value.to_owned());
        self.given.push(Answer { holds, name, value, is_used: false });
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.given.is_empty() && !self.has_default
    }

    pub fn covers(&self, hold: &str) -> bool {
        self.has_default || self.given.iter().any(|answer| answer.holds.contains(hold))
    }

    pub fn has_unused(&self, hold: &str) -> bool {
        self.given.iter().any(|answer| !answer.is_used && answer.holds.contains(hold))
    }

    /// The answer for this visit to a hold, unless that is the default.
    pub fn take(&mut self, hold: &str) -> Option<&Answer> {
        let mut own = self.given.iter_mut().filter(|answer| answer.holds.contains(hold));
        let first = own.next()?;
        let answer = own.fold(first, |best, later| if best.is_used { later } else { best });
        answer.is_used = true;
        Some(answer)
    }

    /// A warning for each answer that no hold has asked for.
    pub fn unused(&self) -> impl Iterator<Item = Diagnostic> {
        self.given.iter().filter(|answer| !answer.is_used).map(|Answer { name, value, .. }| {
            Diagnostic::warning(format!("the run ended before the answer `{name}={value}` was due"))
        })
    }
}

impl Answer {
    /// What to release the hold of `status` with. A hold with no options takes any value.
    pub fn value(&self, status: &Status) -> Result<Option<Value>, Diagnostic> {
        let Self { name, value, .. } = self;
        if status.options.is_empty() {
            let parsed = || serde_json::from_str(value).unwrap_or_else(|_| value.as_str().into());
            return Ok((!value.is_empty()).then(parsed));
        }
        find(status.options.iter(), value).map(|it| Some(it.value.clone())).ok_or_else(|| {
            let open = listed(status.options.iter().map(spelled));
            Diagnostic::warning(format!("`{name}` does not offer `{value}` here, only {open}"))
                .with_outcome("the hold is not released")
        })
    }
}

/// The option whose value is `written`, or else whose id is.
fn find<'a>(
    mut options: impl Iterator<Item = &'a Choice> + Clone,
    written: &str,
) -> Option<&'a Choice> {
    let number = written.parse::<f64>().ok();
    let has_value =
        |it: &&Choice| spelled(it) == written || number.is_some() && it.value.as_f64() == number;
    options.clone().find(has_value).or_else(|| options.find(|it| it.id.as_deref() == Some(written)))
}

/// An option's value, as it is typed.
pub(super) fn spelled(option: &Choice) -> String {
    option.value.as_str().map_or_else(|| option.value.to_string(), str::to_owned)
}

pub(super) fn listed(words: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(words.into_iter().map(|word| format!("`{word}`"))).join(", ")
}
