//! What a timeline's length adds to a step, a seek and a scrub.

use cueline_benches::long_timeline::{Items, LongTimeline, Move};
use cueline_benches::report::{self, Limit};
use cueline_benches::timing::{best_of, race};
use cueline_engine::Diagnostic;

use crate::Options;

const LONG: usize = 100_000;
const SHORT: usize = 100;
/// The logarithm of `LONG` over that of `SHORT`.
const LOGARITHMIC: Limit = Limit::AtMost(2.5);
/// Every round makes the same moves, so that none is lucky in how short they are.
const MOVES: usize = 32;

fn long_and_short(items: Items) -> Result<[LongTimeline; 2], Diagnostic> {
    Ok([LongTimeline::new(items, LONG)?, LongTimeline::new(items, SHORT)?])
}

pub fn steps(options: &Options) -> Result<(), Diagnostic> {
    for items in Items::ALL {
        let [mut long, mut short] = long_and_short(items)?;
        // 300 steps pass ten items.
        let [long, short] = race([&mut long, &mut short], options.rounds_or(50), 300)?;
        let measure = format!("step: {LONG} {} against {SHORT}", items.name());
        report::ratio(&measure, long, short, Limit::AtMost(1.5));
    }
    Ok(())
}

pub fn moves(options: &Options) -> Result<(), Diagnostic> {
    for items in Items::ALL {
        let mut sides = long_and_short(items)?;
        for kind in Move::ALL.into_iter().filter(|&kind| kind != Move::Skip) {
            let mut entries = [0.0; 2];
            let [long, short] = best_of(options.rounds_or(8), |side| {
                let costs = (0..MOVES).map(|index| sides[side].make(kind, index));
                let costs = costs.collect::<Result<Vec<_>, _>>()?;
                entries[side] =
                    costs.iter().map(|it| it.entries as f64).sum::<f64>() / MOVES as f64;
                Ok(costs.iter().map(|it| it.nanoseconds).sum::<f64>() / MOVES as f64)
            })?;
            let measure = format!("{}: {LONG} {} against {SHORT}", kind.name(), items.name());
            // A seek that journals what it passes has more to deliver on a longer timeline.
            if kind == Move::SeekForward && entries[1] >= 1.0 {
                report::ratio(&measure, long, short, Limit::None);
                let (long, short) = (long / entries[0], short / entries[1]);
                report::ratio("  for each entry that it journals", long, short, LOGARITHMIC);
            } else {
                report::ratio(&measure, long, short, LOGARITHMIC);
            }
        }
    }
    Ok(())
}
