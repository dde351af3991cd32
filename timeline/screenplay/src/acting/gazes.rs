//! Where one actor looks.

use cueline_engine::glam::Vec3;
use serde_json::{Value, json};

use super::Speech;
use crate::set::{Part, Set, Stance};
use crate::sheet::{Lane, Sheet};

/// The seconds in which a look goes from one thing to the next.
const LOOK_ROUND: f64 = 0.5;
/// For how long a look that was asked for holds against those that come by themselves.
const STARE: f64 = 2.4;
const GLANCE: f64 = 1.1;

#[derive(Default)]
pub struct Gazes {
    all: Vec<Gaze>,
    pub stares_until: f64,
}

/// It lasts until the next.
struct Gaze {
    id: String,
    start: f64,
    at: Option<usize>,
    offset: Option<Value>,
}

impl Gazes {
    pub fn look(&mut self, id: &str, start: f64, at: Option<usize>, offset: Option<Value>) {
        self.all.push(Gaze { id: id.into(), start: start.max(self.stares_until), at, offset });
    }

    pub fn stare(&mut self, id: &str, start: f64, at: usize) {
        while self.all.pop_if(|it| it.start >= start).is_some() {}
        self.all.push(Gaze { id: id.into(), start, at: Some(at), offset: None });
        self.stares_until = start + STARE;
    }

    /// `other` is whom `own` speaks or listens to.
    pub(super) fn speech(
        &mut self,
        speech: &Speech<'_>,
        set: &Set,
        own: (usize, Stance),
        other: Option<(usize, Stance)>,
    ) {
        let (&Speech { beat, cue, start, .. }, length) = (speech, speech.length());
        let (luck, speaks) = (|what| speech.luck(&set.parts[own.0], what), own.0 == speech.speaker);
        let at = other.map(|it| it.0);
        self.look(&beat.id, if speaks { cue } else { start + 0.35 * luck("delay") }, at, None);

        // A speaker looks away to find the words, and is back before the last of them.
        let glance = match speaks {
            true if start - cue > 0.9 => Some(cue + 0.05),
            true => (length > 3.0 && luck("glances") < 0.55).then_some(start + 0.3 * length),
            false => (length > 4.0 && luck("glances") < 0.3).then_some(start + 0.5 * length),
        };
        let Some((from, (_, other))) = glance.zip(other) else { return };
        let side = if luck("side") < 0.5 { 0.3 } else { -0.3 };
        let away = own.1.toward(other.position).cross(Vec3::Y) * side - 0.22 * Vec3::Y;
        let offset = set.way(away * own.1.position.distance(other.position));
        self.look(&format!("{}+away", beat.id), from, at, Some(offset));
        self.look(&format!("{}+back", beat.id), from + GLANCE, at, None);
    }

    pub(super) fn finish(self, set: &Set, actor: &Part, end: f64, sheet: &mut Sheet) {
        let mut gazes = if actor.eyes.is_some() { self.all } else { return };
        gazes.sort_by(|one, other| one.start.total_cmp(&other.start));
        let mut ends = Vec::from_iter(gazes.iter().skip(1).map(|it| it.start)).into_iter();
        gazes.retain(|it| ends.next().unwrap_or(end).min(end) - it.start > LOOK_ROUND + 0.1);
        gazes.dedup_by(|next, gaze| (next.at, &next.offset) == (gaze.at, &gaze.offset));
        for (index, Gaze { id, start, at, offset }) in gazes.iter().enumerate() {
            let (Some(at), next) = (at, gazes.get(index + 1)) else { continue };
            let clip = json!({
                "id": id, "start": start, "end": next.map_or(end, |it| it.start + LOOK_ROUND),
                "at": set.parts[*at].target, "offset": offset, "easeIn": LOOK_ROUND,
                "easeOut": next.is_none_or(|it| it.at.is_none()).then_some(LOOK_ROUND),
            });
            sheet.add(&actor.target, Lane::Look, clip);
        }
    }
}
