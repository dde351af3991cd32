//! From Zylem's camera tracks to one of ours.
//!
//! Of shots that overlap, Zylem shows the first track's last, and we the one that starts last. So
//! each is cut down to the parts of it that show.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use cueline_engine::assets::{Fields, Json};
use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

use super::camera::Camera;
use super::read_span;
use super::values::Blend;

/// About a microsecond: Zylem's margin for one shot ending where the next starts.
pub(super) const INSTANT: Time = Time::from_flicks(Time::SECOND.flicks() / 1_000_000);

pub(super) struct Shot<'a> {
    written: Json<'a>,
    id: Option<&'a str>,
    span: Range<Time>,
    /// Among the cameras. A shot without one still hides those beneath it.
    camera: Option<usize>,
    blend: Blend,
}

impl<'a> Shot<'a> {
    pub fn read(shot: &mut Fields<'a>, cameras: &[Camera<'_>]) -> Result<Self, Diagnostic> {
        let (start, end) = read_span(shot)?;
        let wanted: Json<'_> = shot.need("cameraId")?;
        let name: &str = wanted.read()?;
        let camera = cameras.iter().position(|camera| camera.id == name);
        if camera.is_none() {
            let fault = wanted.fault(format!("there is no camera `{name}`; the shot is left out"));
            wanted.report(fault.with_suggestion(name, cameras.iter().map(|camera| camera.id)));
        }
        let blend = shot.lenient_with("blend", |json| json.object(Blend::read)).unwrap_or_default();
        Ok(Self { written: shot.whole(), id: shot.lenient("id"), span: start..end, camera, blend })
    }

    fn blend_end(&self) -> Time {
        self.span.start + self.blend.duration
    }

    fn report(&self, message: &str) {
        self.written.report(self.written.fault(message));
    }
}

/// A stretch over which one shot shows.
struct Part {
    shot: usize,
    span: Range<Time>,
}

pub(super) fn convert(
    tracks: &[Vec<Shot<'_>>],
    cameras: &[Camera<'_>],
) -> Result<Vec<Value>, Diagnostic> {
    let shots: Vec<_> = tracks.iter().flatten().collect();
    let parts = visible_parts(tracks);
    report_unseen(&shots, &parts, cameras);
    // Of those that end together, the first in the file comes last, where a search finds it.
    let mut by_end: Vec<_> = (0..shots.len()).collect();
    by_end.sort_by_key(|&index| (shots[index].span.end, Reverse(index)));
    let mut written = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let shot = shots[part.shot];
        let Some(camera) = shot.camera else { continue };
        let mut item = write(&part.span, cameras[camera].rig(&shot.span, &part.span)?);
        let ended = by_end.partition_point(|&it| shots[it].span.end <= shot.span.start + INSTANT);
        let previous = by_end[..ended].iter().rfind(|&&other| other != part.shot);
        let source = previous.and_then(|&other| Some((other, &cameras[shots[other].camera?])));
        let is_whole_at_start = part.span.start == shot.span.start;
        match source.filter(|_| part.span.start < shot.blend_end()) {
            Some((other, camera)) if is_whole_at_start => {
                // A blend of ours starts from whatever showed last. If that is not the shot which
                // Zylem blends from, as after a gap, that one's last pose is shown for an instant.
                let (from, start) = (shots[other], part.span.start);
                let showed_last = parts[..index].last().is_some_and(|last| {
                    last.shot == other && last.span.end == start && from.span.end == start
                });
                if !showed_last || from.blend_end() > start {
                    written.push(last_pose(from, camera, start)?);
                }
                (item["blend"], item["straight"]) = (shot.blend.to_json(), true.into());
            }
            Some(_) => shot.report("another shot hides the start of this one's blend; it cuts"),
            None => {}
        }
        if let Some(id) = shot.id.filter(|_| is_whole_at_start) {
            item["id"] = id.into();
        }
        written.push(item);
    }
    Ok(written)
}

fn write(span: &Range<Time>, rig: Value) -> Value {
    json!({ "start": span.start.as_seconds(), "end": span.end.as_seconds(), "camera": rig })
}

/// A shot that ends at `end`, and holds the pose on which `shot` ended.
fn last_pose(shot: &Shot<'_>, camera: &Camera<'_>, end: Time) -> Result<Value, Diagnostic> {
    let mut rig = camera.rig(&shot.span, &(shot.span.end - INSTANT..shot.span.end))?;
    let delay = (end - shot.span.end).as_seconds();
    for key in rig.get_mut("keys").and_then(Value::as_array_mut).into_iter().flatten() {
        key["t"] = (key["t"].as_f64().unwrap_or_default() + delay).into();
    }
    Ok(write(&(end - INSTANT..end), rig))
}

/// In order of time. Shots are numbered through all the tracks.
fn visible_parts(tracks: &[Vec<Shot<'_>>]) -> Vec<Part> {
    let numbered =
        (0..).zip(tracks).flat_map(|(track, shots)| shots.iter().map(move |it| (track, it)));
    let mut edges: Vec<(Time, (Reverse<usize>, usize))> = Vec::new();
    for (index, (track, shot)) in numbered.enumerate() {
        edges.extend([shot.span.start, shot.span.end].map(|time| (time, (Reverse(track), index))));
    }
    edges.sort_by_key(|(time, _)| *time);
    let (mut open, mut parts) = (BTreeSet::new(), Vec::<Part>::new());
    for (&(start, rank), &(end, _)) in edges.iter().zip(edges.iter().skip(1)) {
        if !open.remove(&rank) {
            open.insert(rank);
        }
        let Some(&(_, shot)) = open.last().filter(|_| start < end) else { continue };
        match parts.last_mut() {
            Some(last) if last.shot == shot => last.span.end = end,
            _ => parts.push(Part { shot, span: start..end }),
        }
    }
    parts
}

fn report_unseen(shots: &[&Shot<'_>], parts: &[Part], cameras: &[Camera<'_>]) {
    let seen: BTreeSet<_> = parts.iter().map(|part| part.shot).collect();
    for (_, shot) in shots.iter().enumerate().filter(|(index, _)| !seen.contains(index)) {
        shot.report("this shot never shows, being empty or under another; it is left out");
    }
    let used: BTreeSet<_> = shots.iter().filter_map(|shot| shot.camera).collect();
    for (_, camera) in cameras.iter().enumerate().filter(|(index, _)| !used.contains(index)) {
        let message = format!("no shot uses the camera `{}`; it is left out", camera.id);
        camera.written.report(camera.written.fault(message));
    }
}
