//! Finding where a scene ends, by a rehearsal.

use std::collections::HashSet;

use cueline_engine::time::FrameRate;
use cueline_engine::{App, Diagnostic, Time, seconds};

use super::{Export, Take};
use crate::Sequencing;
use crate::unattended::Script;

/// How long a rehearsal may last.
const MAX_SECONDS: f64 = 3600.0;

/// Steps `app` as an [`Export`] with this `script` would, and gives the instant, on
/// a frame of `rate`, by which it has come to rest: each director has finished, cannot move, or has
/// gone round once, and the sounds then playing have ended, endless ones aside. Export from a fresh
/// app afterwards.
///
/// Fails if it is still going after an hour of its own time.
pub fn time_to_rest(
    app: &mut App,
    script: Option<Script>,
    rate: FrameRate,
) -> Result<Time, Diagnostic> {
    rehearse(app, script, rate, true)
}

/// As [`time_to_rest`]. An export with no sound has no need to wait for it.
#[doc(hidden)]
pub fn rehearse(
    app: &mut App,
    script: Option<Script>,
    rate: FrameRate,
    with_sound: bool,
) -> Result<Time, Diagnostic> {
    let (export, mut ignore) = (Export { script, ..Export::until(Time::ZERO) }, drop);
    let mut take = Take::new(&export, app, &mut ignore);
    take.step_to_first_frame();
    let (mut voices, mut sounds, mut end) = (HashSet::new(), HashSet::new(), None);
    let frames = (0..).map(|frame| rate.frame_start(frame));
    for instant in frames.take_while(|&instant| instant <= seconds(MAX_SECONDS)) {
        if end.is_none() {
            take.advance_to(instant);
            let world = take.app.world();
            if take.trace.is_at_rest(world, &mut take.rest) {
                // A sound that a loop has just started again belongs to the next lap.
                let mut statuses = world.entities().filter_map(|it| world.director_status(it));
                let is_looping = statuses.any(|status| status.is_moving);
                let last = world.voices().filter(|it| {
                    let is_again = !voices.contains(&it.id) && sounds.contains(&it.playback.label);
                    with_sound && !(is_looping && is_again)
                });
                end = Some(last.filter_map(|voice| voice.ends_at).fold(instant, Time::max));
            }
            voices = world.voices().map(|voice| voice.id).collect();
            sounds.extend(world.voices().map(|voice| voice.playback.label.clone()));
        }
        if end.is_some_and(|end| end <= instant) {
            return Ok(instant);
        }
    }
    Err(Diagnostic::error("the scene is still going after an hour"))
}
