//! One bus lowering another while it sounds.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bus::usual_spelling;
use super::voice::Voice;
use crate::assets::Fields;
use crate::format::{self, Items, Record};
use crate::{Diagnostic, Time, seconds};

/// A rule that lowers one bus while anything sounds on another.
///
/// See [`set_ducking`](crate::World::set_ducking).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Record)]
#[record(default, check = Ducking::check)]
#[non_exhaustive]
pub struct Ducking {
    /// The bus that is lowered.
    #[field(format::BUS)]
    pub bus: Arc<str>,
    /// The bus whose voices lower it, and are never lowered themselves.
    #[field(format::BUS)]
    pub by: Arc<str>,
    /// The share of the amplitude that is taken away.
    #[field(format::SHARE)]
    pub depth: f32,
    /// How long the whole way down takes, linearly in amplitude.
    #[field(format::LENGTH)]
    pub attack: Time,
    /// How long the whole way back takes.
    #[field(format::LENGTH)]
    pub release: Time,
}

impl Default for Ducking {
    fn default() -> Self {
        Self::new(0.6, seconds(0.1), seconds(0.5))
    }
}

impl Ducking {
    /// A rule by which `voice` lowers `music`.
    pub fn new(depth: f32, attack: Time, release: Time) -> Self {
        Self { bus: "music".into(), by: "voice".into(), depth, attack, release }
    }

    fn check(&self, fields: &mut Fields<'_>) -> Result<(), Diagnostic> {
        if usual_spelling(&self.bus) == usual_spelling(&self.by) {
            return Err(fields.whole().fault(format!("the bus `{}` cannot duck itself", self.bus)));
        }
        Ok(())
    }
}

/// What the top of a scene's file says about sound.
#[derive(Record)]
pub(super) struct SceneSound<'a> {
    /// Rules that lower one bus while another sounds.
    pub ducking: Items<'a, Ducking>,
}

/// An instant at which ducking starts to attack or release, and its amount then, from 0 to 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Turn {
    pub instant: Time,
    pub amount: f64,
    pub is_down: bool,
}

impl Turn {
    /// How far down it is after `elapsed` flicks.
    pub fn amount_after(&self, elapsed: f64, rule: &Ducking) -> f64 {
        let (sign, length) = if self.is_down { (1.0, rule.attack) } else { (-1.0, rule.release) };
        let moved = if length > Time::ZERO { elapsed / length.flicks() as f64 } else { 1.0 };
        (self.amount + sign * moved).clamp(0.0, 1.0)
    }
}

/// A rule at work. Its turns follow from the voices' own times, so no step size can change them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Duck {
    pub rule: Ducking,
    /// The last turn that was made by the instant `settled`.
    pub turn: Turn,
    pub settled: Time,
    /// When another rule took its place. It lets go from then on, so the change does not click.
    pub replaced: Option<Time>,
}

impl Duck {
    /// Its turns, as far ahead as `voices` tell.
    pub fn turns<'a>(&self, voices: impl Iterator<Item = &'a Voice>) -> Vec<Turn> {
        let until = self.replaced.unwrap_or(Time::FOREVER);
        let mut spans: Vec<_> = voices
            .filter(|voice| voice.playback.bus == self.rule.by && voice.playback.volume > 0.0)
            .flat_map(Voice::sounding)
            .map(|span| span.start.max(self.settled)..span.end.min(until))
            .filter(|span| !span.is_empty())
            .collect();
        spans.sort_unstable_by_key(|span| span.start);

        let (mut turns, mut last) = (vec![self.turn], self.turn);
        let mut head = |instant: Time, is_down| {
            if last.is_down != is_down {
                let amount =
                    last.amount_after((instant - last.instant).flicks() as f64, &self.rule);
                last = Turn { instant, amount, is_down };
                turns.push(last);
            }
        };
        let mut quiet_from = self.settled;
        for span in spans {
            if span.start > quiet_from {
                head(quiet_from, false);
            }
            head(span.start, true);
            quiet_from = quiet_from.max(span.end);
        }
        head(quiet_from, false);
        turns
    }

    /// Folds the turns before `horizon` into its state. False once it has no effect any more.
    pub fn settle<'a>(&mut self, voices: impl Iterator<Item = &'a Voice>, horizon: Time) -> bool {
        if horizon > self.settled {
            let made = self.turns(voices).into_iter().rfind(|turn| turn.instant < horizon);
            (self.turn, self.settled) = (made.unwrap_or(self.turn), horizon);
        }
        self.replaced.is_none_or(|replaced| replaced + self.rule.release >= horizon)
    }
}
