//! A script supervisor: advice on shots that miss their subject, and on cuts that jar.

use cueline_engine::glam::Vec3;
use cueline_engine::{Diagnostic, Time, seconds};

use super::Shot;
use super::sight::Sight;
use crate::compile::Staging;

/// Each takes three rehearsals, so only the first so many of a track are looked at.
const MAX_SHOTS: usize = 500;
const SHORTEST: f64 = 0.5;
/// A cut on one subject has to turn by this many degrees, or change its size by this factor.
const LEAST_TURN: f32 = 30.0;
const LEAST_CHANGE: f32 = 1.2;

/// A code, a message and a fix.
pub(super) type Note = (&'static str, String, &'static str);

pub(super) fn advise(shots: &[Shot], staging: &mut Staging<'_>) -> Vec<Diagnostic> {
    let mut shots = Vec::from_iter(shots.iter().filter(|it| !it.range.is_empty()));
    shots.sort_by_key(|it| it.range.start);
    let (mut advice, mut last, mut covered) = (Vec::new(), None, None::<&Shot>);
    for (at, &shot) in shots.iter().enumerate().take(MAX_SHOTS) {
        let (start, next) =
            (shot.range.start, shots.get(at + 1).filter(|it| it.range.end >= shot.range.end));
        let end = next.map_or(shot.range.end, |it| it.range.start.min(shot.range.end));
        let mut see = |time: Time| {
            let (mut sight, switched) = (None, staging.switched);
            (staging.at)(time, &mut |drives| {
                sight = Sight::new(&shot.camera, time, drives, switched)
            });
            sight
        };
        let [first, middle, final_sight] =
            [start, start + (end - start).scaled(0.5), (end - Time::FLICK).max(start)]
                .map(&mut see);
        let mut notes = Vec::from_iter(
            first
                .as_ref()
                .zip(middle.as_ref())
                .zip(final_sight.as_ref())
                .and_then(|((a, b), c)| obstruction([a, b, c])),
        );
        // One that the next blends from goes on showing.
        if end - start < seconds(SHORTEST) && next.is_none_or(|it| it.blend.duration == Time::ZERO)
        {
            notes.push((
                "short-shot",
                format!("it shows for only {}", end - start),
                "make it half a second or longer",
            ));
        }
        // A new scene owes the last one no continuity.
        let is_cut = shot.blend.duration == Time::ZERO
            && staging.scene_starts.binary_search(&start).is_err();
        if let Some(before) = covered.filter(|it| {
            it.range.end < start && it.blend_out.duration == Time::ZERO && staging.is_alone
        }) {
            notes.push((
                "shot-gap",
                format!("the game's own view shows for {} before it", start - before.range.end),
                "let the shot before last until this one, or give that a `blendOut`",
            ));
        }
        let before = last.take().filter(|&(end, _)| end == start && is_cut && staging.is_alone);
        notes.extend(before.zip(first).and_then(|((_, before), after)| jolt(&before, &after)));
        advice.extend(notes.into_iter().filter(|_| !shot.is_deliberate).map(
            |(code, message, help)| {
                let fault =
                    Diagnostic::warning(format!("the shot at {start}: {message}")).with_code(code);
                fault
                    .at(shot.place.clone())
                    .with_help(format!("{help}; or give it `\"deliberate\": true`"))
            },
        ));
        last = final_sight.map(|sight| (end, sight));
        covered = covered.filter(|it| it.range.end > shot.range.end).or(Some(shot));
    }
    advice
}

/// A subject may pass behind something, or leave, so these count only if they last the whole shot.
pub(super) fn obstruction(sights: [&Sight; 3]) -> Option<Note> {
    if let Some(path) = sights.iter().find_map(|it| it.within.as_ref()) {
        return Some((
            "camera-inside",
            format!("the camera is inside `{path}`"),
            "move the camera, or give it another `angle` or a shorter `lens`",
        ));
    }
    if let Some(path) =
        sights[1].outside.as_ref().filter(|_| sights.iter().all(|it| it.outside.is_some()))
    {
        return Some((
            "subject-outside",
            format!("`{path}` is out of the picture"),
            "aim at it, or keep `screen` within 0 and 1",
        ));
    }
    let [subject, cover] =
        sights[1].hidden.as_ref().filter(|_| sights.iter().all(|it| it.hidden.is_some()))?;
    Some((
        "subject-hidden",
        format!("`{subject}` is hidden behind `{cover}`"),
        "move the camera, or give it another `angle`, `height` or `side`",
    ))
}

/// What jars in a cut from one sight to another.
pub(super) fn jolt(before: &Sight, after: &Sight) -> Option<Note> {
    let (&(old, from), &(new, to)) = (before.subjects.first()?, after.subjects.first()?);
    let seen = [before, after].into_iter().flat_map(|it| it.subjects.iter().chain(&it.over));
    if let Some((_, other)) = seen.filter(|it| it.0 != new).find(|it| it.1.has_face && to.has_face)
    {
        let line = (other.point - to.point).with_y(0.0).normalize_or_zero();
        let [one, another] = [before, after].map(|it| line.cross(Vec3::Y).dot(it.view.forward()));
        let are_facing = to.facing.dot(line) > 0.5 && other.facing.dot(line) < -0.5;
        if are_facing && one * another < 0.0 && one.abs().min(another.abs()) > 0.1 {
            return Some((
                "crosses-line",
                "the cut crosses the line between two characters".into(),
                "put the camera on the other `side`, or blend to it",
            ));
        }
    }
    let turn = (before.view.position - from.point)
        .angle_between(after.view.position - to.point)
        .to_degrees();
    let change = before.height_at(from.point) / after.height_at(to.point);
    let change = change.max(change.recip());
    let is_alike = old == new
        && before.subjects.len() == after.subjects.len()
        && turn < LEAST_TURN
        && change < LEAST_CHANGE;
    // A shot that merely goes on is no cut.
    (is_alike && (turn > 1.0 || change > 1.02)).then(|| {
        (
            "jump-cut",
            format!("the cut turns by only {turn:.0}°, at one size"),
            "turn by 30° or more, or change the size",
        )
    })
}
