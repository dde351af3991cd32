//! Stepping a scene with no window until it is time to stop.

use std::path::PathBuf;

use clap::Args;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time};
use cueline_timeline::testing::{Headless, Output, Rest, Script, Trace};

use crate::arguments::{load_script, parse_time};
use crate::choose::Choices;

/// What is done on the way, and when to stop.
#[derive(Args)]
pub struct Course {
    /// Stop at so many seconds [default: when nothing new is left to show]
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    until: Option<Time>,
    /// A JSON list of commands to give on the way
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    #[command(flatten)]
    pub choices: Choices,
}

impl Course {
    pub fn script(&self) -> Result<Script, Diagnostic> {
        load_script(self.script.as_deref()).map(Option::unwrap_or_default)
    }

    pub fn end(&self) -> End {
        self.until.map_or(End::AtRestOr(Time::FOREVER), End::At)
    }
}

/// Where steps end. They keep to the grid that the world began on, so a resumed run has the ticks
/// of an unbroken one.
#[derive(Clone, Copy)]
pub enum Grid {
    Rate(FrameRate),
    Length(Time),
}

impl Grid {
    fn line(self, index: u64) -> Time {
        match self {
            Self::Rate(rate) => rate.frame_start(index),
            Self::Length(length) => length * index as i64,
        }
    }
}

/// When to stop.
#[derive(Clone, Copy)]
pub enum End {
    At(Time),
    /// Once the script is done and nothing new is left to show, or else at this instant.
    AtRestOr(Time),
}

/// Gives `show` all that happens, and stops at its first error.
pub fn run<E>(
    game: &mut Headless,
    mut trace: Trace,
    grid: Grid,
    end: End,
    mut show: impl FnMut(Output) -> Result<(), E>,
) -> Result<(), E> {
    let (End::At(last) | End::AtRestOr(last)) = end;
    let mut rest = Rest::default();
    let first = game.world().clock().now().flicks() / grid.line(1).flicks();
    for index in first as u64.. {
        let next = grid.line(index).min(last);
        let (step, mut shown) = (next - game.world().clock().now(), Ok(()));
        trace.step(game.app_mut(), step, |output| {
            if let Output::Entry(entry) = &output {
                rest.note(entry);
            }
            if shown.is_ok() {
                shown = show(output);
            }
        });
        shown?;
        let may_rest = matches!(end, End::AtRestOr(_));
        if next == last || may_rest && trace.is_at_rest(game.world(), &mut rest) {
            break;
        }
    }
    trace.loose_ends(game.world()).into_iter().map(Output::Diagnostic).try_for_each(show)
}
