//! Reading a large timeline, and analysing a voice.

use cueline_benches::checks::ensure;
use cueline_benches::large_file::LargeFile;
use cueline_benches::report::{self, Limit};
use cueline_benches::step_length;
use cueline_benches::timing::{best_of, timed};
use cueline_engine::audio::Sound;
use cueline_engine::{Diagnostic, Time, World};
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

pub fn lips(options: &Options) -> Result<(), Diagnostic> {
    let mut length = Time::ZERO;
    let [time] = best_of(options.rounds_or(20), |_| {
        let mut world = World::new();
        let voice = world
            .load::<Sound>(concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/voices/greet1.ogg"))?;
        let voice =
            world.assets().get(&voice).ok_or_else(|| Diagnostic::error("the voice is missing"))?;
        length = voice.length();
        let frames = (0..).map(|frame| step_length() * frame).take_while(|&time| time < length);
        let (time, opened) = timed(|| frames.map(|time| voice.mouth(time).opening()).sum::<f32>());
        ensure(opened > 1.0, "the mouth stayed shut").map(|()| time)
    })?;
    report::ratio(
        "lips: a voice's length against its analysis",
        length.as_seconds() * 1e9,
        time,
        Limit::AtLeast(200.0),
    );
    Ok(())
}
