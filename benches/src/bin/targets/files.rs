//! What loading a timeline costs beyond parsing its JSON.

use cueline_benches::large_file::LargeFile;
use cueline_benches::report::{self, Limit};
use cueline_benches::timing::{best_of, timed};
use cueline_engine::Diagnostic;
use serde_json::Value;

use crate::Options;

pub fn load(options: &Options) -> Result<(), Diagnostic> {
    let file = LargeFile::new(10_000_000);
    let load = || {
        let mut app = file.app();
        let (time, outcome) = timed(|| file.load(&mut app));
        outcome.and_then(|()| file.check(&app)).map(|()| time)
    };
    let parse = || {
        let (time, outcome) = timed(|| serde_json::from_str::<Value>(file.text()));
        outcome.map(|_| time).map_err(|why| Diagnostic::error(why.to_string()))
    };
    let [load, parse] =
        best_of(options.rounds_or(8), |side| if side == 0 { load() } else { parse() })?;
    report::ratio("load of 10 MB: against serde_json's Value", load, parse, Limit::AtMost(5.0));
    Ok(())
}
